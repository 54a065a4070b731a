// What `retrain` has left in users' buckets must stay readable.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { findSplit } from "../gate/gate-rows.ts";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint-file.ts";
import { readOrigins } from "./origins.ts";
import { formatRun } from "./report.ts";
import { readLastRun, runAlarm } from "./run-record.ts";

const golden = (file) => readFileSync(new URL(`golden/${file}`, import.meta.url));

async function holding(key, file) {
  const store = memoryStore();
  await store.put(key, golden(file));
  return store;
}

test("a checkpoint of format 1 is read and written as it always was", () => {
  const checkpoint = {
    position: {
      epoch: 2,
      finished: false,
      best: { epoch: 1, score: 0.75 },
      random: [1, -2, 3, 4],
      curves: [{ stage: "1. labels", epoch: 1, loss: 0.5 }],
    },
    snapshots: { kept: { "en.table": Float32Array.of(1, -0.5) }, optimiser: { "en.table/0": Float32Array.of(0.25) } },
  };
  expect(decodeCheckpoint(golden("checkpoint-1.safetensors"))).toEqual(checkpoint);
  expect(Buffer.from(encodeCheckpoint(checkpoint))).toEqual(golden("checkpoint-1.safetensors"));
});

test("no byte of a checkpoint can change unnoticed", () => {
  const bytes = golden("checkpoint-1.safetensors");
  for (const at of bytes.keys()) expect(() => decodeCheckpoint(bytes.with(at, bytes[at] ^ 1))).toThrow();
});

test("a run record of format 1 is read, reported and alarmed at", async () => {
  const record = await readLastRun(await holding("runs/a/latest.json", "run-1.json"), "a");
  expect(record).toEqual(JSON.parse(String(golden("run-1.json"))));
  expect(formatRun(record)).toContain(record.version);
  expect(runAlarm(record, Infinity)).toContain("the gate refused");
  expect(runAlarm({ ...record, status: "failed" }, Infinity)).toContain("failed");
  expect(runAlarm({ ...record, status: "unchanged" }, Infinity)).toBeUndefined();
  expect(runAlarm({ ...record, status: "released" }, 1000)).toContain("has ended since 2026-01-02");
  expect(runAlarm(undefined, Infinity)).toContain("no run");
});

test("a split and origins of format 1 are read", async () => {
  const { rows } = await findSplit([await holding("gates/a.json", "split-1.json")], "a", undefined);
  expect(rows).toEqual([{ sides: [{ text: "Gut", lang: "de" }], label: "positive" }]);
  expect(await readOrigins(await holding("runs/a/origins.json", "origins-1.json"), "a")).toEqual([
    { inputs: "00112233aabbccdd", version: "0123456789ab", generation: 0 },
  ]);
});

test("a split of format 2 is read", async () => {
  const { rows } = await findSplit([await holding("gates/a.json", "split-2.json")], "a", undefined);
  expect(rows).toEqual([{ sides: [{ text: "Zu spät", lang: "de" }], labels: { delivery: 1 }, othersAbsent: true }]);
});
