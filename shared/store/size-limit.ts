import { InputError } from "../core/errors.ts";

/** Refuses an object by its stated size, so that none of it need be read. */
export function checkSize(where: string, size: number, maxBytes: number): void {
  if (size > maxBytes) throw new InputError(`${where}: ${size} bytes is over the limit of ${maxBytes}`);
}
