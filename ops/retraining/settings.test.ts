import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFile } from "../../harness/host/files.ts";
import { resolveFile } from "./remote-files.ts";
import { readSettings } from "./settings.ts";

test("flags win over the table, whose paths are relative to the recipe", async () => {
  const table =
    'data = ["a.csv", "s3://b/c.csv"]\r\ngate = "gate.csv"\r\nfrom = "m.safetensors"\r\nfloor = 0.6\r\nkeep = 2';
  const recipe = scratchFile("nightly.toml", `\ufeffseed = 4\r\n[retrain]\r\n${table}`);
  const beside = (file) => join(dirname(recipe), file);
  expect(await readSettings([recipe], { keep: 9, promoteAfter: "1.5h", set: ["retrain.canary=5"] })).toMatchObject({
    data: [beside("a.csv"), "s3://b/c.csv"],
    gate: beside("gate.csv"),
    from: beside("m.safetensors"),
    seed: 4,
    floor: 0.6,
    keep: 9,
    canary: 5,
    promoteAfter: 5_400_000,
    feedbackShare: 0.3,
  });
});

test.each([
  ["[retrain]\nfloor = 70", {}, "retrain.floor: a share is between 0 and 1"],
  ["[retrain]\npromoteAfter = 12", {}, "retrain.promoteAfter: write a time with its unit"],
  ["[retrain]\npromote_after = '12h'", {}, "promote_after"],
  ["[retrian]\nfloor = 0.7", {}, "retrian"],
  ["[data]\ntrain = 'a.csv'\n[retrain]\ndata = 'b.csv'", {}, "neither retrain.data nor --from"],
  ["[retrain]\ncanary = 0.1", {}, 'retrain.canary: 0.1 is ambiguous: write "0.1%" or "10%"'],
  ["", { canary: "0.07" }, '--canary: 0.07 is ambiguous: write "0.07%" or "7%"'],
  ["", { canary: "101%" }, "--canary: a percent is above 0"],
  ["", { promoteAfter: "12" }, "--promote-after: write a time"],
  ["", { feedbackShare: 1 }, "--feedback-share: a share"],
  ["", { keep: Number.NaN }, "--keep: give a whole number"],
])("%j with %j is refused", async (toml, flags, message) => {
  await expect(readSettings([scratchFile("nightly.toml", toml)], flags)).rejects.toThrow(message);
});

test.each([
  ['canary = "0.5%"', {}, 0.5],
  ["canary = 1", {}, 1],
  ["canary = 1", { canary: "0.1%" }, 0.1],
])("%j with %j is a canary of %d percent", async (line, flags, canary) => {
  expect(await readSettings([scratchFile("nightly.toml", `[retrain]\n${line}`)], flags)).toMatchObject({ canary });
});

test("a folder in a bucket keeps its parameters", () => {
  expect(resolveFile("s3://b/data/?region=auto", "../x/a b.csv")).toBe("s3://b/x/a b.csv?region=auto");
});
