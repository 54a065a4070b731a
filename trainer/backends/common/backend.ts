// tfjs's current backend is always wasm, where models are served and scored. Training borrows another for the length
// of one synchronous call, so a classifier keeps working while a model trains beside it.
import * as tf from "@tensorflow/tfjs-core";
import type { BackendName } from "./names.ts";
import type { Parameter, Tensors, UsedRows } from "./parameters.ts";

export const OPTIMISERS = ["adam", "adadelta"] as const;
export type OptimiserName = (typeof OPTIMISERS)[number];

/** A parameter, and the two running averages that either algorithm keeps for each of its values. */
export interface State extends Parameter {
  first: Float32Array;
  second: Float32Array;
}

/** The part of an optimiser that depends on where its state is. */
export interface Updater {
  /** One update. Returns the loss before it. Adam's `rate` includes its bias correction. */
  step(rate: number, used: UsedRows, loss: (tensors: Tensors) => tf.Scalar): Promise<number>;
  /** Brings the states up to date, and frees the device's copies. */
  settle(): Promise<void>;
}

/** Somewhere that tfjs can run ops. */
export interface Engine {
  /** Its name in tfjs's registry. */
  registered: string;
  /** Called once results have been read. Throws what the device has reported since the last call. */
  afterRead?(): void;
  /** Present if the optimiser's state stays on the device. */
  createUpdater?(name: OptimiserName, states: Record<string, State>, engine: Engine): Updater;
}

export interface Backend extends Engine {
  name: BackendName;
  /** In words, for the log. */
  device: string;
  isGpu: boolean;
}

let training: Backend | undefined;

export function setTrainingBackend(backend: Backend): void {
  training = backend;
}

export function trainingBackend(): Backend {
  if (!training) throw new Error("no training backend has been started");
  return training;
}

/** Runs `work` in a `tf.tidy`. On a backend that has been started, `tf.setBackend` takes effect before it returns. */
export function tidyOn<Result extends tf.TensorContainer>({ registered }: Engine, work: () => Result): Result {
  const previous = tf.getBackend();
  if (previous === registered) return tf.tidy(work);
  void tf.setBackend(registered);
  try {
    return tf.tidy(work);
  } finally {
    void tf.setBackend(previous);
  }
}

/** The values of the tensors that `work` returns. It leaves nothing on the device. */
export async function compute(work: () => tf.Tensor[], engine: Engine = trainingBackend()): Promise<Float32Array[]> {
  const tensors = tidyOn(engine, work);
  try {
    return await Promise.all(tensors.map((tensor) => tensor.data<"float32">()));
  } finally {
    tf.dispose(tensors);
    engine.afterRead?.();
  }
}
