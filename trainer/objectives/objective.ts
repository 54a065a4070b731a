import type { ServedObjective } from "@sentiglot/shared/objectives/objective";
import type * as tf from "@tensorflow/tfjs-core";
import type { Row } from "../data/row.ts";
import type { Estimate } from "../metrics/intervals.ts";
import type { LabelSetScores } from "../metrics/label-sets.ts";
import type { CalibrationBin, Confusion, LabelScores } from "../metrics/metrics.ts";
import type { Scores } from "../metrics/scores.ts";

/** For each label, from 0 to 1. NaN is unknown, and counts in no loss and no measure. */
export type Target = number[];

export type Labelling = Pick<Row, "label" | "labels" | "othersAbsent">;

export function isLabelled({ label, labels }: Labelling): boolean {
  return label !== undefined || labels !== undefined;
}

/** The labels that a row speaks of, whether it has them or not. */
export function namedLabels({ label, labels = {} }: Labelling): string[] {
  return label === undefined ? Object.keys(labels) : [label];
}

/** A model's logits, before calibration, for a text that it was not fitted to. */
export interface HeldOut {
  logits: number[];
  target: Target;
  lang?: string;
}

export interface Scored {
  probabilities: number[];
  target: Target;
  lang?: string;
}

export interface Calibration {
  temperature: number;
  thresholds?: number[];
}

export interface Measures {
  /** What models are compared by, and its name in prose. */
  score: Estimate;
  scoreName: string;
  /** Every measure, with intervals. */
  scores: Scores | Omit<LabelSetScores, "labels" | "calibration">;
  /** Those that are averaged over languages, less any that these rows cannot measure. */
  averaged: Record<string, Estimate | number>;
  /** For the manifest. The first is the one that int8 is judged by. */
  figures: Record<string, number>;
  labels: LabelScores[];
  /** For a report's charts. */
  charts: { confusion?: Confusion; calibration: CalibrationBin[] };
}

/** A choice of one answer among several. Exclusive labels are one question, and each independent label is a yes or no. */
export interface Question {
  /** The indices of the labels that it is about. */
  labels: number[];
  /** The logits of its answers, from those of all labels. */
  logits(all: number[]): number[];
  /** The share of each answer. Absent if that is unknown. */
  target(all: Target): number[] | undefined;
  /** What a change in its answers' logits is for its labels' logits. */
  lift(change: ArrayLike<number>): number[];
}

/** All that depends on whether a text has one label or several. */
export interface Objective extends ServedObjective {
  /** Whether a text may have more labels than one, or none. */
  several: boolean;
  /** The scores of some of the labels → their scores if the model had no others. */
  among(scores: number[]): number[];
  /** `labels` are the model's, and have all that the row names. */
  targetOf(row: Labelling, labels: string[]): Target;
  /** @internal The weighted sum over the examples. These two are kept from the package's types, which lack tfjs. */
  loss(logits: tf.Tensor2D, examples: { target: Target; weight: number }[]): tf.Scalar;
  /** @internal Takes from each row of logits the part that changes no score. */
  centre(logits: tf.Tensor2D): tf.Tensor2D;
  /** What the log odds of each label against the rest, fitted apart, are multiplied by to make logits. */
  logOddsScale: number;
  calibrate(rows: HeldOut[]): Calibration;
  /** Of one or more rows. */
  measure(rows: Scored[], thresholds?: number[]): Measures;
  questions(labels: number): Question[];
  /** How far the logits are from another decision. */
  margin(logits: number[]): number;
}

/** The target of a text that has just the labels which these scores give it. */
export function decided(objective: ServedObjective, scores: number[], thresholds?: number[]): Target {
  const given = objective.decide(scores, thresholds);
  return scores.map((_, label) => Number(given.includes(label)));
}

/** A point on a learning curve: the objective's first figure, before calibration. */
export function validationScore({ activate, measure }: Objective, rows: HeldOut[]): number {
  const { figures } = measure(rows.map(({ logits, target }) => ({ target, probabilities: activate(logits) })));
  return Object.values(figures)[0];
}

export function oneHot(label: number, labels: number): Target {
  return Array.from({ length: labels }, (_, i) => Number(i === label));
}
