// Like XLM-R's, this vocabulary has few whole words: the bundled one's shortest pieces. Its words are the dictionary.
import { readBundled } from "@sentiglot/trainer/host/model-files";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fuseUnknown, referenceUnigram } from "../../../harness/models/unigram.ts";
import { readModelFile } from "../../artifact/model-file.ts";
import { splitUndisguised } from "../../text/disguises.ts";
import { byPieceId, listPieces, storePieces, takeTrie } from "../../text/piece-trie.ts";
import { emptyPieces } from "../../text/tokens.ts";
import { loadBodyTokenizer, storeVocabulary } from "./tokenizer.ts";

const bundled = readModelFile(await readBundled("toxicity"));
const common = listPieces(takeTrie(bundled.tensors)).filter(({ text, cost }) => cost < 110 || text.length === 1);
const mixed = [" 1.5", ":20", "(1)"].map((text) => ({ text, cost: 100 }));
const pieces = [...common.filter(({ text }) => text.length <= 4), ...mixed].sort(byPieceId);
const whole = ["loser", "boring", "poisons", "poissons", "идиот"].map((word) => ({ text: ` ${word}`, cost: 120 }));
const words = [...common.filter(({ text }) => text[0] === " "), ...whole];
const { tokenise, ids } = loadBodyTokenizer(storeVocabulary(pieces, words));
const reference = referenceUnigram(pieces);

it("gives ids to the pieces alone", () => {
  expect(ids).toBe(pieces.length + 1);
});

it.each([
  ["you l o s e r", "you loser"],
  ["L.O.S.E.R!", "loser!"],
  ["l0$3r", "loser"],
  ["lоsеr", "loser"], // Cyrillic о and е
  ["lösér", "loser"],
  ["booooring", "boring"],
  ["b<i>or</i>\u200bing", "boring"],
  ["иди0т", "идиот"],
  ["白 痴", "白痴"],
  ["poissons", "poissons"],
  ["(1) at 11:20, 1.5 km", "(1) at 11:20, 1.5 km"],
])("reads %s as the reference reads %s", (disguised, meant) => {
  expect(reference(meant).length).toBeGreaterThan(1);
  expect(tokenise(disguised).keys).toEqual(reference(meant));
});

it("agrees with the reference on any text, once that is respelt by the dictionary alone", () => {
  const dictionary = takeTrie(storePieces(words));
  const known = fc.nat(common.length - 1).map((i) => common[i].text);
  const part = fc.oneof(known, known, fc.string({ unit: "grapheme", maxLength: 2 }));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const { keys, source } = tokenise(parts.join(""));
      let expected = [];
      splitUndisguised(dictionary, source.text, (plain) => {
        expected = reference(plain);
        return emptyPieces(0);
      });
      expect(fuseUnknown(keys)).toEqual(expected);
    }),
  );
});
