// A subword vocabulary as a trie in breadth-first order. It is stored as it is searched, so loading is one pass.

import { InputError } from "../core/errors.ts";
import { type StoredTensors, takeTensor } from "../tensors/tensors.ts";

/** A piece that starts a word has a leading space. `cost` is its −log probability in tenths, from 1 to 255. */
export interface Piece {
  text: string;
  cost: number;
}

/** Node 0 is the root. Ids count the nodes that end a piece, from 1. */
export interface PieceTrie {
  /** The UTF-16 unit that leads to each node. Siblings are in ascending order. */
  units: Uint16Array;
  /** Node `n` has the children from `firstChild[n]` up to `firstChild[n + 1]`. */
  firstChild: Int32Array;
  /** 0 where no piece ends. */
  costs: Uint8Array;
  ids: Int32Array;
}

/** In UTF-16 units. It bounds the work for each character, whatever a model file holds. */
export const MAX_PIECE_LENGTH = 32;

/** The order of ids: by length, then by UTF-16 units. */
export function byPieceId({ text: a }: Piece, { text: b }: Piece): number {
  return a.length - b.length || (a < b ? -1 : Number(a > b));
}

/** Piece `i` of `pieces.toSorted(byPieceId)` gets id `i + 1`. */
export function storePieces(pieces: Piece[]): StoredTensors {
  const costs = new Map<string, number>([["", 0]]);
  for (const { text } of pieces) for (let end = 1; end <= text.length; end++) costs.set(text.slice(0, end), 0);
  for (const { text, cost } of pieces) costs.set(text, cost);
  const nodes = Array.from(costs, ([text, cost]) => ({ text, cost })).sort(byPieceId);
  const nodeOf = new Map(nodes.map(({ text }, node) => [text, node]));
  const children = new Uint16Array(nodes.length);
  for (const { text } of nodes.slice(1)) children[nodeOf.get(text.slice(0, -1)) as number]++;
  const shape = [nodes.length];
  return {
    "tokenizer.units": {
      dtype: "U16",
      shape,
      data: Uint16Array.from(nodes, ({ text }) => text.charCodeAt(text.length - 1)),
    },
    "tokenizer.children": { dtype: "U16", shape, data: children },
    "tokenizer.costs": { dtype: "U8", shape, data: Uint8Array.from(nodes, ({ cost }) => cost) },
  };
}

export function takeTrie(tensors: StoredTensors): PieceTrie {
  const units = takeTensor(tensors, "tokenizer.units", "U16", [null]).data.slice();
  const children = takeTensor(tensors, "tokenizer.children", "U16", [units.length]).data;
  const costs = takeTensor(tensors, "tokenizer.costs", "U8", [units.length]).data.slice();
  const firstChild = new Int32Array(units.length + 1);
  const ids = new Int32Array(units.length);
  firstChild[0] = 1;
  let next = 1;
  let id = 0;
  for (let node = 0; node < units.length && next > node; node++) {
    next += children[node];
    firstChild[node + 1] = next;
    if (costs[node] !== 0) ids[node] = ++id;
  }
  if (firstChild[units.length] !== units.length) throw new InputError("tensor tokenizer.children is not a tree");
  return { units, firstChild, costs, ids };
}

/** The child that `unit` leads to, or 0. */
export function childOf({ units, firstChild }: PieceTrie, node: number, unit: number): number {
  let low = firstChild[node];
  let high = firstChild[node + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    const found = units[middle];
    if (found === unit) return middle;
    if (found < unit) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** The vocabulary, in the order of its ids. */
export function listPieces({ units, firstChild, costs }: PieceTrie): Piece[] {
  const texts = [""];
  for (let node = 0; node < units.length; node++) {
    for (let child = firstChild[node]; child < firstChild[node + 1]; child++) {
      texts[child] = texts[node] + String.fromCharCode(units[child]);
    }
  }
  return texts.map((text, node) => ({ text, cost: costs[node] })).filter(({ cost }) => cost !== 0);
}
