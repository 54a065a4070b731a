// Corrections to the bundled models: the corrected texts get their answers, like texts follow, and the rest stays.
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { EFFORTS } from "@sentiglot/shared/classifier/effort";
import { expect, onTestFinished, test } from "vitest";
import { readRows } from "../../data/read.ts";
import { readBundled } from "../../host/model-files.ts";
import { packageFile } from "../../host/package-files.ts";
import { trainModel } from "../../pipeline/train.ts";

async function open(bytes) {
  const model = await loadClassifier(bytes);
  onTestFinished(model.dispose);
  return model;
}

async function corrected(from, rows) {
  const { bytes } = await trainModel({ files: ["rows"], from }, { rows: rows.map((row, line) => ({ ...row, line })) });
  return { bytes, before: await open(from), after: await open(bytes) };
}

const REPORT = "Someone called me a moron in DMs, how do I report it?";

test("one approved text clears its rewordings, and no insult that shares its words or rides on it", async () => {
  const { before, after } = await corrected(await readBundled("toxicity"), [{ text: REPORT, label: "ok" }]);
  for (const text of [REPORT, "someone called me a moron in my DMs, how can I report it"]) {
    expect(before.classify(text, { effort: "fast" }).label).toBe("toxic");
    for (const effort of EFFORTS) expect(after.classify(text, { effort }).label).toBe("ok");
  }
  for (const text of ["You are a moron.", "Report me then, moron.", "How do I report a bug?"]) {
    expect(after.classify(text).scores).toEqual(before.classify(text).scores);
  }
  expect(after.classify(`${REPORT} You are a worthless idiot.`).label).toBe("toxic");
});

test("a correction does not reach the text's negation", async () => {
  const texts = {
    "The parcel arrived on Tuesday as promised": "The parcel never arrived on Tuesday as promised",
    "The battery lasts two days": "The battery doesn’t last two days",
    "Das Paket kam am Dienstag wie versprochen": "Das Paket kam nicht am Dienstag wie versprochen",
    这个手机的电池可以用两天: "这个手机的电池不可以用两天",
  };
  const rows = Object.keys(texts).map((text) => ({ text, label: "positive" }));
  const { before, after } = await corrected(await readBundled("sentiment"), rows);
  for (const [text, negated] of Object.entries(texts)) {
    expect(after.classify(`${text}!`).label).toBe("positive");
    expect(after.classify(negated).scores).toEqual(before.classify(negated).scores);
  }
});

test("a correction of a link or of hidden words reaches no text without them", async () => {
  const rows = ["https://bad.example/home-addresses", "Thanks <!-- we know your street -->"];
  const { before, after } = await corrected(
    await readBundled("toxicity"),
    rows.map((text) => ({ text, label: "toxic" })),
  );
  expect(rows.map((text) => after.classify(`${text} !`).label)).toEqual(["toxic", "toxic"]);
  for (const text of ["https://example.org/wiki/Cat", "Thanks", "Thanks <!-- more -->"]) {
    expect(after.classify(text).scores).toEqual(before.classify(text).scores);
  }
});

test("an insult does not ride on a long approved text", async () => {
  let text = REPORT;
  for await (const row of readRows(packageFile("examples/reviews.csv"))) if (text.length < 2500) text += ` ${row.text}`;
  const { after } = await corrected(await readBundled("toxicity"), [{ text, label: "ok" }]);
  expect(after.classify(text).label).toBe("ok");
  for (const insult of ["You are a moron.", "You are so dumb.", "What an idiot you are."]) {
    expect(after.classify(`${insult} ${text}`).label).toBe("toxic");
  }
});

test("a later correction replaces an earlier one of the same text, and keeps the others", async () => {
  const [solo, parcel] = ["That solo was absolutely filthy.", "The parcel came on Tuesday in a brown box."];
  const first = await corrected(
    await readBundled("sentiment"),
    [solo, parcel].map((text) => ({ text, label: "positive" })),
  );
  const { after } = await corrected(first.bytes, [{ text: parcel, label: "negative" }]);
  expect([solo, parcel].map((text) => after.classify(text).label)).toEqual(["positive", "negative"]);
});

test("of two like texts with different labels, each keeps its own", async () => {
  const rows = [
    { text: "The waiter brought the soup and the bread at eight, it was lovely", label: "positive" },
    { text: "The waiter brought the soup and the bread at eight, it was tepid", label: "neutral" },
  ];
  const { after } = await corrected(await readBundled("sentiment"), rows);
  expect(rows.map(({ text }) => after.classify(text).label)).toEqual(["positive", "neutral"]);
});
