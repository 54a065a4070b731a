import { InputError, parseInput } from "../core/errors.ts";
import { parseJson, writeSafetensors } from "../tensors/safetensors.ts";
import type { StoredTensors } from "../tensors/tensors.ts";
import { type Manifest, manifestSchema } from "./manifest.ts";
import {
  type BodyParts,
  joinFile,
  MAX_MODEL_BYTES,
  type Part,
  type PartedFile,
  packBody,
  partsOf,
  splitFile,
  tensorsOfBody,
} from "./parts.ts";

/** A model in memory, with the tensors of its head and of its bodies together. */
export interface ModelFile {
  manifest: Manifest;
  tensors: StoredTensors;
}

/** A file whose head, and each part at hand, is what its hash says. */
export interface CheckedFile extends PartedFile {
  manifest: Manifest;
  version: string;
}

/** Gives a part's bytes once `isPart` has passed them, or throws. */
export type ReadPart = (part: Part) => Promise<Uint8Array>;

/** Hex digits of the head's SHA-256 that make a model's version. */
export const VERSION_LENGTH = 12;

/** From format 2, the tensors that a family keeps in a body: those that fitting a new head leaves as they are. */
const FAST_BODIES = [
  { family: "convolution", names: /^(tokenizer|table|layer\d+|topic|context|transfer\.drift)(\.|$)/ },
  { family: "lexicons", names: /^(kept|letters)\./ },
];
const BODIES = new Map([
  ["convolution", FAST_BODIES],
  ["transformer", [...FAST_BODIES, { family: "transformer", names: /^deep\.body\./ }]],
]);

export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Takes any bytes. A file of format 1 is all head. */
export async function headVersion(head: Uint8Array): Promise<string> {
  return (await sha256(head)).slice(0, VERSION_LENGTH);
}

/** The same for a whole file and for its head. */
export async function modelVersion(bytes: Uint8Array): Promise<string> {
  return headVersion(splitFile(bytes).head);
}

export async function isPart(bytes: Uint8Array, part: Part): Promise<boolean> {
  return bytes.length === part.bytes && (await sha256(bytes)) === part.sha256;
}

/** The hash of all that follows the header. A file that no release names yet has nothing else to show a flipped bit. */
async function tensorChecksum(bytes: Uint8Array): Promise<string> {
  return sha256(bytes.subarray(8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true)));
}

/** Writes a whole file. */
export async function writeModelFile(
  { manifest, tensors: all }: ModelFile,
  maxPartBytes: number = MAX_MODEL_BYTES,
): Promise<Uint8Array<ArrayBuffer>> {
  const sentiglot = JSON.stringify(manifestSchema.parse(manifest));
  const tensors = { ...all };
  const parts = new Map<string, Uint8Array>();
  const bodies: BodyParts[] = [];
  for (const { family, names } of (manifest.format > 1 && BODIES.get(manifest.family)) || []) {
    const own = Object.entries(all).filter(([name]) => names.test(name));
    for (const [name] of own) delete tensors[name];
    const body: BodyParts = { family, parts: [] };
    for (const part of packBody(Object.fromEntries(own), maxPartBytes)) {
      const hash = await sha256(part);
      parts.set(hash, part);
      body.parts.push({ sha256: hash, bytes: part.length });
    }
    if (own.length > 0) bodies.push(body);
  }
  const checksum = await tensorChecksum(writeSafetensors({ metadata: {}, tensors }));
  const metadata = { sentiglot, tensors_sha256: checksum, ...(parts.size > 0 && { bodies: JSON.stringify(bodies) }) };
  return joinFile({ metadata, tensors, parts });
}

function manifestOf({ metadata, bodies }: PartedFile): Manifest {
  if (!metadata.sentiglot) throw new InputError("a safetensors file, but not a Sentiglot model: it has no manifest");
  const manifest = parseInput(manifestSchema, parseJson(metadata.sentiglot, "the manifest"), "manifest");
  if (manifest.format === 1 && bodies.length > 0) throw new InputError("a file of format 1 has no parts");
  return manifest;
}

/** Checks the container and the manifest of a whole file. The family checks its own tensors, when it loads them. */
export function readModelFile(bytes: Uint8Array): ModelFile {
  const file = splitFile(bytes);
  const manifest = manifestOf(file);
  return { manifest, tensors: Object.assign(file.tensors, ...file.bodies.map((body) => tensorsOfBody(file, body))) };
}

/**
 * Takes a whole file or a head, and refuses one that changed after it was written. A caller that knows which version it
 * expects passes it, and the head is then hashed once instead of twice.
 */
export async function checkModelFile(bytes: Uint8Array, expected?: string): Promise<CheckedFile> {
  const file = splitFile(bytes);
  const manifest = manifestOf(file);
  const version = await headVersion(file.head);
  if (expected === undefined && file.metadata.tensors_sha256 !== (await tensorChecksum(file.head))) {
    throw new InputError("the file is corrupt: its tensors do not match their checksum");
  }
  if (version !== (expected ?? version)) throw new InputError(`the file is corrupt: its hash is not ${expected}`);
  for (const part of partsOf(file)) {
    const held = file.parts.get(part.sha256);
    if (held && !(await isPart(held, part))) {
      throw new InputError(`the file is corrupt: the part ${part.sha256} does not match its hash`);
    }
  }
  return { ...file, manifest, version };
}

/** Adds to the file those of `parts` that it lacks. */
export async function fetchParts(file: PartedFile, parts: Part[], read: ReadPart): Promise<void> {
  const missing = parts.filter(({ sha256 }) => !file.parts.has(sha256));
  await Promise.all(missing.map(async (part) => file.parts.set(part.sha256, await read(part))));
}

/** The whole file of a head. */
export async function wholeFile(bytes: Uint8Array, read: ReadPart): Promise<Uint8Array> {
  const file = splitFile(bytes);
  const before = file.parts.size;
  await fetchParts(file, partsOf(file), read);
  return file.parts.size > before ? joinFile(file) : bytes;
}
