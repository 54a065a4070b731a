import { element } from "./element.ts";
import { labelName, percent } from "./wording.ts";

/** A bar for each label. Those in `given` stand out. */
export function scoreBars(scores: [label: string, score: number][], given: string[], model?: string): HTMLElement {
  const bars = scores.map(([label, score]) => {
    const name = element("dt", "", [element("bdi", "", [labelName(label, model)])]);
    name.title = label;
    const bar = element("div", given.includes(label) ? "chosen" : "", [name, element("dd", "", [percent(score)])]);
    bar.style.setProperty("--score", `${score * 100}%`);
    return bar;
  });
  return element("dl", "scores", bars);
}
