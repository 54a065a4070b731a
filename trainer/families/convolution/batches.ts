// What the convolution family trains on: labelled texts and translation pairs, drawn by weight and varied each time.

import { type Random, randomInt } from "@sentiglot/shared/core/random";
import { bisectRight, cumsum, group, rollup } from "d3-array";
import { joinIds } from "../../backends/common/parameters.ts";
import type { Objective, Target } from "../../objectives/objective.ts";
import type { Neighbours } from "../base/neighbours.ts";
import type { ConvolutionRecipe } from "./recipe.ts";

export interface LabelledText {
  ids: Int32Array;
  lang: string;
  target: Target;
  weight: number;
}

/** A text in the language of the labels, and its translation into `lang`. */
export interface Pair {
  source: Int32Array;
  translation: Int32Array;
  lang: string;
}

/** How often a draw is several short texts in a row, which teaches what to attend to in a long one. */
const JOINED_SHARE = 0.25;

/** Languages with more pairs are drawn more often, but only by this power of their number. */
const SIZE_EXPONENT = 0.6;

function drawer<Item>(items: Item[], weightOf: (item: Item) => number, random: Random): () => Item {
  const totals = cumsum(items, weightOf);
  const last = items.length - 1;
  return () => items[bisectRight(totals, random() * totals[last], 0, last)];
}

function totalWeight(texts: LabelledText[]): number {
  return texts.reduce((total, { weight }) => total + weight, 0);
}

function unknownLabels(target: Target): number[] {
  return [...target.keys()].filter((label) => Number.isNaN(target[label]));
}

/** Equal for texts that have the same labels, and whose unknown labels are the same. */
function kindOf(given: number[], unknown: number[] = []): string {
  return `${given.toSorted()};${unknown}`;
}

interface Drawing {
  objective: Objective;
  /** The label whose texts are mixed into the others'. If absent, the texts that have no label are. */
  background?: number;
  neighbours: Map<number, Neighbours>;
  random: Random;
}

/** Every language gets the same mix of labels, or the model would learn that one language is gloomier than another. */
export function labelledDrawer(
  texts: LabelledText[],
  { maxPieces, codeSwitching }: ConvolutionRecipe,
  { objective, background, neighbours, random }: Drawing,
): () => LabelledText {
  const labelOf = ({ target }: LabelledText): string => kindOf(objective.decide(target), unknownLabels(target));
  const yielding = kindOf(background === undefined ? [] : [background]);
  const shares = rollup(texts, totalWeight, labelOf);
  const languages = [...group(texts, ({ lang }) => lang).values()].map((own) => {
    const byLabel = group(own, labelOf);
    const draws = new Map([...byLabel].map(([label, rows]) => [label, drawer(rows, ({ weight }) => weight, random)]));
    const drawLabel = drawer([...byLabel.keys()], (label) => shares.get(label) as number, random);
    return { weight: totalWeight(own), draws, drawLabel };
  });
  const drawLanguage = drawer(languages, ({ weight }) => weight, random);

  function switchPiece(id: number): number {
    const ids = neighbours.get(id)?.ids;
    return ids?.length && random() < 0.5 ? ids[randomInt(random, ids.length)] : id;
  }

  return () => {
    const { draws, drawLabel } = drawLanguage();
    const draw = draws.get(drawLabel()) as () => LabelledText;
    const text = draw();
    const parts = [text.ids];
    for (let more = random() < JOINED_SHARE ? 1 + randomInt(random, 3) : 0; more > 0; more--) {
      const { ids } = (draws.get(yielding) ?? draw)();
      const fits = joinIds(parts).length + ids.length <= maxPieces;
      if (fits) parts.splice(randomInt(random, parts.length + 1), 0, ids);
    }
    const whole = joinIds(parts);
    // A review's verdict is most often at its end.
    const spare = Math.max(0, whole.length - maxPieces);
    const start = random() < 0.5 ? spare : randomInt(random, spare + 1);
    const ids = whole.subarray(start, start + maxPieces);
    return { ...text, ids: random() < codeSwitching ? ids.map(switchPiece) : ids };
  };
}

/** For each piece, how far the labels of the texts that hold it lie from those of all texts: from 0 to 1. */
function salience(texts: LabelledText[], objective: Objective): Map<number, number> {
  const labels = [...texts[0].target.keys()];
  const known = labels.map((label) => texts.filter(({ target }) => !Number.isNaN(target[label])).length);
  const overall = new Float64Array(labels.length);
  /** The texts that hold a piece, and for each label those of them that have it and those where it is unknown. */
  const counts = new Map<number, { total: number; have: number[]; unknown: number[] }>();
  for (const { ids, target } of texts) {
    const [given, unknown] = [objective.decide(target), unknownLabels(target)];
    for (const label of given) overall[label] += 1 / known[label];
    for (const id of new Set(ids)) {
      const own = counts.get(id) ?? { total: 0, have: labels.map(() => 0), unknown: labels.map(() => 0) };
      counts.set(id, own);
      own.total++;
      for (const label of given) own.have[label]++;
      for (const label of unknown) own.unknown[label]++;
    }
  }
  return new Map(
    [...counts].map(([id, { total, have, unknown }]) => {
      const gap = have.reduce(
        (sum, count, label) => sum + Math.abs(count - (total - unknown[label]) * overall[label]),
        0,
      );
      return [id, Math.min(1, gap / (2 * (total + 5)))];
    }),
  );
}

/** Most sentences of a parallel corpus say nothing of the labels, so those that do are drawn more often. */
export function pairDrawer(
  pairs: Pair[],
  texts: LabelledText[],
  objective: Objective,
  random: Random,
): (parts?: number) => Pair {
  const telling = salience(texts, objective);
  const weightOf = ({ source }: Pair): number =>
    Math.sqrt(source.length) * (0.03 + source.reduce((most, id) => Math.max(most, telling.get(id) ?? 0), 0) ** 2);
  const languages = [...group(pairs, ({ lang }) => lang).values()].map((own) => ({
    size: own.length,
    draw: drawer(own, weightOf, random),
  }));
  const drawLanguage = drawer(languages, ({ size }) => size ** SIZE_EXPONENT, random);
  return (parts = random() < JOINED_SHARE ? 2 + randomInt(random, 2) : 1) => {
    const drawn = Array.from({ length: parts }, drawLanguage().draw);
    const side = (name: "source" | "translation"): Int32Array => joinIds(drawn.map((pair) => pair[name]));
    return { source: side("source"), translation: side("translation"), lang: drawn[0].lang };
  };
}
