// Signed requests to the app, as Standard Webhooks specifies them: https://www.standardwebhooks.com
// No message quotes the address or a secret: they end up in logs.
import { decodeBase64, encodeBase64 } from "hono/utils/encode";
import * as z from "zod";

const PREFIX = "whsec_";
const TIMEOUT_MS = 15_000;

export const webhookUrlSchema = z
  .url({ protocol: /^https?$/, error: "expected an address that starts with https:// or http://", abort: true })
  .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no user name or password");

const secretSchema = z.string().refine((secret) => {
  const base64 = z.base64().safeParse(secret.slice(PREFIX.length)).data;
  return secret.startsWith(PREFIX) && base64 !== undefined && base64.length <= 88 && decodeBase64(base64).length >= 24;
}, "expected whsec_ and 24 to 64 bytes in base64; `echo whsec_$(openssl rand -base64 32)` makes one");
export const webhookSecretsSchema = z.array(secretSchema).min(1);

export const webhookSchema = z.strictObject({ url: webhookUrlSchema, secrets: webhookSecretsSchema });
/**
 * Where moderators' decisions are sent. Each secret signs each request, so that one can be replaced with no outage.
 *
 * @example
 * ```ts
 * const webhook: Webhook = { url: "https://forum.example.com/hooks/review", secrets: [env.WEBHOOK_SECRET] };
 * ```
 */
export type Webhook = z.infer<typeof webhookSchema>;

export interface WebhookAnswer {
  ok: boolean;
  status?: number;
  /** Why there was no answer. */
  cause?: string;
  retryAfterMs: number;
}

async function sign(secret: string, content: string): Promise<string> {
  const bytes = decodeBase64(secret.slice(PREFIX.length));
  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return `v1,${encodeBase64(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(content)))}`;
}

/** The header is seconds or a date. */
function retryAfterMs(header: string | null): number {
  return Math.max(0, Number(header) * 1000 || Date.parse(header ?? "") - Date.now() || 0);
}

/** One attempt. A redirect is a failure, and is not followed. */
export async function sendWebhook({ url, secrets }: Webhook, id: string, body: string): Promise<WebhookAnswer> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = await Promise.all(secrets.map((secret) => sign(secret, `${id}.${timestamp}.${body}`)));
  const headers = {
    "Content-Type": "application/json",
    "User-Agent": "Sentiglot",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.join(" "),
  };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const reply = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    await reply.body?.cancel();
    return { ok: reply.ok, status: reply.status, retryAfterMs: retryAfterMs(reply.headers.get("retry-after")) };
  } catch {
    return { ok: false, cause: signal.aborted ? "timed out" : "could not be reached", retryAfterMs: 0 };
  }
}
