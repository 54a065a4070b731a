import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { expect, it } from "vitest";
import { tinyConvolutionFile, tinyScreeningFile } from "../../../harness/models/convolution-models.ts";
import { writeModelFile } from "../../artifact/model-file.ts";
import { countTokens, loadClassifier } from "../../classifier/classifier.ts";
import { randomInt, seededRandom } from "../../core/random.ts";
import { passageLister } from "./windows.ts";

await startWasmOnNode();
const model = await loadClassifier(await writeModelFile(tinyScreeningFile()));
const listPassages = passageLister(model.manifest);
const PARTS = [
  ..." \n.,!_@好不😡",
  ..."good| bad| not |<b>|<!--|-->|<i title='|'>|www.|https://a.com/|%E5|&#103|#notGood".split("|"),
];

it("scores a bounded number of pieces for each token, and explains with spans that lie in order in the text", () => {
  const random = seededRandom(1);
  for (let round = 0; round < 150; round++) {
    const parts = Array.from({ length: 5 }, () => PARTS[randomInt(random, PARTS.length)]);
    const text = Array.from({ length: randomInt(random, 100) }, () => parts[randomInt(random, 5)]).join("");
    const reading = model.read({ text });
    expect(listPassages(reading).flatMap(({ ids }) => ids).length).toBeLessThanOrEqual(25 * countTokens(reading));
    const { sentences } = model.score(reading, { explain: true }).explanation;
    const offsets = [
      0,
      ...sentences.flatMap(({ tokens }) => tokens.flatMap(({ start, end }) => [start, end])),
      text.length,
    ];
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
  }
});

it("counts hidden words against the limit on tokens", () => {
  expect(countTokens(model.read({ text: `<!--${" good".repeat(50)} -->` }))).toBe(50);
});

it("refuses to screen without windows and a lexicon of letters", async () => {
  const file = tinyConvolutionFile();
  file.manifest.screening = model.manifest.screening;
  await expect(loadClassifier(await writeModelFile(file))).rejects.toThrow(/screening needs/);
});
