// The settings that are the same as a Worker's variables and in the environment of `serve`.
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import * as z from "zod";
import { publishableKeysSchema, type SecretKey, secretKeysSchema } from "../access/keys.ts";
import { webhookSecretsSchema, webhookUrlSchema } from "../access/webhook.ts";
import { type AppOptions, logRequestsSchema } from "./options.ts";

/** A wrangler config may give a number or a boolean as it is. An empty variable counts as unset. */
export function variable<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  const asText = (value: unknown): unknown =>
    typeof value === "object" || value === undefined ? value : String(value).trim() || undefined;
  return z.preprocess(asText, schema.optional()).optional();
}

const entries = z.string().transform((text) => text.split(/[,\n]/).flatMap((entry) => entry.trim() || []));

/** `ID:SECRET`, or `SECRET` alone. */
function secretKey(entry: string, fallbackId: string): { id: string; secret: string } {
  const colon = entry.indexOf(":");
  return { id: colon < 0 ? fallbackId : entry.slice(0, colon).trim(), secret: entry.slice(colon + 1).trim() };
}

function secretKeys(name: string): z.ZodType<SecretKey[] | undefined> {
  const numbered = entries.transform((list) => list.map((entry, index) => secretKey(entry, `${name}${index + 1}`)));
  return variable(numbered.pipe(secretKeysSchema));
}

/** `KEY ORIGIN...` */
function publishableKey(entry: string): { key: string; origins: string[] } {
  const [key, ...origins] = entry.split(/\s+/);
  return { key, origins };
}

const perMinute = variable(z.coerce.number().int().positive());

const variablesSchema = z.object({
  SENTIGLOT_KEYS: secretKeys("key"),
  SENTIGLOT_REVIEWER_KEYS: secretKeys("reviewer"),
  SENTIGLOT_WEBHOOK_URL: variable(webhookUrlSchema),
  SENTIGLOT_WEBHOOK_SECRET: variable(entries.pipe(webhookSecretsSchema)),
  SENTIGLOT_PUBLISHABLE_KEYS: variable(
    entries.transform((list) => list.map(publishableKey)).pipe(publishableKeysSchema),
  ),
  SENTIGLOT_PUBLIC: variable(z.stringbool()),
  SENTIGLOT_REGION: variable(z.string().max(64)),
  SENTIGLOT_RATE_LIMIT: perMinute,
  SENTIGLOT_KEY_RATE_LIMIT: perMinute,
  SENTIGLOT_LOG_REQUESTS: variable(logRequestsSchema),
  SENTIGLOT_REFRESH_SECONDS: variable(z.coerce.number().positive()),
});
export type Variables = { [Name in keyof z.output<typeof variablesSchema>]?: string | number | boolean };

export function optionsFromVariables(env: Variables): Partial<AppOptions> {
  const variables = parseInput(variablesSchema, env, "variables");
  const { SENTIGLOT_WEBHOOK_URL: url, SENTIGLOT_WEBHOOK_SECRET: secrets } = variables;
  if (!url !== !secrets)
    throw new InputError("set both SENTIGLOT_WEBHOOK_URL and SENTIGLOT_WEBHOOK_SECRET, or neither");
  return {
    keys: variables.SENTIGLOT_KEYS,
    reviewerKeys: variables.SENTIGLOT_REVIEWER_KEYS,
    webhook: url && secrets ? { url, secrets } : undefined,
    publishableKeys: variables.SENTIGLOT_PUBLISHABLE_KEYS,
    public: variables.SENTIGLOT_PUBLIC,
    region: variables.SENTIGLOT_REGION,
    rateLimits: { visitors: variables.SENTIGLOT_RATE_LIMIT, keys: variables.SENTIGLOT_KEY_RATE_LIMIT },
    logRequests: variables.SENTIGLOT_LOG_REQUESTS,
    refreshSeconds: variables.SENTIGLOT_REFRESH_SECONDS,
  };
}
