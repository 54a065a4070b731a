import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { decodeFeedback, feedbackKey, readFeedback, writeFeedback } from "./feedback.ts";

test.each([1, 2])("format %i is read and written as it always was", async (number) => {
  const goldenBytes = readFileSync(new URL(`golden/feedback-${number}.json`, import.meta.url));
  const golden = JSON.parse(goldenBytes.toString());
  expect(decodeFeedback(goldenBytes, "golden")).toEqual(golden);
  const store = memoryStore();
  const { format, at, ...decision } = golden;
  vi.setSystemTime(at);
  await writeFeedback(store, "sentiment", "abc", decision).finally(vi.useRealTimers);
  const key = "feedback/sentiment/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad.json";
  expect(Buffer.from(store.objects.get(key).bytes).toString()).toBe(`${JSON.stringify(golden)}\n`);
});

test("a later decision replaces an earlier one", async () => {
  const store = memoryStore();
  for (const label of ["ok", "toxic"]) await writeFeedback(store, "toxicity", "../评论 7", { text: "Hm", label });
  expect(store.objects.size).toBe(1);
  expect(await readFeedback(store, await feedbackKey("toxicity", "../评论 7"))).toMatchObject({ label: "toxic" });
});

test("a damaged record is named without its text", () => {
  expect(() => decodeFeedback(Buffer.from('{"text": private'), "a.json")).toThrow(/^a\.json: not JSON$/);
  expect(() => decodeFeedback(Buffer.from('{"format": 3}'), "a.json")).toThrow("upgrade");
});
