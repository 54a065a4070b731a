import type { ClassifyReply, ModerateReply } from "../../client/index.ts";
import { type Child, element } from "../common/element.ts";
import { heatMap } from "./heat-map.ts";

/** A model may have a hundred. */
const SHOWN_LABELS = 6;

export function verdictCard(text: string, { action, reasons }: ModerateReply): HTMLElement {
  const lines = reasons.map((reason) => element("li", "", describeReason(text, reason)));
  return element("article", `card verdict ${action}`, [
    element("h2", "", [action]),
    element("ul", "", lines.length ? lines : [element("li", "", ["No rule of the policy applies."])]),
  ]);
}

function describeReason(text: string, reason: ModerateReply["reasons"][number]): Child[] {
  if (reason.kind === "uncertain") return [`${reason.model} knows too few of these words.`];
  const { model, label, score, action, threshold, spans } = reason;
  return [
    `${model}: `,
    element("bdi", "", [label]),
    ` is ${percent(score)}, and the policy says ${action} from ${percent(threshold)}. `,
    ...spans.map(({ start, end }) => element("bdi", "quote", [text.slice(start, end)])),
  ];
}

export const NO_LABEL = "no label";

export function givenLabels({ label, labels = [label] }: ClassifyReply): string[] {
  return labels;
}

export function modelCard(text: string, reply: ClassifyReply): HTMLElement {
  const { model, scores, uncertain, explanation } = reply;
  const given = givenLabels(reply);
  const all = Object.entries(scores);
  // A few labels keep their places as the scores move.
  if (all.length > SHOWN_LABELS) all.sort((a, b) => b[1] - a[1]);
  const shown = all.filter(([name], place) => place < SHOWN_LABELS || given.includes(name));
  return element("article", "card model", [
    element("div", "row", [
      element("h2", "title", [model.name]),
      ...(given.length ? [] : [element("span", "badge", [NO_LABEL])]),
      ...(uncertain ? [element("span", "badge", ["uncertain"])] : []),
      element("small", "", [`${model.source} · ${model.version}`]),
    ]),
    element(
      "dl",
      "scores",
      shown.map(([name, score]) => scoreBar(name, score, given.includes(name))),
    ),
    ...(reply.labels ? [element("small", "", ["Each label has its own score and threshold."])] : []),
    ...(explanation ? [heatMap(text, explanation)] : []),
  ]);
}

function scoreBar(label: string, score: number, chosen: boolean): HTMLElement {
  const bar = element("div", chosen ? "chosen" : "", [
    element("dt", "", [element("bdi", "", [label])]),
    element("dd", "", [percent(score)]),
  ]);
  bar.style.setProperty("--score", `${score * 100}%`);
  return bar;
}

export function problemCard(title: string, message: string): HTMLElement {
  return element("article", "card problem", [element("h2", "", [title]), element("p", "", [message])]);
}

export function hintCard(message: string): HTMLElement {
  return element("p", "card hint", [message]);
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
