import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { expect, test } from "vitest";
import { jsonLines, scratchFile } from "../harness/host/files.ts";
import { tinyConvolutionFile } from "../harness/models/convolution-models.ts";
import { evaluate, load } from "./index.ts";

const { manifest, tensors } = tinyConvolutionFile();
const model = await load(
  await writeModelFile({ tensors, manifest: { ...manifest, format: 2, objective: "independent", labels: ["a", "b"] } }),
);
const rowsOf = (all) => all.map((labels, i) => ({ text: ["good", "bad", "not good"][i], labels }));

test.each([
  [
    [["a", " B", "a"], [], undefined],
    [2, 2],
  ],
  [
    [{ a: 0.7, b: null }, { a: false, b: 1 }, {}],
    [2, 1],
  ],
])("rows with %j mean what they do in a file", async (labels, known) => {
  const { byLabel } = await evaluate(model, rowsOf(labels));
  expect(Object.values(byLabel)).toMatchObject(known.map((known) => ({ known, rows: 1 })));
  expect((await evaluate(model, scratchFile("a.jsonl", jsonLines(rowsOf(labels))))).byLabel).toEqual(byLabel);
});

test.each([
  [rowsOf([["a"], { a: 1 }]), {}, "line 2: has a map, while line 1 has a list"],
  [rowsOf([{ a: 2 }]), {}, "row 1: labels"],
  [rowsOf(["a;b"]), {}, "row 1: labels: expected a list"],
  [rowsOf([["a"]]), { labelSeparator: ";" }, "`labelSeparator` is for files"],
  ["rows.csv", { labelColumns: "a,b" }, "labelColumns: "],
])("%j with %j is refused", async (data, options, message) => {
  await expect(evaluate(model, data, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});
