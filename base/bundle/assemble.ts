// A bundled model, from its fast reader and the folder that export.py wrote.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { type DeepSettings, storeBody, withDeepReader } from "@sentiglot/shared/families/transformer/file";
import { readSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { type StoredTensors, takeTensor } from "@sentiglot/shared/tensors/tensors";
import { mapValues } from "es-toolkit";
import type { Join } from "./joins.ts";

/** The fast reader of `harms` is fitted to whole texts, and served in passages as that of `toxicity` is. */
const PASSAGES = { pieces: 100, sentenceHandicap: 2 };

/** A label that the exported head lacks, such as `ok`, has a logit of 0. */
function headOf(folder: string, name: string, labels: string[], { fast, offsets, settings }: Join): StoredTensors {
  const { metadata, tensors } = readSafetensors(readFileSync(join(folder, "heads.safetensors")));
  const rows = labels.map((label) => JSON.parse(metadata.labels)[name].indexOf(label));
  const { data: weight, shape } = takeTensor(tensors, `${name}.weight`, "F32", [null, null]);
  const bias = takeTensor(tensors, `${name}.bias`, "F32", [null]).data;
  const size = shape[1];
  const kernel = Float32Array.from({ length: size * labels.length }, (_, i) => {
    const row = rows[i % labels.length];
    return row < 0 ? 0 : weight[row * size + Math.floor(i / labels.length)];
  });
  const perLabel = (values: number[]): StoredTensors[string] => ({
    dtype: "F32",
    shape: [labels.length],
    data: Float32Array.from(values),
  });
  return {
    "head.kernel": { dtype: "F32", shape: [size, labels.length], data: kernel },
    "head.bias": perLabel(rows.map((row, label) => (bias[row] ?? 0) + (offsets?.[labels[label]] ?? 0))),
    fast: perLabel(labels.map(() => fast)),
    ...("complaint" in settings.pooling && {
      "complaint.kernel": { ...tensors["complaint.weight"], shape: [size, 1] },
      "complaint.bias": tensors["complaint.bias"],
    }),
  };
}

/** A file holds its margin and handicaps as they are after calibration. */
function calibrated({ pooling, ...rest }: DeepSettings, temperature: number): DeepSettings {
  if (pooling.kind === "mean") return { ...rest, pooling };
  const { kind, ...logits } = pooling;
  const scaled = mapValues(logits, (logit = 0) => Number((logit / temperature).toFixed(3)));
  return { ...rest, pooling: { kind, ...scaled } };
}

export function assemble(
  name: string,
  { manifest, tensors }: ModelFile,
  folder: string,
  how: Join,
  temperature = 1,
): ModelFile {
  const body = readSafetensors(readFileSync(join(folder, "body.safetensors")));
  const settings = { ...(how.settings.pooling.kind === "worst" && { window: PASSAGES }), ...manifest.settings };
  // The offsets put every label's threshold at 0.5.
  const calibration = { ...manifest.calibration, thresholds: undefined };
  return withDeepReader(
    { manifest: { ...manifest, settings, calibration }, tensors },
    {
      settings: calibrated(how.settings, temperature),
      temperature,
      tensors: headOf(folder, name, manifest.labels, how),
      body: storeBody(JSON.parse(body.metadata.settings), body.tensors),
    },
  );
}
