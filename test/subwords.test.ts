// The base's tokenizer, on its real vocabulary, against Hugging Face's unigram model and against itself in workerd.
import { readFileSync } from "node:fs";
import { byPieceId, listPieces, storePieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { readBase } from "@sentiglot/trainer/families/base/bundled";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fuseUnknown, referenceUnigram } from "../harness/models/unigram.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const { manifest, tensors } = await readBase();
const tokenise = loadTokenizer(manifest.tokenizer, tensors);
const pieces = listPieces(takeTrie(tensors));

const phrases = readFileSync(packageFile("base/fast-reader/phrases.tsv"), "utf8").split("\n");
const TEXTS = [
  ...phrases.map((line) => line.split("\t")[0]),
  ...["ძალიან კარგი სასტუმროა", "Սա վատ գիրք է", "ખૂબ સરસ ફિલ્મ", "အရမ်းကောင်းတယ်", "மிகவும் நல்லது", "ល្អណាស់"],
  ...[
    "(good)bad,l'été",
    "新しいiPhone15がほしい",
    "U.S.A. 3.5% a_b",
    "𠮷野家 𓀀 🇩🇪👩‍👩‍👧",
    "x".repeat(99),
    "ab ".repeat(999),
  ],
];

const reference = referenceUnigram(pieces);

function expectAgreement(text) {
  const { keys, source } = tokenise(text);
  expect(fuseUnknown(keys), text).toEqual(reference(source.text));
}

it("agrees with the reference on sentences in forty languages", () => {
  TEXTS.forEach(expectAgreement);
});

it("agrees with the reference on pieces and characters run together", () => {
  const piece = fc.nat(pieces.length - 1).map((i) => pieces[i].text);
  const part = fc.oneof(piece, piece, fc.string({ unit: "grapheme", maxLength: 2 }));
  fc.assert(fc.property(fc.array(part, { maxLength: 30 }), (parts) => expectAgreement(parts.join(""))));
});

it("covers all of a text but its spaces, in order", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 60 }), (text) => {
      const { starts, ends, source } = tokenise(text);
      const parts = starts.map((start, i) => source.text.slice(start, ends[i]));
      expect(parts.every((part) => part.length > 0 && part.isWellFormed())).toBe(true);
      expect(parts.join("")).toBe(source.text.replace(/\s/g, ""));
    }),
  );
});

it("reads back any vocabulary that it stored", () => {
  const piece = fc.record({
    text: fc.string({ unit: "binary", minLength: 1 }),
    cost: fc.integer({ min: 1, max: 255 }),
  });
  fc.assert(
    fc.property(fc.uniqueArray(piece, { selector: ({ text }) => text }), (vocabulary) => {
      expect(listPieces(takeTrie(storePieces(vocabulary)))).toEqual(vocabulary.toSorted(byPieceId));
    }),
  );
});

it("gives the same tokens in workerd", async () => {
  const workerd = await startWorkerd({ entry: "harness/workers/tokenizer-worker.ts", assets: packageFile("models") });
  try {
    const reply = await fetch(workerd.url, { method: "POST", body: JSON.stringify(TEXTS) });
    expect(await reply.json()).toEqual(TEXTS.map(tokenise).map(({ keys, starts, ends }) => ({ keys, starts, ends })));
  } finally {
    await workerd.stop();
  }
});
