// The queue's names and times in plain words.
import type { ReviewEntry } from "../../client/index.ts";
import { labelName } from "../common/wording.ts";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export function languageName(code: string): string {
  return code === "und" ? "Language not given" : (LANGUAGES.of(code) ?? code);
}

const TOPICS = new Map([
  ["uncertain", "Could not be read"],
  ["word", "Listed word"],
  ["sample", "Spot check"],
]);

export function topicName(topic: string): string {
  return TOPICS.get(topic) ?? labelName(topic);
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

export function since(time: string): string {
  return duration((Date.now() - Date.parse(time)) / 1000);
}

export const PAST = { allow: "allowed", block: "blocked" };

type Taught = NonNullable<ReviewEntry["decision"]>["taught"];

/** Each label is isolated, so that a right-to-left one leaves the list in order. */
export function lessonText(taught: Taught): string {
  const parts = Object.entries(taught).flatMap(([model, lesson]) => {
    const labels = "label" in lesson ? { [lesson.label]: 1 } : lesson.labels;
    return Object.entries(labels).map(
      ([label, has]) => `${has ? "" : "not "}\u2068${labelName(label, model).toLowerCase()}\u2069`,
    );
  });
  // Last, so that a "not" cannot be read as covering what follows it.
  parts.sort((a, b) => Number(/^\W?not /.test(a)) - Number(/^\W?not /.test(b)));
  return parts.length > 0 ? `Teaches the model: ${parts.join(", ")}` : "Teaches the model nothing";
}
