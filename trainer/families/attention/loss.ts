import {
  alignmentLoss,
  type Documents,
  type Dropout,
  encodeDocuments,
  headLogits,
} from "@sentiglot/shared/families/attention/forward";
import { JOINT_HEAD } from "@sentiglot/shared/families/attention/network";
import { gatherRows } from "@sentiglot/shared/kernels/bag-of-rows/op";
import * as tf from "@tensorflow/tfjs-core";
import { stopGradient } from "../../backends/common/gradients.ts";
import { compactRows, type Tensors, type UsedRows } from "../../backends/common/parameters.ts";
import type { Example } from "../../corpus/examples.ts";
import { denseOf } from "../../fitting/weights.ts";
import { exclusive } from "../../objectives/exclusive.ts";
import { type Document, joinDocuments } from "./input.ts";
import type { AttentionRecipe } from "./recipe.ts";
import { towerOf } from "./weights.ts";

/** An example with one document for each tower that reads it. An unlabelled pair has a weight of 0. */
export interface Item extends Pick<Example, "target" | "weight"> {
  documents: (Document | undefined)[];
}

interface TowerBatch {
  lang: string;
  items: Item[];
  documents: Documents;
}

export interface Batch {
  size: number;
  towers: TowerBatch[];
  used: UsedRows;
  /** The items that two towers read. */
  pairs: Item[];
}

export function makeBatch(items: Item[], languages: string[]): Batch {
  const used: UsedRows = {};
  const towers = languages.map((lang, tower) => {
    const own = items.filter(({ documents }) => documents[tower]);
    const joined = joinDocuments(own.map(({ documents }) => documents[tower] as Document));
    const { rows, ids } = compactRows(joined.rows);
    used[`${lang}.table`] = rows;
    return { lang, items: own, documents: { ...joined, rows: ids } };
  });
  const pairs = languages.length === 2 ? items.filter(({ documents }) => documents[0] && documents[1]) : [];
  return { size: items.length, towers: towers.filter((tower) => tower.items.length > 0), used, pairs };
}

function vectorsOf(tensors: Tensors, { towers }: Batch, dropout?: Dropout): tf.Tensor2D[] {
  return towers.map(({ lang, documents }) => encodeDocuments(towerOf(tensors, lang), documents, dropout));
}

function pairVectors({ towers, pairs }: Batch, vectors: tf.Tensor2D[]): tf.Tensor2D[] {
  const places = towers.map(({ items }) => Int32Array.from(pairs, (pair) => items.indexOf(pair)));
  return places.map((rows, i) => gatherRows(vectors[i], rows));
}

/** The paper's L = L1 + α·L2 (section 4.3), plus the cross-entropy of each tower's own head, for the mean example. */
export function batchLoss(tensors: Tensors, batch: Batch, recipe: AttentionRecipe, dropout: Dropout): tf.Scalar {
  const vectors = vectorsOf(tensors, batch, dropout);
  const watchOnly = recipe.ownHeads === "detached" && batch.pairs.length > 0;
  const terms = batch.towers.map(({ lang, items }, i) => {
    const vector = dropout(watchOnly ? stopGradient(vectors[i]) : vectors[i]);
    return exclusive.loss(headLogits(denseOf(tensors, `${lang}.head`), [vector]), items);
  });
  if (batch.pairs.length > 0) {
    const [first, second] = pairVectors(batch, vectors);
    terms.push(
      exclusive.loss(headLogits(denseOf(tensors, JOINT_HEAD), [dropout(first), dropout(second)]), batch.pairs),
    );
    terms.push(tf.mul(recipe.alignment, tf.sum(alignmentLoss(first, second))));
  }
  return tf.div(tf.addN(terms), batch.size);
}

/** Each head's logits, and the items that they are for. */
export function batchLogits(tensors: Tensors, batch: Batch): { head: string; items: Item[]; logits: tf.Tensor2D }[] {
  const vectors = vectorsOf(tensors, batch);
  const heads = batch.towers.map(({ lang, items }, i) => {
    return { head: lang, items, logits: headLogits(denseOf(tensors, `${lang}.head`), [vectors[i]]) };
  });
  if (batch.pairs.length === 0) return heads;
  const logits = headLogits(denseOf(tensors, JOINT_HEAD), pairVectors(batch, vectors));
  return [...heads, { head: JOINT_HEAD, items: batch.pairs, logits }];
}
