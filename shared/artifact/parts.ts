// A model is a head, which has the manifest, and the parts of its bodies, which the head names by their hashes. Each is
// a safetensors file. A whole file is the head with every part added to it as a tensor of bytes.
import * as z from "zod";
import { InputError, parseInput } from "../core/errors.ts";
import { parseJson, readSafetensors, type Safetensors, writeSafetensors } from "../tensors/safetensors.ts";
import { type StoredTensors, takeTensor } from "../tensors/tensors.ts";

/** The largest head or part that `publish` takes and the edge loads. */
export const MAX_MODEL_BYTES: number = 16 * 2 ** 20;

/** The largest whole file that `publish` takes: what an isolate has room for by default. */
export const MAX_WHOLE_BYTES: number = 4 * MAX_MODEL_BYTES;

const partSchema = z.strictObject({ sha256: z.string().regex(/^[0-9a-f]{64}$/), bytes: z.int().positive() });
export type Part = z.infer<typeof partSchema>;

const bodySchema = z.strictObject({ family: z.string(), parts: z.array(partSchema).min(1).max(16) });
export type BodyParts = z.infer<typeof bodySchema>;
const bodiesSchema = z.array(bodySchema).max(4);

/** `metadata` and `tensors` are the head's. */
export interface PartedFile extends Safetensors {
  head: Uint8Array;
  bodies: BodyParts[];
  /** The parts that are at hand, by hash. */
  parts: Map<string, Uint8Array>;
}

/** Equal for bodies of the same weights. */
export function bodyId(body: BodyParts): string {
  return JSON.stringify(body);
}

export function partsOf({ bodies }: { bodies: BodyParts[] }): Part[] {
  return bodies.flatMap(({ parts }) => parts);
}

/** The bytes of all the heads, and of each body once. */
export function sharedSize(models: { bytes: number; bodies: BodyParts[] }[]): number {
  const bodies = new Map(models.flatMap((model) => model.bodies.map((body) => [bodyId(body), body] as const)));
  return [...models, ...partsOf({ bodies: [...bodies.values()] })].reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Takes a whole file or a head. No hash is checked, and the parts are views into `bytes`. */
export function splitFile(bytes: Uint8Array): PartedFile {
  const { metadata, tensors } = readSafetensors(bytes);
  const listed = metadata.bodies === undefined ? [] : parseJson(metadata.bodies, "the list of bodies");
  const bodies = parseInput(bodiesSchema, listed, "bodies");
  const parts = new Map<string, Uint8Array>();
  for (const { sha256 } of partsOf({ bodies })) {
    if (!Object.hasOwn(tensors, sha256)) continue;
    parts.set(sha256, takeTensor(tensors, sha256, "U8", [null]).data);
    delete tensors[sha256];
  }
  const head = parts.size > 0 ? writeSafetensors({ metadata, tensors }) : bytes;
  return { metadata, tensors, head, bodies, parts };
}

/** The reverse of `splitFile`. */
export function joinFile({ metadata, tensors, parts }: Omit<PartedFile, "head" | "bodies">): Uint8Array<ArrayBuffer> {
  const added = [...parts].map(([sha256, data]) => [sha256, { dtype: "U8", shape: [data.length], data }]);
  return writeSafetensors({ metadata, tensors: { ...tensors, ...Object.fromEntries(added) } });
}

export function partIn({ parts }: PartedFile, { sha256 }: Part): Uint8Array {
  const bytes = parts.get(sha256);
  if (bytes) return bytes;
  throw new InputError(`the file is not whole: it lacks the part ${sha256}`);
}

export function tensorsOfBody(file: PartedFile, { parts }: BodyParts): StoredTensors {
  return Object.fromEntries(parts.flatMap((part) => Object.entries(readSafetensors(partIn(file, part)).tensors)));
}

/** Ample for a tensor's entry in a header. */
const ENTRY_BYTES = 256;

/** Fills parts of up to `maxBytes` with tensors in the order of their names. A larger tensor gets a part of its own. */
export function packBody(tensors: StoredTensors, maxBytes: number): Uint8Array[] {
  const groups: StoredTensors[] = [];
  let room = 0;
  for (const name of Object.keys(tensors).sort()) {
    const size = tensors[name].data.byteLength + ENTRY_BYTES;
    if (size > room) {
      groups.push({});
      room = maxBytes;
    }
    groups[groups.length - 1][name] = tensors[name];
    room -= size;
  }
  return groups.map((group) => writeSafetensors({ metadata: {}, tensors: group }));
}

/** The size that `modelBytes` bounds. A broken safetensors file gives 0, so that its reader will say what is wrong. */
export function largestPart(bytes: Uint8Array): number {
  try {
    const { head, parts } = splitFile(bytes);
    return Math.max(...[head, ...parts.values()].map(({ length }) => length));
  } catch {
    return bytes[8] === "{".charCodeAt(0) ? 0 : bytes.length;
  }
}
