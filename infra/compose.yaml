# The whole loop on one machine: a bucket, one run of the trainer, and the API at http://127.0.0.1:8787.
#   docker compose --file infra/compose.yaml up --build
# The passwords are for trying it. Only the API has a port on the host, and only on loopback.
name: sentiglot

x-sentiglot: &sentiglot
  build: { context: .., dockerfile: infra/Dockerfile, target: cpu }
  depends_on:
    setup: { condition: service_completed_successfully }
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

x-root: &root
  MINIO_ROOT_USER: root
  MINIO_ROOT_PASSWORD: ${MINIO_ROOT_PASSWORD:-try-it-root}

x-minio-url: &minio-url http://minio:9000

services:
  minio:
    build: minio
    command: [minio, server, /data]
    environment:
      <<: *root
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
    volumes: ["bucket:/data"]

  setup:
    build: minio
    depends_on: [minio]
    command: [/infra/minio/set-up]
    environment:
      <<: *root
      MINIO_URL: *minio-url
      EDGE_PASSWORD: &edge-password ${EDGE_PASSWORD:-try-it-edge}
      QUEUE_PASSWORD: ${QUEUE_PASSWORD:-try-it-queue}
      TRAINER_PASSWORD: &trainer-password ${TRAINER_PASSWORD:-try-it-trainer}
      OPERATOR_PASSWORD: ${OPERATOR_PASSWORD:-try-it-operator}
      ERASER_PASSWORD: ${ERASER_PASSWORD:-try-it-eraser}
      SAMPLE: /examples/reviews.csv
    volumes: [".:/infra:ro", "../examples:/examples:ro"]

  trainer:
    <<: *sentiglot
    command: [retrain, "s3://sentiglot/data/train.csv", --name=reviews, "--store=s3://sentiglot"]
    environment:
      AWS_ENDPOINT_URL: *minio-url
      AWS_ACCESS_KEY_ID: trainer
      AWS_SECRET_ACCESS_KEY: *trainer-password

  edge:
    <<: *sentiglot
    command: [serve, --host=0.0.0.0, --port=8787, --public]
    environment:
      AWS_ENDPOINT_URL: *minio-url
      AWS_ACCESS_KEY_ID: edge
      AWS_SECRET_ACCESS_KEY: *edge-password
      SENTIGLOT_STORE: s3://sentiglot
      SENTIGLOT_REFRESH_SECONDS: "2"
      # For /v1/feedback.
      SENTIGLOT_KEYS: ${SENTIGLOT_KEYS:-try-it-feedback-key}
    ports: ["127.0.0.1:8787:8787"]

volumes:
  bucket:
