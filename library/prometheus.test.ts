import { expect, test } from "vitest";
import { prometheusMetrics } from "./prometheus.ts";

test("a text counts once, and each of its independent labels counts too", async () => {
  const metrics = prometheusMetrics(undefined);
  const answers = [["a", "b"], ["b"], []].map((labels) => ({
    model: "m",
    version: "v",
    label: labels[0] ?? "",
    labels,
  }));
  metrics.record({ route: "classify", status: 200, seconds: 0, answers });
  const lines = (await metrics.scrape()).matchAll(/^sentiglot_(\w+)_total\{.*label="(\w*)".*\} (\d+)$/gm);
  expect([...lines].map((line) => line.slice(1).join())).toEqual([
    "texts,a,1",
    "texts,b,1",
    "texts,,1",
    "labels,a,1",
    "labels,b,2",
  ]);
});
