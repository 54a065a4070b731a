// Stores a correction for each labelled text that the fitted model still has wrong, or only just right.

import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import {
  type Corrections,
  filterOf,
  MAX_CORRECTIONS,
  nearest,
  SKETCH_BYTES,
  signer,
  takeCorrections,
  withoutCorrections,
} from "@sentiglot/shared/families/convolution/corrections";
import { passageLister } from "@sentiglot/shared/families/convolution/windows";
import { MAIN_HEAD } from "@sentiglot/shared/families/network/network";
import { highest } from "@sentiglot/shared/objectives/objective";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { takeTrie } from "@sentiglot/shared/text/piece-trie";
import type { Example } from "../../corpus/examples.ts";
import { oneHot } from "../../objectives/objective.ts";
import { objectiveOf } from "../../objectives/objectives.ts";

/** How far a corrected label leads, in calibrated logits: 0.88 against one other, and so just short of a block. */
const LEAD = 2;

/** With the lexicons, they must fit the size that the edge loads. */
const MAX_BYTES = 1_400_000;

export function storeCorrections({ signatures, filters, shifts }: Corrections, labels: number): StoredTensors {
  const rows = Math.floor(
    Math.min(shifts.length / labels, MAX_CORRECTIONS, MAX_BYTES / (2 * SKETCH_BYTES + 4 * labels)),
  );
  const shape = [rows, SKETCH_BYTES];
  return {
    "corrections.signatures": { dtype: "U8", shape, data: signatures.slice(0, rows * SKETCH_BYTES) },
    "corrections.filters": { dtype: "U8", shape, data: filters.slice(0, rows * SKETCH_BYTES) },
    "corrections.shifts": { dtype: "F32", shape: [rows, labels], data: shifts.slice(0, rows * labels) },
  };
}

/** Where there are too many, the first examples are kept. All come before the model's earlier corrections, and so win. */
export function correct({ manifest, tensors }: ModelFile, examples: Example[]): StoredTensors {
  const labels = manifest.labels.length;
  const temperature = manifest.calibration.temperatures[MAIN_HEAD] ?? 1;
  const objective = objectiveOf(manifest);
  const cuts = manifest.calibration.thresholds && objective.logitsOf(manifest.calibration.thresholds);
  const model = openClassifier({ manifest, tensors: withoutCorrections(tensors) });
  const [listPassages, sign] = [passageLister(manifest), signer(takeTrie(tensors))];
  const all = examples.map(({ sides: [side], target }) => {
    const reading = model.read(side);
    const { scores } = model.score(reading);
    // An independent label must clear its own threshold, and also 0.5, since a policy reads the score alone.
    const logits = objective
      .logitsOf(manifest.labels.map((label) => scores[label]))
      .map((z, i) => z - (target[i] >= 0.5 ? Math.max : Math.min)(cuts?.[i] ?? 0, 0));
    const shifts = logits.map(() => 0);
    for (const question of objective.questions(labels)) {
      const [own, shares] = [question.logits(logits), question.target(target)];
      if (!shares) continue;
      const answer = highest(shares);
      const missing = Math.max(0, LEAD + Math.max(...own.toSpliced(answer, 1)) - own[answer]);
      question.lift(oneHot(answer, own.length)).forEach((sign, i) => {
        shifts[question.labels[i]] += sign * temperature * missing;
      });
    }
    const needed = shifts.some((shift) => Math.abs(shift) > (temperature * LEAD) / 2);
    return { signatures: sign(reading), filters: filterOf(listPassages(reading)), shifts, needed };
  });
  model.dispose();

  const earlier = takeCorrections(tensors, labels) ?? [];
  function join(parts: Record<keyof Corrections, Iterable<number>>[]): Corrections {
    const column = (key: keyof Corrections): number[] => parts.concat(earlier).flatMap((part) => [...part[key]]);
    return {
      signatures: Uint8Array.from(column("signatures")),
      filters: Uint8Array.from(column("filters")),
      shifts: Float32Array.from(column("shifts")),
    };
  }
  // A text that is right needs an entry of its own if another's would move it.
  const { signatures } = join(all.filter(({ needed }) => needed).slice(0, MAX_CORRECTIONS));
  const kept = all.filter((entry, i) => entry.needed || (i < MAX_CORRECTIONS && nearest(signatures, entry.signatures)));
  return kept.length > 0 ? storeCorrections(join(kept.slice(0, MAX_CORRECTIONS)), labels) : {};
}
