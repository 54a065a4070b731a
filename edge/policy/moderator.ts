// Runs a policy's models on texts. If any model fails, so does the request: a verdict is never given on a part.
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import { modelInfo } from "@sentiglot/shared/classifier/named-model";
import { ApiError } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import type { Limits } from "../http/limits.ts";
import { readTexts } from "../http/request.ts";
import type { ClassifyReply, ModerateReply, Reason } from "../http/schemas.ts";
import { DEFAULT_POLICY } from "./default-policy.ts";
import { byModel, policyNeeds, useNeeded } from "./needs.ts";
import type { CheckedPolicyFile, Policy } from "./policy-file.ts";
import { reasonsFor, verdictFrom } from "./reasons.ts";
import { spanFinder } from "./spans.ts";

export type Moderator = (call: Call, inputs: TextInput[], explain: boolean) => Promise<ModerateReply[]>;

interface ModeratorSettings {
  policy: CheckedPolicyFile;
  limits: Limits;
  region?: string;
}

/** What one model made of one text. */
interface Opinion {
  result: ClassifyReply;
  reasons: Reason[];
}

/** Gives the moderator of a policy's name. */
export function createModerators(services: ModeratorSettings): (name: string | null | undefined) => Moderator {
  const policies = Object.entries(services.policy.policies ?? { default: DEFAULT_POLICY });
  const moderators = new Map(policies.map(([name, policy]) => [name, moderatorOf(name, policy, services)]));
  return (name) => {
    const moderator = moderators.get(name ?? "default");
    if (moderator) return moderator;
    throw new ApiError("policy_not_found", "no policy has that name");
  };
}

function moderatorOf(name: string, policy: Policy, { limits, region }: ModeratorSettings): Moderator {
  const needs = byModel(policyNeeds(name, policy));
  const rules = byModel(policy.rules);

  function ask(call: Call, index: number, inputs: TextInput[], explain: boolean): Promise<Opinion[]> {
    return useNeeded(call, needs[index], (model) =>
      readTexts(model.classifier, inputs, limits).map((reading, at) => {
        const input = inputs[at];
        const answer = model.classifier.score(reading, { explain });
        const spans = spanFinder(model.classifier, reading, input.text, answer);
        const reasons = reasonsFor(policy, rules[index], { input, answer, region, spans });
        return { result: { ...answer, model: modelInfo(model) }, reasons };
      }),
    );
  }

  return async (call, inputs, explain) => {
    const opinionsByModel: Opinion[][] = [];
    for (const index of rules.keys()) opinionsByModel.push(await ask(call, index, inputs, explain));
    return inputs.map((_, at) => {
      const opinions = opinionsByModel.map((all) => all[at]);
      const { action, reasons } = verdictFrom(opinions.flatMap((opinion) => opinion.reasons));
      for (const { result } of opinions) call.count(result.model, result, action);
      return {
        action,
        reasons,
        results: Object.fromEntries(opinions.map(({ result }) => [result.model.name, result])),
      };
    });
  };
}
