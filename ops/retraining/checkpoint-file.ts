// A checkpoint is a safetensors file: each snapshot's arrays as `SNAPSHOT/ARRAY`, and the fit's position as metadata.
import { createHash } from "node:crypto";
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import { parseJson, readSafetensors, writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { type Checkpoint, fitPositionSchema } from "@sentiglot/trainer/fitting/checkpoints";
import * as z from "zod";
import { FORMAT, format } from "../stores/json-objects.ts";

const headerSchema = z.object({ format, position: fitPositionSchema });

function checksum(header: string, tensors: StoredTensors): string {
  const hash = createHash("sha256").update(header);
  for (const name of Object.keys(tensors).sort()) hash.update(name).update(tensors[name].data);
  return hash.digest("hex");
}

export function encodeCheckpoint({ position, snapshots }: Checkpoint): Uint8Array {
  const tensors: StoredTensors = {};
  for (const [snapshot, arrays] of Object.entries(snapshots)) {
    for (const [name, data] of Object.entries(arrays)) {
      tensors[`${snapshot}/${name}`] = { dtype: "F32", shape: [data.length], data };
    }
  }
  const checkpoint = JSON.stringify({ format: FORMAT, position });
  return writeSafetensors({ metadata: { checkpoint, sha256: checksum(checkpoint, tensors) }, tensors });
}

export function decodeCheckpoint(bytes: Uint8Array): Checkpoint {
  const { metadata, tensors } = readSafetensors(bytes);
  const { checkpoint = "", sha256 } = metadata;
  const { position } = parseInput(headerSchema, parseJson(checkpoint, "the checkpoint"), "checkpoint");
  if (checksum(checkpoint, tensors) !== sha256) throw new InputError("the file does not match its checksum");
  const snapshots: Checkpoint["snapshots"] = {};
  for (const [name, { data }] of Object.entries(tensors)) {
    const [snapshot, ...rest] = name.split("/");
    snapshots[snapshot] ??= {};
    snapshots[snapshot][rest.join("/")] = data as Float32Array;
  }
  return { position, snapshots };
}
