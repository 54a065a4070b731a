import { DEFAULT_MODEL, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { parseInput } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Context } from "hono";
import * as z from "zod";
import { type PublishableKey, publishableKeysSchema, type SecretKey, secretKeysSchema } from "../access/keys.ts";
import type { RateLimiter } from "../access/rate-limit.ts";
import { type Webhook, webhookSchema } from "../access/webhook.ts";
import { type Limits, limitsSchema } from "../http/limits.ts";
import { type Log, logToConsole } from "../http/log.ts";
import type { Metrics } from "../http/metrics.ts";
import type { Offload } from "../http/offload.ts";
import { type PolicyFile, policyFileSchema } from "../policy/policy-file.ts";
import type { BundledModels } from "../stores/bundled-models.ts";

export const logRequestsSchema = z.enum(["all", "failed", "none"]);

/**
 * What `createApp` and `createWorker` take. With no keys and no `public`, the app lets nobody in.
 *
 * @example
 * ```ts
 * const options: AppOptions = { ...workerOptions(env), public: true, limits: { batchItems: 64 } };
 * ```
 */
export interface AppOptions {
  /** Starts the WASM runtime before each load of a model. `sentiglot` and `sentiglot/worker` export their host's. */
  startRuntime(): Promise<void>;
  /** Where releases are looked up. */
  store?: ObjectStore;
  /** Where feedback and the review queue are kept. The default is `store`. */
  feedbackStore?: ObjectStore;
  /** For names that the store has no release of. */
  bundled?: BundledModels;
  /** Already loaded. They come before the store, and are never refreshed, dropped or disposed. */
  models?: NamedModel[];
  /** The model for a request that names none. The default is `sentiment`. */
  defaultModel?: string;
  /** How often a model in use is checked for a newer release, and the review queue is swept. The default is 30. */
  refreshSeconds?: number;
  limits?: Partial<Limits>;
  /** The contents of a policy file. TypeScript widens the strings of imported JSON, so any object may be given. */
  policy?: PolicyFile | object;
  /** Picks a policy's regional thresholds, and stands in logs and metrics. */
  region?: string;
  keys?: SecretKey[];
  publishableKeys?: PublishableKey[];
  /** For moderators. They work on the review queue and nowhere else, and a key's id stands in its decisions. */
  reviewerKeys?: SecretKey[];
  /** Where moderators' decisions are sent. Without it the app polls for them. */
  webhook?: Webhook;
  /** Lets anyone classify. Without it, and with no keys, nobody can. */
  public?: boolean;
  /** Requests a minute, or a limiter: for each secret key, and for each address among all other callers. */
  rateLimits?: { keys?: number | RateLimiter; visitors?: number | RateLimiter };
  /** Tells visitors apart for their rate limit. Without it they share one count. */
  clientAddress?: (c: Context) => string | undefined;
  metrics?: Metrics;
  /** @internal How `serve` scores large and deep requests on other threads. */
  offload?: Offload;
  /** The default writes a line of JSON to the console. */
  log?: Log;
  /** Which requests get a line in the log. The default is `failed`. */
  logRequests?: z.infer<typeof logRequestsSchema>;
}

const rateLimit = z
  .custom<number | RateLimiter>(
    (limit) => typeof limit === "function" || (Number.isInteger(limit) && (limit as number) > 0),
    "expected a number of requests a minute, or a function",
  )
  .optional();

const checkedSchema = z
  .object({
    defaultModel: z.string().default(DEFAULT_MODEL),
    refreshSeconds: z.number().positive().default(30),
    limits: limitsSchema.prefault({}),
    policy: policyFileSchema.default({}),
    region: z.string().min(1).max(64).optional(),
    keys: secretKeysSchema.default([]),
    publishableKeys: publishableKeysSchema.default([]),
    reviewerKeys: secretKeysSchema.default([]),
    webhook: webhookSchema.optional(),
    public: z.boolean().default(false),
    rateLimits: z.strictObject({ keys: rateLimit, visitors: rateLimit }).default({}),
    logRequests: logRequestsSchema.default("failed"),
  })
  .refine(
    ({ keys, publishableKeys }) => !keys.some(({ secret }) => publishableKeys.some(({ key }) => key === secret)),
    {
      path: ["publishableKeys"],
      error: "one is also a secret key",
    },
  )
  .refine(
    ({ keys, publishableKeys, reviewerKeys }) =>
      !reviewerKeys.some(
        ({ id, secret }) =>
          keys.some((key) => key.id === id || key.secret === secret) ||
          publishableKeys.some(({ key }) => key === secret),
      ),
    { path: ["reviewerKeys"], error: "one has the id or the secret of another kind of key" },
  );
type Checked = z.output<typeof checkedSchema>;

export type Settings = Omit<AppOptions, keyof Checked> & Checked & { log: Log };

/** Throws an `InputError` that names the key of anything wrong. */
export function settingsFrom(options: AppOptions): Settings {
  const { store, feedbackStore = store, log = logToConsole } = options;
  return { ...options, ...parseInput(checkedSchema, options, "options"), feedbackStore, log };
}
