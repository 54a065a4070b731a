// AWS Signature Version 4, checked by signing the request again with the key that it names.
import { sha256 } from "@sentiglot/shared/artifact/model-file";
import { AwsV4Signer } from "aws4fetch";
import { ApiError } from "../http/api-error.ts";
import { isSame, type Keys, type SecretKey } from "./keys.ts";

const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d{8}\/([\w-]+)\/([\w-]+)\/aws4_request, ?SignedHeaders=([\w-]+(?:;[\w-]+)*), ?Signature=([\da-f]{64})$/;

/** For how long a request that was overheard can be sent again. */
const MAX_SKEW_MS = 5 * 60_000;

export async function findSigningKey(
  request: Request,
  { keys }: Keys,
  bytes: Uint8Array,
): Promise<SecretKey | undefined> {
  const header = request.headers.get("authorization");
  if (header === null) return undefined;
  const [, id, region, service, signed, signature] = AUTHORIZATION.exec(header) ?? [];
  if (!id) throw new ApiError("invalid_signature", "the Authorization header is not a Signature Version 4");
  const key = keys.find((candidate) => candidate.id === id);
  if (!key) throw new ApiError("invalid_key", "no key has that access key id");

  const datetime = request.headers.get("x-amz-date") ?? "";
  const signedAt = Date.parse(datetime.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/, "$1-$2-$3T$4:$5:$6Z"));
  if (!(Math.abs(Date.now() - signedAt) <= MAX_SKEW_MS)) {
    // AWS's clients set their clock by `Date` and try again. workerd sends no such header of its own.
    const message = "Signature expired: X-Amz-Date is over 5 minutes from the server's time";
    throw new ApiError("invalid_signature", message, { Date: new Date().toUTCString() });
  }

  const body = bytes as Uint8Array<ArrayBuffer>;
  const headers = new Headers([...new Set(signed.split(";"))].map((name) => [name, request.headers.get(name) ?? ""]));
  // The signer would take this header's word for what the body is.
  if (headers.has("x-amz-content-sha256")) headers.set("x-amz-content-sha256", await sha256(body));
  const { method, url } = request;
  const credentials = { accessKeyId: id, secretAccessKey: key.secret, region, service };
  const signer = new AwsV4Signer({ method, url, headers, body, datetime, allHeaders: true, ...credentials });
  if (service === "comprehend" && isSame(signature, await signer.signature())) return key;
  throw new ApiError("invalid_signature", "the signature does not match the request and that key's secret");
}
