// What a row's labels mean to the model that is scored on it.
import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { InputError } from "@sentiglot/shared/core/errors";
import { labelKey, mergedShares } from "../data/labels.ts";
import { lineError, quote, quoteAll } from "../data/messages.ts";
import type { Row } from "../data/row.ts";
import { hasLabel } from "../metrics/label-sets.ts";
import { namedLabels, type Target } from "../objectives/objective.ts";
import { objectiveOf } from "../objectives/objectives.ts";

export function chooseLabels(manifest: Manifest, wanted: string[] | undefined): string[] {
  const known = manifest.labels;
  if (!wanted) return known;
  const unknown = wanted.filter((label) => !known.some((other) => labelKey(other) === labelKey(label)));
  if (unknown.length) throw new InputError(`--labels: the model has no ${quoteAll(unknown)}, only ${quoteAll(known)}`);
  const chosen = known.filter((label) => wanted.some((other) => labelKey(other) === labelKey(label)));
  const { several } = objectiveOf(manifest);
  if (chosen.length < (several ? 1 : 2)) {
    throw new InputError(`--labels: name ${several ? "one label" : "two labels"} or more`);
  }
  return chosen;
}

export interface TargetReader {
  /** A labelled row's target over the chosen labels, or the reason to skip it. */
  read(row: Row): Target | string;
  /** Call it after the file's last row. */
  finish(): void;
}

/** Reads the rows of one file. With `wanted`, labels that the model lacks are passed over. */
export function targetReader(file: string, manifest: Manifest, wanted: string[] | undefined): TargetReader {
  const objective = objectiveOf(manifest);
  const labels = chooseLabels(manifest, wanted);
  const spellings = new Map(manifest.labels.map((label) => [labelKey(label), label]));
  const spell = (label: string): string | undefined => spellings.get(labelKey(label));
  let firstUnknown: InputError | undefined;
  let anyKnown = false;

  function unknownLabel(row: Row, label: string): InputError {
    const separator = [...";；|,，、/+ "].find(
      (mark) => label.split(mark).filter(spell).length > (mark === " " ? 1 : 0),
    );
    let remedy = objective.several
      ? "Choose the column with --label-column, rename with --map VALUE=LABEL,…, or name those to score in --labels"
      : "Turn values into its labels with --map VALUE=LABEL,…, or leave such rows out with --labels";
    if (separator && objective.several)
      remedy = `If this is several labels, pass --label-separator ${quote(separator)}`;
    else if (separator) remedy += ". Several labels a row need --label-separator, and a model that was trained on them";
    return lineError(
      file,
      row.line,
      `the model has no label ${quote(label)}, only ${quoteAll(manifest.labels)}. ${remedy}`,
    );
  }

  function onlyLabel(row: Row, shares: Record<string, number>): Target | string {
    const held = Object.keys(shares).filter((label) => hasLabel(shares[label]));
    if (held.length > 1 || (held.length === 0 && !wanted)) {
      const cause = held.length
        ? `the row has the labels ${quoteAll(held)}, but this model gives a text exactly one. Keep one`
        : "the row says that no label applies, but this model gives a text exactly one. Skip such rows with --labels";
      throw lineError(file, row.line, `${cause}, or use a model that was trained on several labels a row`);
    }
    if (labels.includes(held[0])) return objective.targetOf({ label: held[0] }, labels);
    return row.label === undefined ? "has none of --labels" : `the label ${quote(row.label)} is not among --labels`;
  }

  return {
    read(row) {
      const named = namedLabels(row);
      const unknown = named.find((label) => !spell(label));
      if (unknown !== undefined) firstUnknown ??= unknownLabel(row, unknown);
      if (firstUnknown && !wanted) throw firstUnknown;
      anyKnown ||= named.some(spell);
      const single = row.label !== undefined;
      const shares = mergedShares(single ? [[named[0], 1]] : Object.entries(row.labels ?? {}), spell);
      if (!objective.several) return onlyLabel(row, shares);
      const target = objective.targetOf({ labels: shares, othersAbsent: single || row.othersAbsent }, labels);
      return target.every(Number.isNaN) ? "says nothing of --labels" : target;
    },
    finish() {
      // Another column was meant. Its rows would pass for texts to which no label applies.
      if (objective.several && firstUnknown && !anyKnown) throw firstUnknown;
    },
  };
}
