apiVersion: apps/v1
kind: Deployment
metadata:
  name: serve
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: sentiglot, app.kubernetes.io/component: serve }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sentiglot, app.kubernetes.io/component: serve }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: sentiglot, app.kubernetes.io/component: serve }
      containers:
        - name: serve
          image: sentiglot-cpu
          args: [serve, --host=0.0.0.0, --port=8787]
          envFrom:
            - configMapRef: { name: settings }
            - secretRef: { name: edge }
          ports:
            - { name: http, containerPort: 8787 }
          # A pod stays ready while the store is down, since it holds the last good model.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          # A Service goes on sending requests for a moment after its pod is told to stop.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          # 1Gi fits one core's threads. Each further 192Mi lets a process use another core.
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: serve
spec:
  selector: { app.kubernetes.io/name: sentiglot, app.kubernetes.io/component: serve }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: serve
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: sentiglot, app.kubernetes.io/component: serve }
