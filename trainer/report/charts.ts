import type { CurvePoint } from "@sentiglot/shared/artifact/manifest";
import { groups } from "d3-array";
import { html } from "hono/html";
import { count, percent } from "../evaluation/tables.ts";
import type { CalibrationBin } from "../metrics/metrics.ts";
import type { Markup } from "./markup.ts";

const [WIDTH, HEIGHT] = [340, 250];
const PLOT = { left: 52, right: WIDTH - 14, top: 12, bottom: HEIGHT - 42 };
const DOT_RADIUS = { least: 2.5, most: 10 };

interface Axis {
  title: string;
  ticks: number[];
}

interface Point {
  x: number;
  y: number;
  /** Shown under the pointer. */
  tip: string;
  radius?: number;
}

/** Round numbers, 1, 2 or 5 times a power of ten apart, that span `values`. */
export function ticksFor(values: number[], leastStep = 0): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

function scale({ ticks }: Axis, from: number, to: number): (value: number) => string {
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  return (value) => (from + ((value - low) / (high - low)) * (to - from)).toFixed(1);
}

function lineChart(caption: string, across: Axis, up: Axis, points: Point[], diagonal = false): Markup {
  const { left, right, top, bottom } = PLOT;
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  return html`<figure>
<figcaption><bdi>${caption}</bdi></figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${caption}: ${up.title} against ${across.title}">
${up.ticks.map(
  (tick) =>
    html`<path class="grid" d="M${left} ${y(tick)}H${right}"/><text class="end" x="${left - 6}" y="${y(tick)}">${tick}</text>`,
)}
${across.ticks.map((tick) => html`<text x="${x(tick)}" y="${bottom + 14}">${tick}</text>`)}
<text x="${(left + right) / 2}" y="${HEIGHT - 9}">${across.title}</text>
<text transform="translate(9 ${(top + bottom) / 2}) rotate(-90)">${up.title}</text>
${diagonal ? html`<path class="ideal" d="M${left} ${bottom}L${right} ${top}"/>` : ""}
<polyline points="${points.map((point) => `${x(point.x)},${y(point.y)}`).join(" ")}"/>
${points.map(
  (point) =>
    html`<circle cx="${x(point.x)}" cy="${y(point.y)}" r="${(point.radius ?? DOT_RADIUS.least).toFixed(1)}"><title>${point.tip}</title></circle>`,
)}
</svg>
</figure>`;
}

/** With `several` labels a text, a bin holds scores, and its accuracy is how often the label applied. */
export function calibrationChart(bins: CalibrationBin[], several: boolean): Markup {
  const most = Math.max(...bins.map(({ rows }) => rows));
  const points = bins.map(({ rows, confidence, accuracy }) => ({
    x: 100 * confidence,
    y: 100 * accuracy,
    radius: Math.max(DOT_RADIUS.least, DOT_RADIUS.most * Math.sqrt(rows / most)),
    tip: several
      ? `${count(rows)} scores: ${percent(confidence)}% on average, and the label applies to ${percent(accuracy)}%`
      : `${count(rows)} rows: ${percent(confidence)}% confident, ${percent(accuracy)}% right`,
  }));
  const ticks = ticksFor([0, 100]);
  const [across, up] = several ? ["Score, %", "Label applies, %"] : ["Confidence, %", "Accuracy, %"];
  return lineChart("All rows", { title: across, ticks }, { title: up, ticks }, points, true);
}

/** A chart for each stage's loss and one for its validation accuracy, since stages share no scale. */
export function learningCharts(curves: CurvePoint[], several: boolean): Markup[] {
  return groups(curves, ({ stage }) => stage).flatMap(([stage, own]) => {
    const chart = (title: string, measure: (point: CurvePoint) => number | undefined): Markup[] => {
      const points = own.flatMap((point) => {
        const y = measure(point);
        return y === undefined ? [] : [{ x: point.epoch, y, tip: `Epoch ${point.epoch}: ${y.toPrecision(3)}` }];
      });
      if (points.length === 0) return [];
      const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
      return [lineChart(stage, { title: "Epoch", ticks: ticksFor(xs, 1) }, { title, ticks: ticksFor(ys) }, points)];
    };
    return [
      ...chart("Training loss", ({ loss }) => loss),
      ...chart(`Validation ${several ? "score" : "accuracy"}, %`, ({ validation }) => validation && 100 * validation),
    ];
  });
}
