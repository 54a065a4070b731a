/** Gives an array's memory back without waiting for the collector, and leaves it empty. Node 20 cannot, and need not. */
export function freeBuffer({ buffer }: ArrayBufferView): void {
  (buffer as Partial<ArrayBuffer>).transfer?.(0);
}

/** Returns the array, and frees it along with the model that it was made for. The array must own its buffer. */
export type Hold = <Held extends ArrayBufferView>(array: Held) => Held;

export const leaveToCollector: Hold = (array) => array;
