// Runs a policy's models on texts. If any model fails, so does the request: a verdict is never given on a part.
import type { ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { ApiError } from "../http/api-error.ts";
import type { Lender } from "../http/call.ts";
import type { Log } from "../http/log.ts";
import type { ModerateReply } from "../http/schemas.ts";
import { DEFAULT_POLICY, HARMS, POLICY_WITHOUT_HARMS } from "./default-policy.ts";
import { createJudge, type JudgeSettings } from "./judge.ts";
import { byModel, policyNeeds, useAllNeeded } from "./needs.ts";
import type { CheckedPolicyFile, Policy } from "./policy-file.ts";

/** Each text's verdict, or the error `not_reached` if the texts before it spent the budget of deep pieces. */
export type Moderator = (
  call: Lender,
  inputs: TextInput[],
  options?: ClassifyOptions,
) => Promise<(ModerateReply | ApiError)[]>;

interface ModeratorSettings extends JudgeSettings {
  policy: CheckedPolicyFile;
  refreshSeconds: number;
  log: Log;
}

/** Gives the moderator of a policy's name. */
export function createModerators(settings: ModeratorSettings): (name: string | null | undefined) => Moderator {
  const { policies } = settings.policy;
  const moderators = new Map(
    policies
      ? Object.entries(policies).map(([name, policy]) => [name, moderatorOf(name, policy, settings)])
      : [["default", defaultModerator(settings)]],
  );
  return (name) => {
    const moderator = moderators.get(name ?? "default");
    if (moderator) return moderator;
    throw new ApiError("policy_not_found", "no policy has that name");
  };
}

function moderatorOf(name: string, policy: Policy, settings: JudgeSettings): Moderator {
  const needs = byModel(policyNeeds(name, policy));
  const judge = createJudge(policy, settings);
  return async (call, inputs, options = {}) => {
    const verdicts = await useAllNeeded(call, needs, (models) => judge(models, inputs, options));
    for (const verdict of verdicts) {
      if (verdict instanceof ApiError) continue;
      for (const result of Object.values(verdict.results)) call.count(result.model, result, verdict.action);
    }
    return verdicts;
  };
}

/**
 * An app may have a `toxicity` of its own and no bundled models. It goes without `harms` for as long as there is no such
 * model. One that exists and cannot be loaded fails the request, like any other.
 */
function defaultModerator(settings: ModeratorSettings): Moderator {
  const withHarms = moderatorOf("default", DEFAULT_POLICY, settings);
  const withoutHarms = moderatorOf("default", POLICY_WITHOUT_HARMS, settings);
  /** Set while the model is missing, so that requests do not wait for the store to say so again. */
  let nextLook: number | undefined;

  async function lookForHarms(call: Lender): Promise<void> {
    const later = Date.now() + 1000 * settings.refreshSeconds;
    nextLook &&= later;
    try {
      await call.use(HARMS, () => undefined);
      nextLook = undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (nextLook !== undefined) return;
      if (error.code !== "model_not_found") throw error;
      nextLook = later;
      settings.log({
        level: "info",
        event: "model_missing",
        model: HARMS,
        cause: "the default policy goes without it",
      });
    }
  }

  return async (call, inputs, options) => {
    if (Date.now() >= (nextLook ?? 0)) await lookForHarms(call);
    return (nextLook === undefined ? withHarms : withoutHarms)(call, inputs, options);
  };
}
