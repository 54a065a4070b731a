import { expect, test } from "vitest";
import { bucketUrl } from "../stores/signed-fetch.ts";
import { optionsFromBindings } from "./bindings.ts";

const LONG = "0123456789abcdef";
const credentials = { AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "secret" };

test.each([
  [{ SENTIGLOT_STORE: "s3://bucket" }, "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"],
  [{ SENTIGLOT_STORE: "./folder", ...credentials }, "must be s3://"],
  [{ SENTIGLOT_STORE: "s3://bucket?profile=eu", ...credentials }, "no profiles"],
  [{ SENTIGLOT_STORE: "s3://bucket", MODELS: { list() {} } }, "keep one"],
  [{ MODELS: "my-bucket" }, "must be an R2 bucket binding"],
  [{ SENTIGLOT_REFRESH_SECONDS: "30s" }, "SENTIGLOT_REFRESH_SECONDS: expected a plain number"],
  [{ SENTIGLOT_LOG_REQUESTS: "true" }, "SENTIGLOT_LOG_REQUESTS"],
  [{ SENTIGLOT_KEYS: "web:short" }, "SENTIGLOT_KEYS.0.secret: must be at least 16"],
  [{ SENTIGLOT_KEYS: `a:${LONG} b:${LONG}` }, "SENTIGLOT_KEYS.0.secret: may hold only"],
  [{ SENTIGLOT_KEYS: `a:${LONG},a:${LONG}2` }, "two keys have the same id"],
  [{ SENTIGLOT_PUBLISHABLE_KEYS: "pk" }, "at least one origin"],
  [{ SENTIGLOT_PUBLISHABLE_KEYS: "pk example.com" }, "origins.0: expected an origin"],
  [{ SENTIGLOT_PUBLISHABLE_KEYS: "pk https://*.example.com" }, "origins.0: expected an origin"],
  [{ SENTIGLOT_PUBLISHABLE_KEYS: "pk https://example.com/blog" }, "origins.0: expected an origin"],
  [{ SENTIGLOT_PUBLIC: "maybe" }, "SENTIGLOT_PUBLIC"],
  [{ SENTIGLOT_RATE_LIMIT: "60/min" }, "SENTIGLOT_RATE_LIMIT"],
  [{ SENTIGLOT_RATE_LIMIT_PERIOD: 30 }, "SENTIGLOT_RATE_LIMIT_PERIOD"],
  [{ SENTIGLOT_RATE_LIMIT: 60, RATE_LIMITER: { limit() {} } }, "keep one"],
  [{ METRICS: "true" }, "must be an Analytics Engine binding"],
])("bindings %j are refused", (env, message) => {
  expect(() => optionsFromBindings(env)).toThrow(message);
  expect(() => optionsFromBindings(env)).not.toThrow(LONG);
});

test("variables are read as people type them", () => {
  expect(
    optionsFromBindings({
      SENTIGLOT_KEYS: `\ufeffweb: ${LONG}\r\n${LONG}2, \n`,
      SENTIGLOT_PUBLISHABLE_KEYS: "pk1 https://Example.com:443/  http://localhost:5173, pk2 capacitor://localhost",
      SENTIGLOT_PUBLIC: "False",
      SENTIGLOT_RATE_LIMIT: 60,
      SENTIGLOT_KEY_RATE_LIMIT: "",
      SENTIGLOT_LOG_REQUESTS: "all",
    }),
  ).toMatchObject({
    keys: [
      { id: "web", secret: LONG },
      { id: "key2", secret: `${LONG}2` },
    ],
    publishableKeys: [
      { key: "pk1", origins: ["https://example.com", "http://localhost:5173"] },
      { key: "pk2", origins: ["capacitor://localhost"] },
    ],
    public: false,
    rateLimits: { visitors: 60, keys: undefined },
    logRequests: "all",
  });
  expect(optionsFromBindings({ SENTIGLOT_PUBLIC: true }).public).toBe(true);
});

test.each([
  ["models", undefined, "https://models.s3.eu-west-1.amazonaws.com"],
  ["my.models", undefined, "https://s3.eu-west-1.amazonaws.com/my.models"],
  ["models", "http://127.0.0.1:9000/", "http://127.0.0.1:9000/models"],
])("bucket %s with endpoint %s is at %s", (bucket, endpoint, url) => {
  expect(bucketUrl(bucket, "eu-west-1", endpoint)).toBe(url);
});

test.each([
  ["cn-north-1", "https://models.s3.cn-north-1.amazonaws.com.cn"],
  ["eusc-de-east-1", "https://models.s3.eusc-de-east-1.amazonaws.eu"],
  ["us-gov-west-1", "https://models.s3.us-gov-west-1.amazonaws.com"],
])("a bucket in %s is at %s", (region, url) => {
  expect(bucketUrl("models", region, undefined)).toBe(url);
});
