import { InputError } from "../core/errors.ts";

export interface S3Address {
  /** `s3://bucket/prefix`, for messages. */
  location: string;
  bucket: string;
  /** Empty, or ends with `/`. */
  prefix: string;
  endpoint?: string;
  region?: string;
  profile?: string;
}

export const DEFAULT_REGION = "us-east-1";

const PARAMETERS = ["endpoint", "region", "profile"];

/** Reads `s3://bucket/prefix?endpoint=&region=&profile=`. The prefix is taken as typed, as the AWS CLI takes it. */
export function parseS3Address(url: string): S3Address {
  const match = /^s3:\/\/([\w.-]+)(\/[^?]*)?(?:\?(.*))?$/i.exec(url);
  // The URL is not quoted, since one with credentials in it ends up here.
  if (!match) throw new InputError("a store's URL must be s3://BUCKET/PREFIX, with credentials in the AWS_* variables");
  const [, bucket, path = "", query] = match;
  const segments = path.split("/").filter(Boolean);
  const location = ["s3:/", bucket, ...segments].join("/");
  if (segments.some((segment) => segment === "." || segment === "..")) {
    throw new InputError(`${location}: a prefix cannot have "." or ".." as a segment`);
  }
  const parameters = Object.fromEntries(new URLSearchParams(query));
  const unknown = Object.keys(parameters).find((name) => !PARAMETERS.includes(name));
  if (unknown) throw new InputError(`${location}: unknown parameter "${unknown}"; use ${PARAMETERS.join(", ")}`);
  const { endpoint, region, profile } = parameters;
  if (endpoint && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
    throw new InputError(`${location}: the endpoint must be an http:// or https:// URL`);
  }
  const prefix = segments.map((segment) => `${segment}/`).join("");
  return {
    location,
    bucket,
    prefix,
    endpoint: endpoint || undefined,
    region: region || undefined,
    profile: profile || undefined,
  };
}

/**
 * Whether a reply to a conditional put means "someone else wrote first". Besides 412, S3 answers 409 while another
 * write is in flight, and 404 when the object is gone.
 */
export function isLostRace(status: number | undefined, code: string | undefined): boolean {
  return status === 412 || code === "ConditionalRequestConflict" || code === "NoSuchKey";
}
