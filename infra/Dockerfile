# From the root of the checkout: docker build --file infra/Dockerfile --target gpu --tag sentiglot:gpu .
# `gpu` trains, on x86-64. `cpu` is far smaller: it serves, predicts, and trains on WASM.

# Packing needs the devDependencies, so it has a stage of its own, and the images get only what a user would install.
FROM node:22-bookworm-slim AS pack
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund && npm pack --ignore-scripts

FROM node:22-bookworm-slim AS install
WORKDIR /opt/sentiglot
COPY --from=pack /source/sentiglot-*.tgz /source/package-lock.json ./
# npm takes each dependency at the lock file's version and hash, and drops what only the checkout needs.
RUN echo '{"type": "module"}' >package.json && npm install --omit=peer --no-audit --no-fund ./sentiglot-*.tgz

FROM node:22-bookworm-slim AS cpu
RUN apt-get update && apt-get install --yes --no-install-recommends tini && rm -rf /var/lib/apt/lists/*
COPY --from=install /opt/sentiglot/node_modules /opt/sentiglot/node_modules
ENV PATH=/opt/sentiglot/node_modules/.bin:$PATH HOME=/tmp
# A number, since Kubernetes cannot tell from a name that the user is not root.
USER 1000:1000
WORKDIR /tmp
# Process 1 gets only the signals that it has a handler for, so without tini a trainer would sit out a SIGTERM.
ENTRYPOINT ["tini", "--", "sentiglot"]
CMD ["--help"]

# The binding brings TensorFlow 2.9, which needs CUDA 11 and cuDNN 8. Images of later CUDAs lack their libraries.
FROM nvidia/cuda:11.8.0-cudnn8-runtime-ubuntu22.04 AS cuda
COPY --from=install /usr/local /usr/local

# The binding downloads libtensorflow, and compiles its addon if it finds none ready-made.
FROM cuda AS backends
RUN apt-get update && apt-get install --yes --no-install-recommends g++ make python3
WORKDIR /opt/sentiglot
COPY --from=install /opt/sentiglot ./
ENV npm_config_nodedir=/usr/local
RUN npm install --prefix . --no-audit --no-fund \
  @tensorflow/tfjs-node-gpu@4.22.0 @tensorflow/tfjs-backend-webgpu@4.22.0 webgpu@^0.6.2
# A binding that does not load, or computes wrongly, fails the build and not the first night's run.
RUN node_modules/.bin/sentiglot doctor --backend native

FROM cuda AS gpu
# For `webgpu`: Vulkan's loader, and what NVIDIA's Vulkan driver loads. The driver itself is mounted from the host.
RUN apt-get update && apt-get install --yes --no-install-recommends tini libvulkan1 libegl1 libxext6 \
  && rm -rf /var/lib/apt/lists/*
COPY --from=backends /opt/sentiglot/node_modules /opt/sentiglot/node_modules
ENV PATH=/opt/sentiglot/node_modules/.bin:$PATH HOME=/tmp
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics
USER 1000:1000
WORKDIR /tmp
ENTRYPOINT ["tini", "--", "sentiglot"]
CMD ["--help"]
