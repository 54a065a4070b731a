// The `subwords` tokenizer, with a dictionary of its own for undoing disguises. A transformer's vocabulary has few
// whole words: going by it, `b0ring` could not be restored, and an honest word would be respelt as a commoner one.

import { type Hold, leaveToCollector } from "../../core/free-buffer.ts";
import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";
import { splitUndisguised } from "../../text/disguises.ts";
import { type Piece, storePieces, takeTrie } from "../../text/piece-trie.ts";
import { splitSubwords } from "../../text/subwords.ts";
import { type Tokenizer, tokenizerFrom } from "../../text/tokens.ts";

/** One trie holds both lists, with a cost for each. Only `pieces` get ids. A word has a leading space. */
export function storeVocabulary(pieces: Piece[], words: Piece[]): StoredTensors {
  const nodesFor = (list: Piece[]): Piece[] => list.map(({ text }) => ({ text, cost: 0 }));
  return {
    ...storePieces([...nodesFor(words), ...pieces]),
    "tokenizer.words": storePieces([...nodesFor(pieces), ...words])["tokenizer.costs"],
  };
}

export interface BodyTokenizer {
  tokenise: Tokenizer;
  /** How many ids there are, with the unknown's. */
  ids: number;
}

export function loadBodyTokenizer(tensors: StoredTensors, hold: Hold = leaveToCollector): BodyTokenizer {
  const trie = takeTrie(tensors);
  const costs = takeTensor(tensors, "tokenizer.words", "U8", [trie.units.length]).data.slice();
  const dictionary = { ...trie, costs };
  [...Object.values(trie), costs].forEach(hold);
  return {
    tokenise: tokenizerFrom((text) => splitUndisguised(dictionary, text, (plain) => splitSubwords(trie, plain))),
    ids: 1 + (trie.ids.findLast((id) => id > 0) ?? 0),
  };
}
