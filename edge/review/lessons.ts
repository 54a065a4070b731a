// What a decision teaches. To allow or block a text is not to label it: a moderator may allow swearing, and block spam.
// The page runs this too, to say on each button what it will teach.
import type { Decided, Entry, Scorer, Taught } from "@sentiglot/shared/review/records";

/** By model and label: whether the text has it. */
export type Answers = Record<string, Record<string, boolean>>;

type Scored = Pick<Entry, "models" | "reasons">;

/** A moderation model with two labels, one of them watched, asks what the moderator is asked: is the text acceptable? */
function asksTheSame({ moderates, independent, scores, watched }: Scorer): boolean {
  return moderates && !independent && Object.keys(scores).length === 2 && watched.length === 1;
}

/** What an action says by itself. A text that is blocked for another's reason, such as a listed word, may not be toxic. */
function implied({ models, reasons }: Scored, model: Scorer, action: Decided, answers: Answers): Answers[string] {
  if (!asksTheSame(model)) return {};
  const [label] = model.watched;
  // To allow a text and call it an insult is not to call it harmless.
  const hasFault = Object.values(answers).some((labels) => Object.values(labels).includes(true));
  if (action === "allow") return hasFault ? {} : { [label]: false };
  const isFlagged = reasons.some(({ kind, model: name }) => kind === "score" && name === model.name);
  const isAlone = reasons.every(({ kind }) => kind === "uncertain") && models.filter(asksTheSame).length === 1;
  return isFlagged || isAlone ? { [label]: true } : {};
}

/** Of a model that gives a text one label, the answers must leave exactly one. */
function lessonOf({ independent, scores }: Scorer, answers: Answers[string]): Taught[string] | undefined {
  const given = Object.keys(scores).filter((label) => Object.hasOwn(answers, label));
  if (given.length === 0) return undefined;
  if (independent) return { labels: Object.fromEntries(given.map((label) => [label, Number(answers[label])])) };
  const confirmed = given.filter((label) => answers[label]);
  const left = confirmed.length > 0 ? confirmed : Object.keys(scores).filter((label) => !given.includes(label));
  return left.length === 1 ? { label: left[0] } : undefined;
}

/** The answers for a model, even if there are none, take the place of what the action implies for it. */
export function lessonsOf(entry: Scored, action: Decided, answers: Answers): Taught {
  const lessons = entry.models.flatMap((model) => {
    const isAnswered = Object.hasOwn(answers, model.name);
    const lesson = lessonOf(model, isAnswered ? answers[model.name] : implied(entry, model, action, answers));
    return lesson ? [[model.name, lesson]] : [];
  });
  return Object.fromEntries(lessons);
}
