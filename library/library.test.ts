import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { expect, it } from "vitest";
import { succeed, TSX } from "../harness/host/command.ts";
import { jsonLines, scratchFile } from "../harness/host/files.ts";
import { tinyModel } from "../harness/models/models.ts";
import { tinyTransformerFile } from "../harness/models/transformer-models.ts";
import { reviews } from "../harness/rows/reviews.ts";
import { evaluate, InputError, load, train, trainRecipe } from "./index.ts";

it("loads the bundled model, a file or bytes, and classifies a string or a request", async () => {
  expect((await load()).classify("An excellent kettle, thank you").label).toBe("positive");
  const bytes = await tinyModel();
  const [fromBytes, fromFile] = [await load(bytes), await load(scratchFile("m.safetensors", bytes))];
  expect(fromBytes.classify("good")).toEqual(fromFile.classify({ text: "good" }));
});

it("trains on rows in memory, and evaluates on them as on a file", async () => {
  const model = await load((await train(reviews("en", 40, 1), { effort: "fast" })).bytes);
  const rows = reviews("zh", 40, 2);
  const { overall } = await evaluate(model, rows);
  expect(overall.accuracy.value).toBeGreaterThan(0.7);
  expect((await evaluate(model, scratchFile("rows.jsonl", jsonLines(rows)))).overall).toEqual(overall);
});

it("classifies and evaluates at the effort that is asked for, and says which each text got", async () => {
  const model = await load(await writeModelFile(tinyTransformerFile()));
  const rows = [{ text: "not good", label: "negative" }];
  const [fast, auto] = [await evaluate(model, rows, { effort: "fast" }), await evaluate(model, rows)];
  expect([fast.effort, auto.effort]).toEqual([
    { asked: "fast", fast: 1, full: 0 },
    { asked: "auto", fast: 0, full: 1 },
  ]);
  expect(fast.overall.logLoss).toBeCloseTo(-Math.log(model.classify("not good", { effort: "fast" }).scores.negative));
  expect(auto.overall.logLoss).not.toBeCloseTo(fast.overall.logLoss);
});

it("runs a recipe", async () => {
  const file = scratchFile("rows.jsonl", jsonLines(reviews("en", 40, 1)));
  const recipe = scratchFile(
    "recipe.toml",
    `data.train = ${JSON.stringify(file)}\nmodel = { family = "ngram", bits = 10 }`,
  );
  expect((await load((await trainRecipe(recipe)).bytes)).classify("superb and lovely").label).toBe("positive");
});

it.each([
  [
    "row 2: text: is empty",
    [
      { text: "fine", label: "a" },
      { text: " ", label: "b" },
    ],
  ],
  ["no files and no rows", []],
  ["missing.csv", "missing.csv"],
])("refuses bad data: %s", async (message, data) => {
  const error = await evaluate(await load(await tinyModel()), data).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

it.each([
  ["classify takes one text", (model) => model.classify(["good", "bad"])],
  ["classify takes one text", (model) => model.classify({ text: 5 })],
  ["classify takes one text", (model) => model.classify(null)],
  ["a name, a path, or a file's bytes", () => load({ model: "sentiment" })],
  ["a name, a path, or a file's bytes", () => load(new ArrayBuffer(8))],
  ["a name, a path, or a file's bytes", (model) => train("rows.csv", { from: model })],
  ["the data must be a path", () => train({ data: "rows.csv" })],
  ["takes a classifier first", () => evaluate("sentiment", "rows.csv")],
  ["effort must be one of", (model) => evaluate(model, [{ text: "good", label: "positive" }], { effort: "deep" })],
  ["map: expected an object", (model) => evaluate(model, "rows.csv", { map: "1=negative" })],
])("refuses an argument of the wrong kind: %s", async (message, call) => {
  const refused = load(await tinyModel()).then(call);
  await expect(refused).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(message) });
});

it("leaves a program's own handling of stray errors alone", async () => {
  const program = `
    import { load } from ${JSON.stringify(new URL("./index.ts", import.meta.url))};
    await load();
    for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, (error) => console.log(error.message));
    Promise.reject(new Error("rejected"));
    setTimeout(() => { throw new Error("thrown"); });`;
  expect(await succeed([...TSX, "--input-type=module", "--eval", program])).toBe("rejected\nthrown\n");
});
