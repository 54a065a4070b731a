import { type ModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import { quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { runLister } from "@sentiglot/shared/text/letter-runs";
import { storePieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { SUBWORDS } from "@sentiglot/shared/text/tokenizers";

const PIECES = " | not| good| bad| go|od|ness|s|好|不|不好|看|.|!|😡".split("|");

/** A convolution model with random weights, which knows the few pieces above. */
export function tinyConvolutionFile({ seed = 1, size = 8, units = 12, layers = 3 } = {}): ModelFile {
  const random = seededRandom(seed);
  const tensors: StoredTensors = storePieces(PIECES.map((text, i) => ({ text, cost: 50 + i })));
  const floats = (name: string, ...shape: number[]) => {
    tensors[name] = { dtype: "F32", shape, data: randomFloats(random, shape[0] * (shape[1] ?? 1), 0.5) };
  };
  const matrix = (name: string, rows: number, columns: number) => {
    const values = randomFloats(random, rows * columns, 2 / Math.sqrt(columns));
    Object.assign(tensors, storeInt8(name, quantise(values, rows, columns)));
  };
  matrix("table", PIECES.length + 1, size);
  for (let depth = 0; depth < layers; depth++) {
    matrix(`layer${depth}.kernel`, units, 3 * (depth ? units : size));
    floats(`layer${depth}.bias`, units);
  }
  floats("topic.query", size, 1);
  floats("context.query", units, 1);
  floats("head.kernel", size + units, 2);
  floats("head.bias", 2);
  tensors["lexicon.pieces"] = { dtype: "I32", shape: [3], data: Int32Array.of(7, 12, 14) };
  matrix("lexicon.logits", 3, 2);
  return {
    tensors,
    manifest: {
      format: 1,
      family: "convolution",
      settings: { size, units, layers, topicShare: 0.25 },
      labels: ["negative", "positive"],
      languages: ["en", "zh"],
      tokenizer: SUBWORDS,
      calibration: { temperatures: { main: 1.5 }, minCoverage: 0.5 },
      scores: {},
      provenance: { recipe: {}, seed, data: [], curves: [] },
    },
  };
}

/** The same with all that a moderation model adds: windows, disguised spellings and a lexicon of letters. */
export function tinyModerationFile(): ModelFile {
  const { manifest, tensors } = tinyConvolutionFile();
  const keys = Int32Array.from(runLister(takeTrie(tensors))(PIECES.map((_, i) => i + 1)));
  const logits = quantise(randomFloats(seededRandom(2), 2 * keys.length, 1), keys.length, 2);
  return {
    tensors: {
      ...tensors,
      "letters.keys": { dtype: "I32", shape: [keys.length], data: keys },
      ...storeInt8("letters.logits", logits),
    },
    manifest: {
      ...manifest,
      settings: { ...manifest.settings, window: { pieces: 32, background: 0, sentenceHandicap: 0.25 } },
      tokenizer: { kind: "subwords", version: 1, undisguise: true },
    },
  };
}

/** The same again, screening. */
export function tinyScreeningFile(): ModelFile {
  const file = tinyModerationFile();
  file.manifest.screening = {
    ...{ version: 1, cue: 0, strongCue: 0.1, link: 0.05, ceiling: 0.5 },
    ...{ sentence: [0, 0.1], clause: [0.02, 0.2], phrase: [0.04, 0.3] },
  };
  return file;
}

export interface PartedOptions {
  /** Models with the same `body` share it, whatever the `seed` of their heads. */
  body?: number;
  seed?: number;
  /** Bytes that make the body larger. */
  padding?: number;
  size?: number;
  units?: number;
}

/** A model of format 2, with lexicons in its head. */
export function tinyPartedFile({ body = 1, seed = 1, padding = 0, ...sizes }: PartedOptions = {}): ModelFile {
  const { manifest, tensors } = tinyConvolutionFile({ seed: body, ...sizes });
  const own = Object.entries(tinyConvolutionFile({ seed, ...sizes }).tensors).filter(([name]) =>
    /^(head|lexicon)/.test(name),
  );
  return {
    manifest: { ...manifest, format: 2, objective: "independent" },
    tensors: {
      ...tensors,
      ...Object.fromEntries(own),
      "transfer.drift": { dtype: "U8", shape: [padding], data: new Uint8Array(padding) },
    },
  };
}

/** Its whole file, with the body in two parts as a large one would be. */
export function tinyPartedModel(options?: PartedOptions): Promise<Uint8Array<ArrayBuffer>> {
  return writeModelFile(tinyPartedFile(options), 4096);
}
