// The layout is an 8-byte little-endian header length, a JSON header, then every tensor's bytes with no gap.
// https://github.com/huggingface/safetensors#format
import * as z from "zod";
import { InputError, parseInput } from "../core/errors.ts";
import { ARRAYS, type Dtype, type StoredTensors } from "./tensors.ts";

export interface Safetensors {
  metadata: Record<string, string>;
  tensors: StoredTensors;
}

const MAX_HEADER_BYTES = 1 << 20;

const size = z.int().nonnegative();
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).default({}) }).catchall(
  z.object({
    dtype: z.enum(Object.keys(ARRAYS) as Dtype[]),
    shape: z.array(size),
    data_offsets: z.tuple([size, size]),
  }),
);

/** The same tensors and metadata give the same bytes. Wide types go first, so that every tensor is aligned. */
export function writeSafetensors({ metadata, tensors }: Safetensors): Uint8Array<ArrayBuffer> {
  const ordered = Object.entries(tensors).sort(
    ([a, x], [b, y]) => y.data.BYTES_PER_ELEMENT - x.data.BYTES_PER_ELEMENT || (a < b ? -1 : 1),
  );
  const header: Record<string, unknown> = { __metadata__: metadata };
  let length = 0;
  for (const [name, { dtype, shape, data }] of ordered) {
    header[name] = { dtype, shape, data_offsets: [length, length + data.byteLength] };
    length += data.byteLength;
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  const headerLength = Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(8 + headerLength + length).fill(0x20, 8, 8 + headerLength);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(headerLength), true);
  bytes.set(json, 8);
  let offset = 8 + headerLength;
  for (const [, { data }] of ordered) {
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    offset += data.byteLength;
  }
  return bytes;
}

export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${where} is not JSON`);
  }
}

/** The tensors are views into `bytes` wherever alignment allows: copy what must outlive it. */
export function readSafetensors(bytes: Uint8Array): Safetensors {
  if (bytes.length < 10 || bytes[8] !== "{".charCodeAt(0)) throw new InputError("not a safetensors file");
  const headerLength = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (headerLength > MAX_HEADER_BYTES) throw new InputError("not a safetensors file, or its header is over 1 MiB");
  if (8 + headerLength > bytes.length) throw new InputError("the file is cut short, inside its header");
  const json = parseJson(new TextDecoder().decode(bytes.subarray(8, 8 + headerLength)), "the header");
  const { __metadata__: metadata, ...entries } = parseInput(headerSchema, json, "header");

  const body = bytes.subarray(8 + headerLength);
  const ordered = Object.entries(entries).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
  const tensors: StoredTensors = {};
  let expected = 0;
  for (const [
    name,
    {
      dtype,
      shape,
      data_offsets: [start, end],
    },
  ] of ordered) {
    const Type = ARRAYS[dtype];
    const count = shape.reduce((product, axis) => product * axis, 1);
    if (start !== expected || end - start !== count * Type.BYTES_PER_ELEMENT) {
      throw new InputError(`the offsets of tensor ${name} do not fit its shape or its neighbours`);
    }
    if (end > body.length) throw new InputError(`the file is cut short, inside tensor ${name}`);
    let part = body.subarray(start, end);
    if (part.byteOffset % Type.BYTES_PER_ELEMENT) part = new Uint8Array(part);
    tensors[name] = { dtype, shape, data: new Type(part.buffer as ArrayBuffer, part.byteOffset, count) };
    expected = end;
  }
  if (expected !== body.length) throw new InputError(`${body.length - expected} stray bytes follow the last tensor`);
  return { metadata, tensors };
}
