// Training and `doctor` on each backend, as a user meets them. trainer/backends/ tests the ops.
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { SILENT } from "@sentiglot/trainer/host/progress";
import { trainModel } from "@sentiglot/trainer/pipeline/train";
import { describe, expect, onTestFinished, test } from "vitest";
import { MISSING } from "../harness/host/backends.ts";
import { run, SENTIGLOT } from "../harness/host/command.ts";
import { jsonLines, scratchFile, scratchFolder } from "../harness/host/files.ts";
import { tinyTransformerFile } from "../harness/models/transformer-models.ts";
import { letterRows } from "../harness/rows/letters.ts";
import { NIGHTLY_MODELS, nightlyRows, writeNightlyTask } from "../harness/rows/nightly-task.ts";
import { reviewPairs, reviews } from "../harness/rows/reviews.ts";
import { backendsTrial } from "../harness/trials/backends.ts";

const sentiglot = (line, options?) => run([...SENTIGLOT, ...line.split(" ")], options);

const AUTOENCODER = 'family = "autoencoder"\nlayers = [12, 8, 8]\nbatch = 64\nepochs = 2';
const FAMILIES = {
  "attention, with two towers": 'family = "attention"\nsize = 6\nepochs = 2\nbatch = 64\nrate = 0.02',
  "attention, by Adadelta":
    'family = "attention"\ntowers = ["mul"]\nsize = 6\nepochs = 2\nbatch = 64\noptimiser = "adadelta"',
  "autoencoder, sampled and tuned": `${AUTOENCODER}\nsampledWords = 5\ncontrastive = 1\ncrossReconstruction = 1\ntuning = { epochs = 1, batch = 128, pairs = 8 }`,
  "autoencoder, by L-BFGS": `${AUTOENCODER}\noptimiser = "lbfgs"\niterations = 2\nweightDecay = 0.001`,
  convolution: 'family = "convolution"\nupdates = 10\nbatch = 8\npairs = 4\ncodeSwitching = 0',
  ngram: NIGHTLY_MODELS.ngram,
};

function logged() {
  const notes = [];
  return { notes, progress: { ...SILENT, note: (note) => notes.push(note) } };
}

async function trainFamily(family, backend) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "pairs.jsonl"), jsonLines(reviewPairs(64, 1)));
  const recipe = join(folder, "recipe.toml");
  writeFileSync(recipe, `[data]\ntrain = "pairs.jsonl"\nparallel = "pairs.jsonl"\n[model]\n${FAMILIES[family]}`);
  const { notes, progress } = logged();
  const { bytes, manifest } = await trainModel(recipe, { backend, progress });
  const model = await loadClassifier(bytes);
  onTestFinished(model.dispose);
  const scores = reviews("zh", 4, 2).map((row) => model.classify(row).scores.positive);
  return { notes, scores, losses: manifest.provenance.curves.map(({ loss }) => loss) };
}

const onWasm = {};

describe.each(["native", "webgpu"])("%s", (backend) => {
  const available = test.skipIf(MISSING[backend]);
  const unused = (what) => `${what} is solved on the CPU, and makes no use of the ${backend} backend.`;

  available.each(Object.keys(FAMILIES))("trains as wasm does: %s", async (family) => {
    onWasm[family] ??= await trainFamily(family, "wasm");
    const { notes, losses, scores } = await trainFamily(family, backend);
    expect(losses.length).toBeGreaterThan(1);
    expect(losses).toEqual(onWasm[family].losses.map((loss) => expect.closeTo(loss, 2)));
    expect(scores).toEqual(onWasm[family].scores.map((score) => expect.closeTo(score, 1)));
    expect(notes[0]).toMatch(new RegExp(`^Training on the ${backend} backend: \\w.+\\.$`));
    expect(notes.includes(unused("The ngram family"))).toBe(family === "ngram");
  });

  available("says that a fast reader does not use it", async () => {
    const { notes, progress } = logged();
    const files = [scratchFile("rows.jsonl", jsonLines(reviews("en", 40, 1)))];
    await trainModel({ files }, { backend, progress, effort: "fast" });
    expect(notes).toContain(unused("A head"));
  });

  available("reads rows deeply, and tunes the body, as wasm does", async () => {
    const body = scratchFile("body.safetensors", await writeModelFile(tinyTransformerFile()));
    const set = ["data.folds=0", `model.deep.body="${body}"`, "model.deep.tune={layers=1,epochs=3,rate=0.001}"];
    const letters = { first: "abc", second: "klm" };
    const rows = letterRows(letters, 15, 1).map((row, line) => ({ ...row, line }));
    const expected = await trainModel({ files: ["rows"] }, { rows, set, backend: "wasm" });
    const found = await trainModel({ files: ["rows"] }, { rows, set, backend });
    const lossesOf = ({ manifest }) => manifest.provenance.curves.map(({ loss }) => loss);
    expect(lossesOf(found)).toEqual(lossesOf(expected).map((loss) => expect.closeTo(loss, 2)));
    const [own, other] = [await loadClassifier(expected.bytes), await loadClassifier(found.bytes)];
    for (const { text } of letterRows(letters, 5, 2))
      expect(other.classify(text).scores.first).toBeCloseTo(own.classify(text).scores.first, 1);
  });
});

