import type { Metrics } from "@sentiglot/edge/http/metrics";
import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";

export function prometheusMetrics(region: string | undefined): Metrics {
  const registry = new Registry();
  const registers = [registry];
  if (region) registry.setDefaultLabels({ region });
  collectDefaultMetrics({ register: registry });
  const requests = new Counter({
    name: "sentiglot_requests_total",
    help: "Requests, by route and status.",
    labelNames: ["route", "status"],
    registers,
  });
  const durations = new Histogram({
    name: "sentiglot_request_seconds",
    help: "The time from a request's headers to its reply.",
    labelNames: ["route"],
    buckets: [0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 4],
    registers,
  });
  const texts = new Counter({
    name: "sentiglot_texts_total",
    help: "Texts, by the model that read them, its label, and the policy's action.",
    labelNames: ["route", "model", "version", "label", "action"],
    registers,
  });
  const given = new Counter({
    name: "sentiglot_labels_total",
    help: "Each label that a model with independent labels gave a text.",
    labelNames: ["route", "model", "version", "label"],
    registers,
  });
  return {
    record({ route, status, seconds, answers }) {
      requests.inc({ route, status });
      durations.observe({ route }, seconds);
      for (const { model, version, label, labels = [], action = "" } of answers) {
        texts.inc({ route, model, version, label, action });
        for (const one of labels) given.inc({ route, model, version, label: one });
      }
    },
    scrape: () => registry.metrics(),
  };
}
