// The labels that a moderator may give, and the buttons that decide. Each button says what it would teach.
import type { DecisionRequest, ReviewEntry } from "../../client/index.ts";
import { type Answers, lessonsOf } from "../../review/lessons.ts";
import { element } from "../common/element.ts";
import { labelName } from "../common/wording.ts";
import { keyButton } from "./keys.ts";
import { lessonText } from "./words.ts";

export type Choice = Pick<DecisionRequest, "action" | "labels">;

/** The answers, with a no for each flagged label that has none. */
function denying({ reasons }: ReviewEntry, answers: Answers): Answers {
  const all = structuredClone(answers);
  for (const { model, label } of reasons) if (model && label) all[model] = { [label]: false, ...all[model] };
  return all;
}

export function choices(entry: ReviewEntry, decide: (choice: Choice) => void): HTMLElement[] {
  const answers: Answers = {};
  const actions = element("div", "actions");

  function showActions(): void {
    const lesson = (action: Choice["action"], labels: Answers): string => lessonText(lessonsOf(entry, action, labels));
    const button = (name: string, key: string, action: Choice["action"], labels: Answers): HTMLElement =>
      keyButton(action, [element("strong", "", [name]), element("small", "", [lesson(action, labels)])], key, () =>
        decide({ action, labels }),
      );
    const denied = denying(entry, answers);
    const hasYes = Object.values(answers).some((labels) => Object.values(labels).includes(true));
    const teachesMore = !hasYes && lesson("allow", denied) !== lesson("allow", answers);
    actions.replaceChildren(
      button("Allow", "a", "allow", answers),
      button("Block", "b", "block", answers),
      ...(teachesMore ? [button("Allow, as a false alarm", "f", "allow", denied)] : []),
    );
  }

  const asked = entry.models.flatMap((model) =>
    (model.independent ? Object.keys(model.scores) : model.watched).map((label) => ({ model, label })),
  );
  const answerTo = (model: string, label: string): boolean | undefined =>
    new Map(Object.entries(answers[model] ?? {})).get(label);

  /** From no answer to yes, to no, and back. A model that gives one label has one answer. */
  function cycle({ model: { name, independent }, label }: (typeof asked)[number]): void {
    const was = answerTo(name, label);
    const kept = Object.entries((independent && answers[name]) || {}).filter(([other]) => other !== label);
    if (was !== false) kept.push([label, was === undefined]);
    if (kept.length > 0) answers[name] = Object.fromEntries(kept);
    else delete answers[name];
    for (const [at, { model, label }] of asked.entries()) {
      const answer = answerTo(model.name, label);
      chips[at].dataset.answer = String(answer ?? "");
      chips[at].children[1].textContent = answer === undefined ? "?" : answer ? ": yes" : ": no";
    }
    showActions();
  }

  const chips = asked.map((one, at) => {
    const words = [element("bdi", "", [labelName(one.label, one.model.name)]), element("span", "", ["?"])];
    return keyButton("chip", words, at < 9 ? String(at + 1) : undefined, () => cycle(one));
  });
  showActions();
  const legend = element("legend", "hint", ["Optional: say what it is. Press once for yes, twice for no."]);
  return [element("fieldset", "", [legend, ...chips]), actions];
}