test.skipIf(MISSING.native || MISSING.webgpu)(
  "one edge serves models from every backend, as accurate as wasm's",
  async () => {
    const lines = await backendsTrial(scratchFolder(), nightlyRows(120), { size: 6, epochs: 3 });
    expect(lines.slice(1).map((line) => line.split(":")[0])).toEqual(["wasm", "native", "webgpu"]);
  },
);

describe("the train verb", () => {
  async function train(backend, env?) {
    const cwd = scratchFolder();
    writeNightlyTask(cwd, nightlyRows(20), NIGHTLY_MODELS.attention);
    const { code, stderr } = await sentiglot(`train recipe.toml --backend ${backend} --out model`, { cwd, env });
    return { code, stderr, written: existsSync(join(cwd, "model")) };
  }
  const outcome = (code, said) => ({ code, stderr: expect.stringMatching(said), written: code === 0 });

  test.skipIf(MISSING.native)("names the backend and the device in its log", async () => {
    expect(await train("native")).toEqual(outcome(0, /^Training on the native backend: CPU \(.+\), TensorFlow 2\.\d/));
  });

  test.skipIf(MISSING.native)("refuses cuda with no GPU, where TensorFlow would use the CPU in silence", async () => {
    expect(await train("cuda", { CUDA_VISIBLE_DEVICES: "-1" })).toEqual(outcome(2, /cuda backend found no usable GPU/));
  });

  test.skipIf(MISSING.webgpu || process.platform !== "linux")("refuses webgpu with no driver", async () => {
    const env = { VK_DRIVER_FILES: join(scratchFolder(), "absent.json") };
    expect(await train("webgpu", env)).toEqual(outcome(2, /webgpu backend found no GPU/));
  });
});

describe("doctor", () => {
  test.skipIf(MISSING.native)("checks a backend and a store, and times the backend beside wasm", async () => {
    const store = scratchFolder();
    const { code, stdout } = await sentiglot(`doctor --backend native --store ${store} --benchmark --json`);
    const { backend, checks, stores, speeds } = JSON.parse(stdout);
    expect([code, backend, stores]).toEqual([0, "native", [{ store, passed: true }]]);
    expect(checks).toContainEqual({ name: "lstm", difference: expect.closeTo(0, 4), passed: true });
    expect(speeds.map((speed) => [speed.backend, speed.documentsPerSecond > 0])).toEqual([
      ["native", true],
      ["wasm", true],
    ]);
  });

  test("reports a store that fails, after the backend's checks, with exit code 1", async () => {
    const store = dirname(scratchFile("probes", "a file, where the check needs a folder"));
    const { code, stdout } = await sentiglot(`doctor --backend wasm --store ${store} --json`);
    const { checks, stores } = JSON.parse(stdout);
    expect(new Set(checks.map(({ passed }) => passed))).toEqual(new Set([true]));
    expect(stores).toMatchObject([{ store, passed: false }]);
    expect(code).toBe(1);
  });
});
