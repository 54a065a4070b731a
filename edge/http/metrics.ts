import type { ModelInfo } from "@sentiglot/shared/classifier/named-model";
import type { Action } from "./actions.ts";

/** One model's label for one text. Under a policy, `action` is the verdict on that text. */
export interface Answer {
  model: string;
  version: string;
  /** Of independent labels, the best that the text got, or `""` if it got none. */
  label: string;
  /** Of independent labels, all that it got, best first. */
  labels?: string[];
  action?: Action;
}

export type Labelled = Partial<Pick<Answer, "label" | "labels">>;

export function answerOf({ name, version }: ModelInfo, { label, labels }: Labelled, action?: Action): Answer {
  return { model: name, version, label: (labels ? labels[0] : label) ?? "", labels, action };
}

/**
 * One request, with nothing in it that its caller chose freely.
 *
 * @example
 * ```ts
 * const served: Served = { route: "classify", status: 429, seconds: 0.001, answers: [] };
 * ```
 */
export interface Served {
  /** The route's `operationId`. */
  route: string;
  status: number;
  /** A Worker's clock stands still while it computes, so there this is only the time spent waiting. */
  seconds: number;
  region?: string;
  /** Empty if the request failed. */
  answers: Answer[];
}

/**
 * Takes a record of each request, for a metrics system of your own.
 *
 * @example
 * ```ts
 * const metrics: Metrics = { record: ({ route, seconds }) => latency.observe({ route }, seconds) };
 * ```
 */
export interface Metrics {
  record(served: Served): void;
  /** The body of `GET /metrics`, in Prometheus's text format. Without it there is no such route. */
  scrape?(): Promise<string>;
}

export interface AnalyticsBinding {
  writeDataPoint(point: { indexes: string[]; blobs: string[]; doubles: number[] }): void;
}

/** Analytics Engine refuses any more from one request. */
const MOST_POINTS = 250;

/** Points are billed, so a request writes one for each distinct answer, with its count, and one if it has none. */
export function analyticsMetrics(binding: AnalyticsBinding): Metrics {
  return {
    record({ route, status, region = "", answers }) {
      const points = new Map<string, { blobs: string[]; texts: number }>();
      for (const { model, version, label, action = "" } of answers) {
        const blobs = [model, version, label, action];
        const point = points.get(blobs.join()) ?? { blobs, texts: 0 };
        point.texts++;
        points.set(blobs.join(), point);
      }
      const all = points.size ? [...points.values()] : [{ blobs: ["", "", "", ""], texts: 0 }];
      for (const [index, { blobs, texts }] of all.slice(0, MOST_POINTS).entries()) {
        const doubles = [texts, index === 0 ? 1 : 0];
        binding.writeDataPoint({ indexes: [route], blobs: [...blobs, String(status), region], doubles });
      }
    },
  };
}
