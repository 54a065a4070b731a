import { feedbackKey, writeFeedback } from "@sentiglot/shared/store/feedback";
import { expect, test } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { chooseFeedback, readDecisions } from "./feedback.ts";
import { forget } from "./forget.ts";

const job = { labels: ["ok", "toxic"], reads: () => true };
const options = { share: 0.3, others: 700, isInGate: (text) => text === "gated" };

async function decide(store, id, minute, text, label = "ok") {
  const record = { format: 1, text, label, lang: "pt-BR", at: new Date(60_000 * minute).toISOString() };
  await store.put(await feedbackKey("a", id), Buffer.from(JSON.stringify(record)));
}

test("the latest decision about an id or a text counts, across regions, and every record is accounted for", async () => {
  const [eu, us] = [memoryStore(), memoryStore()];
  await decide(eu, "1", 1, "before an edit");
  await decide(us, "1", 2, "after an edit");
  await decide(eu, "2", 4, "Get lost", "TOXIC");
  await decide(us, "3", 3, "get  lost");
  await decide(eu, "4", 1, "gated");
  await decide(eu, "5", 1, "hm", "spam");
  await eu.put("feedback/a/cut.json", Buffer.from('{"format": 1, "te'));
  await writeFeedback(eu, "a.b", "6", { text: "another model's", label: "ok" });
  expect(chooseFeedback(await readDecisions([eu, us], "a"), job, options)).toEqual({
    rows: [
      { text: "after an edit", label: "ok", lang: "pt" },
      { text: "Get lost", label: "toxic", lang: "pt" },
    ],
    counts: { used: 2, replaced: 2, inGate: 1, unknownLabel: 1, unreadable: 1, overCap: 0 },
  });
});

test("decisions that differ only in a link or in markup are of one text, unless the model reads those", async () => {
  const store = memoryStore();
  await decide(store, "1", 1, "Look <!-- we know your street -->", "toxic");
  await decide(store, "2", 2, "Look https://bad.example/a", "toxic");
  await decide(store, "3", 3, "Look https://example.org/b");
  await decide(store, "4", 4, "Look");
  const decisions = await readDecisions([store], "a");
  const used = [false, true].map((screens) => chooseFeedback(decisions, { ...job, screens }, options).counts.used);
  expect(used).toEqual([2, 4]);
});

async function decideSeveral(...decisions) {
  const store = memoryStore();
  for (const [minute, decision] of decisions.entries()) {
    const record = { format: decision.label ? 1 : 2, ...decision, at: new Date(60_000 * minute).toISOString() };
    await store.put(await feedbackKey("a", `${minute}`), Buffer.from(JSON.stringify(record)));
  }
  return readDecisions([store], "a");
}
const aspects = { labels: ["delivery", "price", "taste"], objective: "independent", reads: () => true };

test("lists and maps become rows in the model's spelling, for a model with independent labels only", async () => {
  const decisions = await decideSeveral(
    { text: "a", labels: ["Price", "delivery "] },
    { text: "b", labels: [] },
    { text: "c", labels: { TASTE: 0.25, price: 0 } },
    { text: "d", label: "Taste" },
    { text: "e", labels: ["price", "size"] },
  );
  const { rows, counts } = chooseFeedback(decisions, aspects, options);
  expect(rows).toEqual([
    { text: "a", labels: { delivery: 1, price: 1 }, othersAbsent: true },
    { text: "b", labels: {}, othersAbsent: true },
    { text: "c", labels: { price: 0, taste: 0.25 }, othersAbsent: false },
    { text: "d", label: "taste" },
  ]);
  expect(counts).toMatchObject({ used: 4, unknownLabel: 1 });
  expect(chooseFeedback(decisions, { ...aspects, objective: "exclusive" }, options)).toMatchObject({
    rows: [{ text: "d", label: "taste" }],
    counts: { used: 1, unknownLabel: 4 },
  });
});

test("a map replaces only what it knows of an older decision on its text, and a list replaces all", async () => {
  const decisions = await decideSeveral(
    { text: "a", labels: { price: 1, taste: 1 } },
    { text: "a", labels: { price: 1 } },
    { text: "a", labels: { price: 0 } },
    { text: "b", label: "price" },
    { text: "b", labels: { taste: 1 } },
    { text: "c", labels: { price: 1 } },
    { text: "c", labels: [] },
  );
  const { rows, counts } = chooseFeedback(decisions, aspects, options);
  expect(rows.map(({ labels }) => labels)).toEqual([{ price: 0, taste: 1 }, { delivery: 0, price: 1, taste: 1 }, {}]);
  expect(counts).toMatchObject({ used: 5, replaced: 2 });
});

test("a flood is cut to its share of all rows, keeping the newest", async () => {
  const store = memoryStore();
  for (const minute of Array(400).keys()) await decide(store, `${minute}`, minute, `text ${minute}`);
  const { rows, counts } = chooseFeedback(await readDecisions([store], "a"), job, options);
  expect(counts).toMatchObject({ used: 300, overCap: 100 });
  expect(Math.min(...rows.map(({ text }) => Number(text.slice(5))))).toBe(100);
});

test("a store that fails is not taken for an empty one", async () => {
  const store = memoryStore();
  await decide(store, "1", 1, "text");
  store.beforeGet = () => Promise.reject(new Error("down"));
  await expect(readDecisions([store], "a")).rejects.toThrow("down");
});

async function filled() {
  const store = memoryStore();
  for (const [name, id, subject] of [
    ["a", "1", "ann"],
    ["b", "1", "ann"],
    ["b", "2", "ann"],
    ["b", "3", "anna"],
    ["b", "4"],
  ]) {
    const right = name === "a" ? { label: "ok" } : { labels: ["price"] };
    await writeFeedback(store, name, id, { text: "text", ...right, subject });
  }
  return store;
}

test.each([
  [{ id: "1" }, 2, ["a", "b"]],
  [{ id: "1", name: "b" }, 1, ["b"]],
  [{ id: "9" }, 0, []],
  [{ subject: "ann" }, 3, ["a", "b"]],
])("forget %j erases %i", async (which, erased, names) => {
  const store = await filled();
  expect(await forget([store], which)).toEqual([{ store: "memory:", erased, queued: 0, names, unreadable: [] }]);
  expect(store.objects.size).toBe(5 - erased);
});

test.each([{}, { subject: "" }, { id: "1", subject: "ann" }])("forget %j is bad usage", async (which) => {
  await expect(forget([await filled()], which)).rejects.toMatchObject({ name: "InputError" });
});

test("forget refuses a name that has neither feedback nor a model", async () => {
  const stores = [memoryStore(), await filled()];
  await stores[1].release("quiet", new Uint8Array(1));
  await expect(forget(stores, { id: "1", name: "quite" })).rejects.toMatchObject({ name: "InputError" });
  for (const name of ["quiet", "toxicity"]) {
    expect(await forget(stores, { id: "1", name })).toMatchObject([{ erased: 0 }, { erased: 0 }]);
  }
});

test("forget names a record that it cannot read, and a store that is down, and erases the rest", async () => {
  const [eu, us] = [await filled(), await filled()];
  await us.put("feedback/a/cut.json", Buffer.from('{"subject": "ann", "te'));
  eu.beforeGet = () => Promise.reject(new Error("down"));
  await expect(forget([eu, us], { subject: "ann" })).rejects.toThrow("store 1 (memory:): down");
  expect(await forget([us], { subject: "ann" })).toMatchObject([{ erased: 0, unreadable: ["feedback/a/cut.json"] }]);
});
