import { formatFor } from "@sentiglot/shared/artifact/manifest";
import { type ModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import type { AttentionSettings } from "@sentiglot/shared/families/attention/network";
import { NO_BIGRAM, tokenRows } from "@sentiglot/shared/families/network/token-rows";
import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";
import { quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { loadTokenizer, WORDS } from "@sentiglot/shared/text/tokenizers";

const KNOWN: Record<string, string> = {
  en: "a the this is was it i not very good bad great awful terrible love hate like food service book film nice slow . , ! 😡",
  zh: "这本书很好看。不好，我喜欢讨厌服务太差了！",
};

export interface TinyModelOptions extends Partial<AttentionSettings> {
  /** Another seed gives other weights, and so another version. */
  seed?: number;
  labels?: string[];
  objective?: ObjectiveName;
  thresholds?: number[];
  /** For each tower, a text whose words it knows. */
  known?: Record<string, string>;
  /** Rows that no text uses, to make the file larger: each adds `size` + 8 bytes a tower. */
  spareRows?: number;
}

/** An attention model with random weights, which knows the few words above. */
export function tinyModelFile(options: TinyModelOptions = {}): ModelFile {
  const {
    seed = 1,
    labels = ["negative", "positive"],
    spareRows = 0,
    known: texts = KNOWN,
    objective,
    thresholds,
    ...rest
  } = options;
  const settings: AttentionSettings = {
    towers: ["en", "zh"],
    size: 6,
    units: 5,
    attention: "both",
    bigrams: "characters",
    ...rest,
  };
  const { size, units } = settings;
  const random = seededRandom(seed);
  const tensors: StoredTensors = {};
  const floats = (name: string, ...shape: number[]) => {
    tensors[name] = { dtype: "F32", shape, data: randomFloats(random, shape[0] * (shape[1] ?? 1), 1) };
  };
  const matrix = (name: string, rows: number, columns: number) =>
    Object.assign(
      tensors,
      storeInt8(name, quantise(randomFloats(random, rows * columns, 2 / Math.sqrt(columns)), rows, columns)),
    );

  for (const lang of settings.towers) {
    const known = new Set(tokenRows(loadTokenizer(WORDS, {})(texts[lang] ?? texts.en), settings.bigrams, (key) => key));
    known.delete(NO_BIGRAM);
    const keys = Int32Array.from([...known, ...Array(spareRows).keys()]);
    tensors[`${lang}.keys`] = { dtype: "I32", shape: [keys.length], data: keys };
    matrix(`${lang}.table`, keys.length + 1, size);
    tensors[`${lang}.table.scale`].data[0] = 0;
    for (const direction of ["forward", "backward"]) {
      matrix(`${lang}.${direction}.input`, 4 * units, size);
      matrix(`${lang}.${direction}.recurrent`, 4 * units, units);
      floats(`${lang}.${direction}.bias`, 4 * units);
    }
    for (const [level, inputs] of [
      ["word", size + 2 * units],
      ["sentence", 2 * units],
    ] as const) {
      matrix(`${lang}.${level}.kernel`, units, inputs);
      floats(`${lang}.${level}.bias`, units);
      floats(`${lang}.${level}.output`, units, 1);
    }
    floats(`${lang}.head.kernel`, 2 * units, labels.length);
    floats(`${lang}.head.bias`, labels.length);
  }
  floats("joint.kernel", 4 * units, labels.length);
  floats("joint.bias", labels.length);

  return {
    tensors,
    manifest: {
      format: formatFor(objective ?? "exclusive"),
      family: "attention",
      settings,
      labels,
      objective,
      languages: settings.towers,
      tokenizer: WORDS,
      calibration: { temperatures: {}, thresholds, minCoverage: 0.5 },
      scores: {},
      provenance: { recipe: {}, seed, data: [], curves: [] },
    },
  };
}

/** The bytes of `tinyModelFile`. */
export function tinyModel(options: TinyModelOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  return writeModelFile(tinyModelFile(options));
}
