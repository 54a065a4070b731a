import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import * as z from "zod";
import { bindingLimiter, type RateLimitBinding, type RateLimiter } from "../access/rate-limit.ts";
import { type AnalyticsBinding, analyticsMetrics } from "../http/metrics.ts";
import { type AssetsBinding, assetModels } from "../stores/assets.ts";
import { type R2Binding, r2Store } from "../stores/r2.ts";
import { type AwsVariables, signedFetchStore } from "../stores/signed-fetch.ts";
import type { AppOptions } from "./options.ts";
import { optionsFromVariables, type Variables, variable } from "./variables.ts";

/**
 * What a Worker's `env` may hold.
 *
 * @example
 * ```ts
 * interface Env extends Bindings {
 *   COMMENTS: D1Database;
 * }
 * ```
 */
export interface Bindings extends AwsVariables, Variables {
  ASSETS?: AssetsBinding;
  MODELS?: R2Binding;
  SENTIGLOT_STORE?: string;
  FEEDBACK?: R2Binding;
  SENTIGLOT_FEEDBACK_STORE?: string;
  RATE_LIMITER?: RateLimitBinding;
  KEY_RATE_LIMITER?: RateLimitBinding;
  /** The `period` of those two, which a binding does not tell. */
  SENTIGLOT_RATE_LIMIT_PERIOD?: string | number;
  METRICS?: AnalyticsBinding;
}

/** A method of each binding, by which a variable of the same name is told from it. */
const KINDS = [
  ["MODELS", "list", "an R2 bucket"],
  ["FEEDBACK", "list", "an R2 bucket"],
  ["RATE_LIMITER", "limit", "a rate-limit"],
  ["KEY_RATE_LIMITER", "limit", "a rate-limit"],
  ["METRICS", "writeDataPoint", "an Analytics Engine"],
] as const;

/** A binding, and the variable that does the same job. */
const RIVALS = [
  ["MODELS", "SENTIGLOT_STORE"],
  ["FEEDBACK", "SENTIGLOT_FEEDBACK_STORE"],
  ["RATE_LIMITER", "SENTIGLOT_RATE_LIMIT"],
  ["KEY_RATE_LIMITER", "SENTIGLOT_KEY_RATE_LIMIT"],
] as const;

const periodSchema = variable(z.enum(["10", "60"]).transform(Number));

export function optionsFromBindings(env: Bindings): Partial<AppOptions> {
  for (const [name, method, kind] of KINDS) {
    if (!env[name] || typeof Object(env[name])[method] === "function") continue;
    throw new InputError(`${name} must be ${kind} binding`);
  }
  for (const [binding, rival] of RIVALS) {
    if (env[binding] && env[rival]) throw new InputError(`both ${binding} and ${rival} are set: keep one`);
  }
  const options = optionsFromVariables(env);
  const period = parseInput(periodSchema, env.SENTIGLOT_RATE_LIMIT_PERIOD, "SENTIGLOT_RATE_LIMIT_PERIOD") ?? 60;
  const limiter = (binding?: RateLimitBinding): RateLimiter | undefined => binding && bindingLimiter(binding, period);
  const store = (bucket?: R2Binding, url?: string): ObjectStore | undefined =>
    bucket ? r2Store(bucket) : url ? signedFetchStore(url, env) : undefined;

  return {
    ...options,
    store: store(env.MODELS, env.SENTIGLOT_STORE),
    feedbackStore: store(env.FEEDBACK, env.SENTIGLOT_FEEDBACK_STORE),
    bundled: env.ASSETS && assetModels(env.ASSETS),
    rateLimits: {
      visitors: limiter(env.RATE_LIMITER) ?? options.rateLimits?.visitors,
      keys: limiter(env.KEY_RATE_LIMITER) ?? options.rateLimits?.keys,
    },
    // Cloudflare sets this header itself, over any that a caller sends.
    clientAddress: (c) => c.req.header("cf-connecting-ip"),
    metrics: env.METRICS && analyticsMetrics(env.METRICS),
  };
}
