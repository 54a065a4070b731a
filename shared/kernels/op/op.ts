import * as tf from "@tensorflow/tfjs-core";

export function runKernel<Attrs extends object>(name: string, inputs: tf.NamedTensorMap, attrs: Attrs): tf.Tensor[] {
  return tf.engine().runKernel<tf.Tensor[]>(name, inputs, attrs as tf.NamedAttrMap);
}

/** Whether the current backend has its own version of an op. One that has none runs the op's reference. */
export function hasKernel(name: string): boolean {
  return tf.getKernel(name, tf.getBackend()) !== undefined;
}

/** What a gradient's kernel gets: its op's attributes, and all that the op's kernel returned. */
export type GradientAttrs<Attrs> = Attrs & { outputs: tf.Tensor[] };

/**
 * Runs a fused kernel under tfjs's autodiff. The kernel returns its result, then anything that its gradient needs,
 * which differs by backend. The kernel named `${name}Gradient` gets the same inputs and `dy`, and returns one gradient
 * an input.
 */
export function runDifferentiable<Attrs extends object>(
  name: string,
  inputs: tf.NamedTensorMap,
  attrs: Attrs,
): tf.Tensor2D {
  const names = Object.keys(inputs);
  return tf.customGrad<tf.Tensor2D>((...args) => {
    const outputs = runKernel(name, inputs, attrs);
    (args.at(-1) as tf.GradSaveFunc)([...Object.values(inputs), ...outputs]);
    return {
      value: outputs[0] as tf.Tensor2D,
      gradFunc(dy, saved) {
        const given = Object.fromEntries(names.map((key, i) => [key, saved[i]]));
        return runKernel(`${name}Gradient`, { dy, ...given }, { ...attrs, outputs: saved.slice(names.length) });
      },
    };
  })(...Object.values(inputs));
}

export function wasmKernel<Attrs>(
  kernelName: string,
  run: (inputs: Record<string, tf.TensorInfo>, attrs: Attrs) => tf.TensorInfo[],
): tf.KernelConfig {
  return {
    kernelName,
    backendName: "wasm",
    kernelFunc: ({ inputs, attrs }) => run(inputs as Record<string, tf.TensorInfo>, attrs as Attrs),
  };
}

type Attempt = (args: Parameters<tf.KernelFunc>[0]) => ReturnType<tf.KernelFunc> | undefined;

/** Takes over a stock WASM kernel for the calls that `run` answers. */
export function overrideKernel(name: string, run: Attempt): tf.KernelConfig {
  const stock = tf.getKernel(name, "wasm");
  const kernelFunc: tf.KernelFunc = (args) => run(args) ?? stock.kernelFunc(args);
  return { ...stock, kernelFunc };
}

/** Kernels trust their sizes, so each op checks them first. */
export function checkShape(name: string, tensor: tf.TensorInfo, shape: number[]): void {
  if (tensor.dtype !== "float32" || !tf.util.arraysEqual(tensor.shape, shape)) {
    throw new Error(`${name} is ${tensor.dtype} [${tensor.shape}], not float32 [${shape}]`);
  }
}

export function checkIds(ids: Int32Array | number[], rows: number): void {
  for (let i = 0; i < ids.length; i++) {
    if (ids[i] >>> 0 >= rows) throw new Error(`id ${ids[i]} is outside a table of ${rows} rows`);
  }
}
