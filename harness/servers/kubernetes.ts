// A real Kubernetes control plane on loopback. It has no node, so pods are made but never run.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { start, succeed } from "../host/command.ts";
import { findProgram } from "../host/programs.ts";
import { freePorts } from "./s3-servers.ts";

export interface Cluster {
  /** Standard output, or an error with all that kubectl said. */
  kubectl(...args: string[]): Promise<string>;
  stop(): Promise<void>;
}

const START_MS = 100_000;

export async function startCluster(): Promise<Cluster> {
  const cwd = await mkdtemp(join(tmpdir(), "sentiglot-kubernetes-"));
  const [port, client, peer] = await freePorts(3);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const kubeconfig = {
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test", namespace: "sentiglot" } }],
    clusters: [{ name: "test", cluster: { server: `https://127.0.0.1:${port}`, "insecure-skip-tls-verify": true } }],
    users: [{ name: "test", user: { token } }],
  };
  await writeFile(join(cwd, "kubeconfig"), JSON.stringify(kubeconfig));
  await writeFile(join(cwd, "tokens.csv"), `${token},test,test,system:masters\n`);
  await writeFile(join(cwd, "key.pem"), privateKey.export({ type: "sec1", format: "pem" }));

  const launch = (program: string, flags: string) =>
    start([findProgram(program) as string, ...flags.trim().split(/\s+/)], { cwd });
  const kubectl = (...args: string[]): Promise<string> =>
    succeed([findProgram("kubectl") as string, "--kubeconfig=kubeconfig", "--cache-dir=cache", ...args], { cwd });
  const [etcd, peers] = [client, peer].map((port) => `http://127.0.0.1:${port}`);
  const running = [
    launch(
      "etcd",
      `--data-dir=etcd --unsafe-no-fsync --listen-client-urls=${etcd} --advertise-client-urls=${etcd}
      --listen-peer-urls=${peers} --initial-advertise-peer-urls=${peers} --initial-cluster=default=${peers}`,
    ),
    launch(
      "kube-apiserver",
      `--etcd-servers=${etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
      --endpoint-reconciler-type=none --service-cluster-ip-range=192.0.2.0/24 --cert-dir=certificates
      --token-auth-file=tokens.csv --service-account-issuer=test --service-account-key-file=key.pem
      --service-account-signing-key-file=key.pem --disable-admission-plugins=ServiceAccount`,
    ),
  ];
  async function stop(): Promise<void> {
    for (const { child } of running) child.kill("SIGKILL");
    await Promise.all(running.map(({ finished }) => finished));
    await rm(cwd, { recursive: true });
  }

  const ready = (): Promise<unknown> => kubectl("get", "--raw=/readyz").catch(() => false);
  for (const deadline = Date.now() + START_MS; !(await ready()); await sleep(1000)) {
    if (running.every(({ child }) => child.exitCode === null) && Date.now() < deadline) continue;
    await stop();
    const logs = await Promise.all(running.map(async ({ finished }) => (await finished).stderr.slice(-2000)));
    throw new Error(`the API server did not start:\n${logs.join("\n")}`);
  }
  const controllers = "--kubeconfig=kubeconfig --controllers=job-controller --leader-elect=false --secure-port=0";
  running.push(launch("kube-controller-manager", controllers));
  return { kubectl, stop };
}
