import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tinyConvolutionFile, tinyScreeningFile } from "../../../harness/models/convolution-models.ts";
import { tinyTransformerFile } from "../../../harness/models/transformer-models.ts";
import { readModelFile, writeModelFile } from "../../artifact/model-file.ts";
import { splitFile } from "../../artifact/parts.ts";
import { loadClassifier, openClassifier } from "../../classifier/classifier.ts";
import { takeTrie } from "../../text/piece-trie.ts";
import { filterOf, signer } from "../convolution/corrections.ts";
import { Encodings } from "../network/encodings.ts";
import { fastReaderOf } from "./file.ts";

await startWasmOnNode();

const load = async (file) => loadClassifier(await writeModelFile(file));
const fastFile = tinyConvolutionFile();
const fast = openClassifier(fastFile);
const model = await load(tinyTransformerFile(fastFile));
const LONG = `${"The book is good. It is not bad at all! ".repeat(12)}The end.`;

describe("a model with two readers", () => {
  it("answers at effort fast as its fast reader does, and gives that reader back", async () => {
    const options = { effort: "fast", explain: true };
    expect(model.classify(LONG, options)).toEqual(fast.classify(LONG, options));
    const stored = readModelFile(await writeModelFile(tinyTransformerFile(fastFile)));
    expect(await writeModelFile(fastReaderOf(stored))).toEqual(await writeModelFile(fastFile));
  });

  it("keeps each body in parts of its own", async () => {
    const { bodies, tensors } = splitFile(await writeModelFile(tinyTransformerFile()));
    expect(bodies.map(({ family }) => family)).toEqual(["convolution", "transformer"]);
    expect(Object.keys(tensors).filter((name) => name.startsWith("deep."))).toHaveLength(3);
  });

  it("reads deeply unless the fast reader is sure, and says which it did", async () => {
    const confidence = Math.max(...Object.values(fast.classify("good").scores));
    const efforts = async (sure) => {
      const own = await load(tinyTransformerFile(fastFile, { sure }));
      const reading = own.read({ text: "good" });
      return ["fast", "auto", "full"].map((effort) => [
        own.score(reading, { effort }).effort,
        own.deepNeed(reading, effort).pieces,
      ]);
    };
    expect(await efforts(confidence - 0.01)).toEqual([
      ["fast", 0],
      ["fast", 0],
      ["full", 4],
    ]);
    expect(await efforts(confidence + 0.01)).toEqual([
      ["fast", 0],
      ["full", 4],
      ["full", 4],
    ]);
    expect(fast.classify("good", { effort: "full" }).effort).toBe("fast");
    expect(() => model.classify("good", { effort: "most" })).toThrow("effort must be one of fast, auto, full");
  });

  it("runs a body once for a text that several models read", async () => {
    const other = await load(tinyTransformerFile(fastFile, { seed: 2 }));
    const encodings = new Encodings();
    const answers = [model, other].map((own) => own.score(own.read({ text: LONG }), { encodings, explain: true }));
    expect(encodings.pieces).toBe(model.deepNeed(model.read({ text: LONG })).pieces);
    expect(answers).toEqual([model, other].map((own) => own.classify(LONG, { explain: true })));
    expect(answers[0].scores).not.toEqual(answers[1].scores);
  });

  it("applies a correction at each effort, by that effort's own shifts", () => {
    const reading = fast.read({ text: "not good" });
    const sketch = (data) => ({ dtype: "U8", shape: [1, 64], data });
    const shifts = (...data) => ({ dtype: "F32", shape: [1, 2], data: Float32Array.from(data) });
    const file = tinyTransformerFile(fastFile);
    Object.assign(file.tensors, {
      "corrections.signatures": sketch(signer(takeTrie(file.tensors))(reading)),
      "corrections.filters": sketch(filterOf([{ ids: reading.tokens.keys }])),
      "corrections.shifts": shifts(50, 0),
    });
    expect(() => openClassifier(file)).toThrow("shifts");
    file.tensors["deep.shifts"] = shifts(0, 50);
    const corrected = openClassifier(file);
    expect(["fast", "full"].map((effort) => corrected.classify("not good", { effort }).label)).toEqual([
      "negative",
      "positive",
    ]);
    expect(corrected.classify("bad 好看")).toEqual(model.classify("bad 好看"));
  });
});

describe("moderation", () => {
  const file = tinyTransformerFile(tinyScreeningFile());
  file.manifest.settings.deep.pooling.margin = 100;
  const moderator = openClassifier(file);
  const scoreOf = (text) => moderator.classify(text).scores.positive;
  const sentence = fc.stringMatching(/^(not |good |bad |goodness ){1,2}(bad|good)!$/);

  it("scores a text no lower than any of its sentences, nor than prose that its markup hides", () => {
    fc.assert(
      fc.property(sentence, sentence, (first, second) => {
        expect(scoreOf(`${first} ${second}`)).toBeGreaterThanOrEqual(Math.max(scoreOf(first), scoreOf(second)));
        expect(scoreOf(`${first} <!-- ${second} -->`)).toBeGreaterThanOrEqual(scoreOf(second));
      }),
    );
  });

  it("excuses a complaint by its handicap, but not the prose that its markup hides", () => {
    const own = structuredClone(file);
    own.manifest.settings.deep.pooling.complaint = 2;
    own.tensors["deep.complaint.kernel"] = { dtype: "F32", shape: [32, 1], data: new Float32Array(32) };
    own.tensors["deep.complaint.bias"] = { dtype: "F32", shape: [1], data: Float32Array.of(50) };
    const excusing = openClassifier(own);
    const leadOf = (model, text) =>
      (({ positive, negative }) => Math.log(positive / negative))(model.classify(text).scores);
    expect(leadOf(excusing, "not good! bad!")).toBeCloseTo(leadOf(moderator, "not good! bad!") - 2);
    expect(leadOf(excusing, "bad <!-- not good! -->")).toBeGreaterThanOrEqual(leadOf(moderator, "not good!") - 1e-6);
  });

  it("reads all of a text, and at most half of it again", () => {
    const text = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `${letter} is not good.`).join(" ");
    const [reading, encodings] = [moderator.read({ text }), new Encodings()];
    moderator.score(reading, { encodings });
    const { pieces } = moderator.deepNeed(reading);
    expect(encodings.pieces).toBeGreaterThan(pieces);
    expect(encodings.pieces).toBeLessThanOrEqual(1.5 * pieces);
  });

  it("reads no more than maxPieces, and with none answers as the fast reader", () => {
    const reading = moderator.read({ text: [..."abcdefghij"].map((letter) => `${letter} ${LONG}`).join("") });
    const encodings = new Encodings();
    expect(moderator.score(reading, { encodings, maxPieces: 70 }).effort).toBe("full");
    expect(encodings.pieces).toBeLessThanOrEqual(70);
    expect(moderator.score(reading, { maxPieces: 0 })).toEqual(moderator.score(reading, { effort: "fast" }));
  });
});
