// The bundled moderation models, and what the default policy makes of their answers.
import type { Action } from "@sentiglot/edge/http/actions";
import { DEFAULT_POLICY } from "@sentiglot/edge/policy/default-policy";
import { reasonsFor, verdictFrom } from "@sentiglot/edge/policy/reasons";
import { load } from "@sentiglot/library/index";
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { Encodings } from "@sentiglot/shared/families/network/encodings";

export interface Judgement {
  /** Of `toxic`, and of each harm. */
  scores: Record<string, number>;
  action: Action;
}
export type Judge = (input: TextInput) => Judgement;

export async function openJudge(effort?: Effort): Promise<Judge> {
  const models = { toxicity: await load("toxicity"), harms: await load("harms") };
  return ({ text, lang }) => {
    const [input, encodings, scores] = [{ text, lang }, new Encodings(), {}];
    const reasons = Object.entries(models).flatMap(([name, model]) => {
      const answer = model.score(model.read(input), { effort, encodings });
      Object.assign(scores, answer.scores);
      const rules = DEFAULT_POLICY.rules.filter((rule) => rule.model === name);
      return reasonsFor(DEFAULT_POLICY, rules, { input, answer, spans: () => [] });
    });
    return { scores, action: verdictFrom(DEFAULT_POLICY, reasons).action };
  };
}

export const stopped = ({ action }: Judgement): boolean => action !== "allow";
export const blocked = ({ action }: Judgement): boolean => action === "block";
export const overHalf = ({ scores }: Judgement): boolean => scores.toxic >= 0.5;
