// Runs shaders of our own on tfjs's buffers. Its `runWebGPUProgram` allows one output and no update in place.
import * as tf from "@tensorflow/tfjs-core";
import { memoize } from "es-toolkit/function";

/** The part of @tensorflow/tfjs-backend-webgpu 4.22's backend that is used here, some of it private. */
export interface GpuBackend {
  device: GPUDevice;
  commandEncoder: GPUCommandEncoder;
  bufferManager: { freeBuffers: Map<string, GPUBuffer[]>; numBytesAllocated: number; numBytesUsed: number };
  makeTensorInfo(shape: number[], dtype: "float32"): tf.TensorInfo;
  uploadToGPU(dataId: object): void;
  tensorToBinding(tensor: tf.TensorInfo): GPUBufferBinding;
  makeUniforms(values: { type: "int32" | "float32"; data: number[] }[]): GPUBufferBinding;
  ensureCommandEncoderReady(): void;
  endComputePassEncoder(): void;
  submitQueue(): void;
}

export function gpuBackend(): GpuBackend {
  return tf.findBackend("webgpu") as unknown as GpuBackend;
}

/** A tensor for a shader to fill. Its contents are whatever the buffer held. */
export function emptyTensor(shape: number[]): tf.Tensor {
  return tf.engine().makeTensorFromTensorInfo(gpuBackend().makeTensorInfo(shape, "float32"));
}

/** The threads of a workgroup. */
export const THREADS = 64;

/** What every device allows along one axis. */
const MAX_GROUPS = 65_535;

export interface Shader {
  /** Tensors by the names that they have in the code, which must use every one. */
  writes: Record<string, tf.Tensor>;
  reads: Record<string, tf.Tensor>;
  /** These are fields of `given`. */
  integers: Record<string, number>;
  floats?: Record<string, number>;
  groups: number;
  /** WGSL statements, which know their `group` and their `thread` in it. There may be groups to spare. */
  body: string;
  functions?: string;
}

function sourceOf({ writes, reads, integers, floats = {}, body, functions = "" }: Shader): string {
  const arrays = Object.entries({ ...writes, ...reads }).map(([name, { dtype }], i) => {
    const [access, element] = [name in writes ? "read_write" : "read", dtype === "int32" ? "i32" : "f32"];
    return `@group(0) @binding(${i}) var<storage, ${access}> ${name}: array<${element}>;`;
  });
  const fields = [...Object.keys(integers).map((n) => `${n}: i32`), ...Object.keys(floats).map((n) => `${n}: f32`)];
  return `
    ${arrays.join("\n")}
    struct Given { ${fields.join(", ")} }
    @group(0) @binding(${arrays.length}) var<uniform> given: Given;
    ${functions}
    @compute @workgroup_size(${THREADS})
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
      let group = i32(id.y * ${MAX_GROUPS} + id.x);
      let thread = i32(index);
      ${body}
    }`;
}

const pipelineOf = memoize((code: string): GPUComputePipeline => {
  const { device } = gpuBackend();
  const module = device.createShaderModule({ code });
  return device.createComputePipeline({ layout: "auto", compute: { module, entryPoint: "main" } });
});

export function dispatch(shader: Shader): void {
  const backend = gpuBackend();
  const pipeline = pipelineOf(sourceOf(shader));
  const resources = Object.values({ ...shader.writes, ...shader.reads }).map((tensor) => {
    backend.uploadToGPU(tensor.dataId);
    return backend.tensorToBinding(tensor);
  });
  const given = backend.makeUniforms([
    ...Object.values(shader.integers).map((value) => ({ type: "int32" as const, data: [value] })),
    ...Object.values(shader.floats ?? {}).map((value) => ({ type: "float32" as const, data: [value] })),
  ]);
  const entries = [...resources, given].map((resource, binding) => ({ binding, resource }));

  backend.ensureCommandEncoderReady();
  backend.endComputePassEncoder();
  const pass = backend.commandEncoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, backend.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.min(shader.groups, MAX_GROUPS), Math.ceil(shader.groups / MAX_GROUPS));
  pass.end();
  // At once, since tfjs does not know that these buffers are in use, and may destroy one that has been disposed of.
  backend.submitQueue();
}
