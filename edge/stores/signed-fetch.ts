// S3 from a Worker, where the AWS SDK cannot read an XML reply for want of `DOMParser`.
import { InputError } from "@sentiglot/shared/core/errors";
import { retryBusyKey } from "@sentiglot/shared/store/busy-key";
import {
  type ListOptions,
  type ObjectStore,
  type StoredObject,
  StoreError,
} from "@sentiglot/shared/store/object-store";
import { DEFAULT_REGION, isLostRace, parseS3Address } from "@sentiglot/shared/store/s3-address";
import { AwsClient } from "aws4fetch";
import { readBody } from "../http/read-body.ts";
import { ownBytes } from "./own-bytes.ts";
import { conditionHeaders } from "./r2.ts";
import { PermanentError, retryRead } from "./retry-read.ts";
import { type Listing, parseError, parseListing } from "./s3-xml.ts";

export interface AwsVariables {
  AWS_ACCESS_KEY_ID?: string;
  AWS_SECRET_ACCESS_KEY?: string;
  AWS_SESSION_TOKEN?: string;
  AWS_REGION?: string;
  AWS_DEFAULT_REGION?: string;
  AWS_ENDPOINT_URL?: string;
  AWS_ENDPOINT_URL_S3?: string;
}

/** A redirect is S3 saying that the region is wrong, and a cached release would never be replaced. */
const DIRECT: RequestInit = { redirect: "manual", cache: "no-store" };

/** R2's and S3's codes for a broken connection, which both send with a 400. */
const CONNECTION_ERRORS = ["ClientDisconnect", "RequestTimeout"];

/**
 * A store on any S3 server, reached by `fetch`.
 *
 * @param url - `s3://BUCKET/PREFIX`, with `?region=` and `?endpoint=` where they are needed.
 * @param variables - `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and AWS's other variables.
 * @throws An `InputError` for a bad address or missing credentials.
 *
 * @example
 * ```ts
 * createApp({ ...workerOptions(env), store: signedFetchStore("s3://models/live?region=eu-west-1", env) });
 * ```
 */
export function signedFetchStore(url: string, variables: AwsVariables): ObjectStore {
  const address = parseS3Address(url);
  const { location, bucket, prefix } = address;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = variables;
  if (address.profile) throw new InputError(`${location}: a Worker has no profiles; set the AWS_* variables`);
  if (!accessKeyId || !secretAccessKey) {
    throw new InputError(`${location}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY`);
  }
  const region = address.region || variables.AWS_REGION || variables.AWS_DEFAULT_REGION || DEFAULT_REGION;
  const endpoint = address.endpoint || variables.AWS_ENDPOINT_URL_S3 || variables.AWS_ENDPOINT_URL;
  const base = bucketUrl(bucket, region, endpoint);
  const sessionToken = variables.AWS_SESSION_TOKEN;
  const client = new AwsClient({ accessKeyId, secretAccessKey, sessionToken, region, service: "s3", retries: 3 });

  const urlOf = (key: string): string => `${base}/${(prefix + key).split("/").map(encodeURIComponent).join("/")}`;

  /** One attempt, without the client's retries, which would multiply those of `retryRead`. */
  async function read(target: string, signal?: AbortSignal): Promise<Response> {
    return fetch(await client.sign(target, { ...DIRECT, signal }));
  }

  function write(key: string, init: RequestInit): Promise<Response> {
    return client.fetch(urlOf(key), { ...init, ...DIRECT }).catch((error: Error) => {
      throw new StoreError(`${location}/${key}: ${error.message}`, { cause: error });
    });
  }

  function refusal(key: string, { status }: Response, xml: string): StoreError {
    const { code = "", message } = parseError(xml);
    const text = [`${location}/${key}`, `HTTP ${status}`, code, message].filter(Boolean).join(": ");
    const transient = status >= 500 || status === 408 || status === 429 || CONNECTION_ERRORS.includes(code);
    return new (transient ? StoreError : PermanentError)(text, { cause: status });
  }

  async function get(key: string, maxBytes: number, signal?: AbortSignal): Promise<StoredObject | undefined> {
    const reply = await read(urlOf(key), signal);
    if (!reply.ok) {
      const xml = await reply.text();
      // Not any 404: a missing bucket is one too.
      if (parseError(xml).code === "NoSuchKey") return undefined;
      throw refusal(key, reply, xml);
    }
    // A proxy that compresses a reply marks its tag as weak, and S3 would not match it in that form.
    const tag = reply.headers.get("etag")?.replace(/^W\//, "");
    const bytes = await readBody(reply, maxBytes);
    if (!bytes) {
      await reply.body?.cancel();
      throw new InputError(`${location}/${key}: over the limit of ${maxBytes} bytes`);
    }
    if (!tag) throw new PermanentError(`${location}/${key}: the reply has no ETag: is this an S3 endpoint?`);
    return { bytes: ownBytes(bytes), tag };
  }

  async function put(key: string, bytes: Uint8Array, ifTag: string | null | undefined): Promise<boolean> {
    const headers = ifTag === undefined ? undefined : conditionHeaders(ifTag);
    const reply = await write(key, { method: "PUT", headers, body: bytes as Uint8Array<ArrayBuffer> });
    const xml = await reply.text();
    if (reply.ok) return true;
    if (headers && isLostRace(reply.status, parseError(xml).code)) return false;
    throw refusal(key, reply, xml);
  }

  async function remove(key: string): Promise<void> {
    const reply = await write(key, { method: "DELETE" });
    const xml = await reply.text();
    if (!reply.ok) throw refusal(key, reply, xml);
  }

  async function listPage(folder: string, { after, pageSize }: ListOptions, token?: string): Promise<Listing> {
    const from = token ? { "continuation-token": token } : { "start-after": after && prefix + after };
    const query = Object.entries({ "list-type": 2, prefix: prefix + folder, "max-keys": pageSize, ...from })
      .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
      .join("&");
    const reply = await read(`${base}/?${query}`);
    const xml = await reply.text();
    if (!reply.ok) throw refusal(folder, reply, xml);
    return parseListing(xml);
  }

  return {
    location,

    get: (key, { maxBytes, signal }) => retryRead(`${location}/${key}`, () => get(key, maxBytes, signal), signal),

    put: (key, bytes, { ifTag } = {}) => retryBusyKey(isTooMany, () => put(key, bytes, ifTag)),

    async *list(folder, options = {}) {
      let token: string | undefined;
      do {
        const page = await retryRead(`${location}/${folder}`, () => listPage(folder, options, token));
        for (const key of page.keys) if (!key.endsWith("/")) yield key.slice(prefix.length);
        token = page.token;
      } while (token);
    },

    delete: (key) => retryBusyKey(isTooMany, () => remove(key)),
  };
}

function isTooMany(error: unknown): boolean {
  return (error as Error).cause === 429;
}

/** China's regions and the European Sovereign Cloud's have domains of their own. */
const DOMAINS = new Map([
  ["cn", "amazonaws.com.cn"],
  ["eusc", "amazonaws.eu"],
]);

export function bucketUrl(bucket: string, region: string, endpoint: string | undefined): string {
  if (endpoint) return `${endpoint.replace(/\/+$/, "")}/${bucket}`;
  const host = `s3.${region}.${DOMAINS.get(region.split("-")[0]) ?? "amazonaws.com"}`;
  // AWS's wildcard certificate does not cover a bucket with a dot in its name.
  return bucket.includes(".") ? `https://${host}/${bucket}` : `https://${bucket}.${host}`;
}
