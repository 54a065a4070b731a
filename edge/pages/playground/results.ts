// What the results show at each stage: nothing to ask, a question on its way, and the replies.
import { element } from "../common/element.ts";
import { describeReason } from "../common/wording.ts";
import type { Replies } from "./ask.ts";
import { labelTile, modelCard, modelTitle, problemCard, reasonsCard, tile, verdictTile } from "./cards.ts";
import { type Problem, problemOf } from "./problems.ts";

export interface View {
  cards: HTMLElement[];
  /** For a screen reader. */
  summary?: string;
}

export function emptyView(): View {
  return { cards: [element("p", "card hint", ["Type something, or pick an example."])] };
}

export function waitingView(model: string, isSlow: boolean): View {
  const note = isSlow ? "The server is slow to answer." : "\u00a0";
  const tiles = [modelTitle(model), "Moderation"].map((title) => tile("waiting", title, "Reading…", note));
  return { cards: [element("div", "tiles", tiles)], summary: isSlow ? note : undefined };
}

export function problemsIn({ scores, verdict, harms }: Replies): Problem[] {
  const both = scores instanceof Error && verdict instanceof Error;
  const problems = Object.entries({ "No scores": scores, "No verdict": verdict, "No harms to show": harms }).flatMap(
    ([title, reply]) => (reply instanceof Error ? [problemOf(reply, both ? "No answer" : title)] : []),
  );
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}

function arrived<Reply>(reply: Reply | Error | undefined): Reply[] {
  return reply === undefined || reply instanceof Error ? [] : [reply];
}

export function repliesView(text: string, replies: Replies): View {
  const [scores, verdicts] = [arrived(replies.scores), arrived(replies.verdict)];
  const tiles = [...scores.map(labelTile), ...verdicts.map(verdictTile)];
  const problems = problemsIn(replies);
  const stopped = verdicts.filter(({ reasons }) => reasons.length > 0);
  const moderation = [...verdicts.flatMap(({ results }) => Object.values(results)), ...arrived(replies.harms)].filter(
    ({ model }) => model.name !== scores[0]?.model.name,
  );
  const models = stopped.length > 0 ? [...moderation, ...scores] : [...scores, ...moderation];
  return {
    cards: [
      ...(tiles.length ? [element("div", "tiles", tiles)] : []),
      ...problems.map(problemCard),
      ...stopped.map((verdict) => reasonsCard(text, verdict)),
      ...models.map((reply) => modelCard(text, reply)),
    ],
    summary: [
      ...tiles.map(({ children: [title, answer] }) => `${title.textContent}: ${answer.textContent}.`),
      ...verdicts.flatMap(({ reasons }) => reasons.map((reason) => describeReason(reason).finding)),
      ...problems.map(({ title, message }) => `${title}. ${message}`),
    ].join(" "),
  };
}
