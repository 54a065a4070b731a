// `train` without a recipe, as the examples run it.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, it } from "vitest";
import { SENTIGLOT, start } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";

const REVIEWS = packageFile("examples/reviews.csv");
const sentiglot = (...args) => start([...SENTIGLOT, ...args]).finished;

it("continues from the bundled model on mapped stars, and keeps the label that the rows lack", async () => {
  const out = join(scratchFolder(), "my model.safetensors");
  const map = ["--label-column", "stars", "--map", "1=negative,2=negative,4=positive,5=positive"];
  const flags = ["--from", "sentiment", "--set", "data.folds=0", "--effort", "fast", "--json"];
  const { code, stdout } = await sentiglot("train", REVIEWS, ...map, ...flags, "--out", out);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    file: out,
    labelled: { negative: 64, neutral: 0, positive: 64 },
    skipped: [expect.stringContaining("32 rows")],
  });

  const texts = ["Ein wunderbarer Abend", "La reunión es en la sala dos", "Ужасный фильм"];
  const predicted = await sentiglot("predict", "--model", out, "--json", ...texts);
  const replies = predicted.stdout.trim().split("\n");
  expect(replies.map((line) => JSON.parse(line).label)).toEqual(["positive", "neutral", "negative"]);
});

it("prints the default recipe, which gives the same model when it is run", async () => {
  const folder = scratchFolder();
  const flags = [
    "--label-column",
    "stars",
    "--map",
    "1=bad,2=bad,4=good,5=good",
    "--set",
    "data.folds=2",
    "--set",
    "model.strengths=[2]",
    "--effort",
    "fast",
  ];
  const recipe = join(folder, "recipe.toml");
  writeFileSync(recipe, (await sentiglot("train", REVIEWS, ...flags, "--print-recipe")).stdout);
  const train = async (...args) =>
    JSON.parse((await sentiglot("train", ...args, "--json", "--out", join(folder, "m.safetensors"))).stdout);
  const [direct, printed] = [await train(REVIEWS, ...flags), await train(recipe)];
  expect(direct.labelled).toEqual({ bad: 64, good: 64 });
  expect(printed.heldOut).toEqual(direct.heldOut);
});

it.each([
  [[REVIEWS, "--data-dir", "."], /--data-dir is for a recipe/],
  [[REVIEWS, "recipe.toml"], /one recipe alone/],
  [["recipe.toml", "--from", "sentiment"], /--from goes with files of rows/],
  [[REVIEWS, "--effort", "deep"], /fast, auto, full/],
  [[packageFile("trainer/recipes/webis.toml"), "--effort", "auto"], /family has none/],
  [[REVIEWS, "--from", REVIEWS], /reviews.csv: .*safetensors/],
])("refuses %j, and writes nothing", async (args, message) => {
  const out = join(scratchFolder(), "m.safetensors");
  expect(await sentiglot("train", ...args, "--out", out)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(out)).toBe(false);
});
