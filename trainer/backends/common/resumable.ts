/** Named arrays, ready for `writeSafetensors`. */
export type Snapshot = Record<string, Float32Array>;

/** What changes from one training step to the next, and so belongs in a checkpoint. */
export interface Resumable {
  /** The arrays are not copies: they hold good until the next step. */
  save(): Promise<Snapshot>;
  /** Takes what `save` gave in a run of the same recipe on the same data, on any backend. */
  restore(snapshot: Snapshot): Promise<void>;
  /**
   * Brings back whatever is on a device, and frees it there. Between a step and this call, the parameters' `values`
   * must be neither read nor written. The next step takes them to the device again.
   */
  settle?(): Promise<void>;
}
