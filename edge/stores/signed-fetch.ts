// S3 from a Worker, where the AWS SDK cannot read an XML reply for want of `DOMParser`.
import { InputError } from "@sentiglot/shared/errors";
import { retryBusyKey } from "@sentiglot/shared/store/busy-key";
import { type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";
import { DEFAULT_REGION, isLostRace, parseS3Address } from "@sentiglot/shared/store/s3-address";
import { AwsClient } from "aws4fetch";
import { decodeXML } from "entities/decode";
import { readBody } from "../http/read-body.ts";
import { ownBytes } from "./own-bytes.ts";
import { conditionHeaders } from "./r2.ts";

export interface AwsVariables {
  AWS_ACCESS_KEY_ID?: string;
  AWS_SECRET_ACCESS_KEY?: string;
  AWS_SESSION_TOKEN?: string;
  AWS_REGION?: string;
  AWS_DEFAULT_REGION?: string;
  AWS_ENDPOINT_URL?: string;
  AWS_ENDPOINT_URL_S3?: string;
}

/** A store at `s3://bucket/prefix`, reached by `fetch`. */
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

  /** A redirect is S3 saying that the region is wrong, and a cached release would never be replaced. */
  function send(key: string, target: string, init: RequestInit): Promise<Response> {
    return client.fetch(target, { ...init, redirect: "manual", cache: "no-store" }).catch((error: Error) => {
      throw new StoreError(`${location}/${key}: ${error.message}`, { cause: error });
    });
  }

  function sendToObject(key: string, init: RequestInit): Promise<Response> {
    return send(key, `${base}/${(prefix + key).split("/").map(encodeURIComponent).join("/")}`, init);
  }

  function refusal(key: string, { status }: Response, xml: string): StoreError {
    const parts = [`HTTP ${status}`, ...elements(xml, "Code"), ...elements(xml, "Message")];
    return new StoreError(`${location}/${key}: ${parts.join(": ")}`, { cause: status });
  }

  async function put(key: string, bytes: Uint8Array, ifTag: string | null | undefined): Promise<boolean> {
    const headers = ifTag === undefined ? undefined : conditionHeaders(ifTag);
    const reply = await sendToObject(key, { method: "PUT", headers, body: bytes as Uint8Array<ArrayBuffer> });
    const xml = await reply.text();
    if (reply.ok) return true;
    if (headers && isLostRace(reply.status, elements(xml, "Code")[0])) return false;
    throw refusal(key, reply, xml);
  }

  return {
    location,

    async get(key, { maxBytes, signal }) {
      const reply = await sendToObject(key, { signal });
      if (!reply.ok) {
        const xml = await reply.text();
        // Not any 404: a missing bucket is one too.
        if (elements(xml, "Code")[0] === "NoSuchKey") return undefined;
        throw refusal(key, reply, xml);
      }
      // A proxy that compresses a reply marks its tag as weak, and S3 would not match it in that form.
      const tag = reply.headers.get("etag")?.replace(/^W\//, "");
      const bytes = await readBody(reply, maxBytes);
      if (!bytes) {
        await reply.body?.cancel();
        throw new InputError(`${location}/${key}: over the limit of ${maxBytes} bytes`);
      }
      if (!tag) throw new StoreError(`${location}/${key}: the reply has no ETag: is this an S3 endpoint?`);
      return { bytes: ownBytes(bytes), tag };
    },

    put: (key, bytes, { ifTag } = {}) => retryBusyKey(isTooMany, () => put(key, bytes, ifTag)),

    async *list(folder) {
      let token: string | undefined;
      do {
        const from = token ? `&continuation-token=${encodeURIComponent(token)}` : "";
        const reply = await send(
          folder,
          `${base}/?list-type=2&prefix=${encodeURIComponent(prefix + folder)}${from}`,
          {},
        );
        const xml = await reply.text();
        if (!reply.ok) throw refusal(folder, reply, xml);
        for (const key of elements(xml, "Key")) if (!key.endsWith("/")) yield key.slice(prefix.length);
        [token] = elements(xml, "NextContinuationToken");
      } while (token);
    },

    async delete(key) {
      const reply = await sendToObject(key, { method: "DELETE" });
      const xml = await reply.text();
      if (!reply.ok) throw refusal(key, reply, xml);
    },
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

/** The text of each element of that name. Those read here have no attributes and no children. */
function elements(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g")), ([, text]) => decodeXML(text));
}
