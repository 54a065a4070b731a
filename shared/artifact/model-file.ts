import { InputError, parseInput } from "../core/errors.ts";
import { parseJson, readSafetensors, writeSafetensors } from "../tensors/safetensors.ts";
import type { StoredTensors } from "../tensors/tensors.ts";
import { type Manifest, manifestSchema } from "./manifest.ts";

export interface ModelFile {
  manifest: Manifest;
  tensors: StoredTensors;
}

/** The largest file that `publish` takes and the edge loads. */
export const MAX_MODEL_BYTES: number = 16 * 2 ** 20;

/** Hex digits of the file's SHA-256 that make its version. */
export const VERSION_LENGTH = 12;

export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function modelVersion(bytes: Uint8Array): Promise<string> {
  return (await sha256(bytes)).slice(0, VERSION_LENGTH);
}

/** The hash of all that follows the header. A file that no release names yet has nothing else to show a flipped bit. */
async function tensorChecksum(bytes: Uint8Array): Promise<string> {
  return sha256(bytes.subarray(8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true)));
}

export async function writeModelFile({ manifest, tensors }: ModelFile): Promise<Uint8Array<ArrayBuffer>> {
  const sentiglot = JSON.stringify(manifestSchema.parse(manifest));
  const checksum = await tensorChecksum(writeSafetensors({ metadata: {}, tensors }));
  return writeSafetensors({ metadata: { sentiglot, tensors_sha256: checksum }, tensors });
}

/** Checks the container and the manifest. The family checks its own tensors, when it loads them. */
export function readModelFile(bytes: Uint8Array): ModelFile {
  const { metadata, tensors } = readSafetensors(bytes);
  if (!metadata.sentiglot) throw new InputError("a safetensors file, but not a Sentiglot model: it has no manifest");
  return { manifest: parseInput(manifestSchema, parseJson(metadata.sentiglot, "the manifest"), "manifest"), tensors };
}

/** Refuses a file whose tensors changed after it was written. */
export async function verifyChecksum(bytes: Uint8Array): Promise<void> {
  if (readSafetensors(bytes).metadata.tensors_sha256 !== (await tensorChecksum(bytes))) {
    throw new InputError("the file is corrupt: its tensors do not match their checksum");
  }
}
