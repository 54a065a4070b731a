import { eventSchema } from "@sentiglot/shared/review/records";
import * as z from "zod";
import type { ErrorCode } from "../http/api-error.ts";
import { type Dialect, NATIVE } from "./dialect.ts";
import { appUrl, type Route } from "./route.ts";

const PATH = "/openapi.json";

const BODY_ERRORS: ErrorCode[] = ["invalid_json", "invalid_request", "body_too_large"];
const ACCESS_ERRORS: ErrorCode[] = ["missing_key", "invalid_key", "rate_limited", "bad_configuration"];

const SECURITY_SCHEMES: Record<Dialect["security"], object> = {
  bearer: {
    type: "http",
    scheme: "bearer",
    description: "A secret key; or, where it has the scope, a publishable or reviewer key.",
  },
  queryKey: { type: "apiKey", in: "query", name: "key" },
  signature: { type: "apiKey", in: "header", name: "Authorization", description: "AWS Signature Version 4." },
};

export function openApiRoute(routes: Route[]): Route {
  let paths: Record<string, Record<string, object>> | undefined;
  return {
    method: "get",
    path: PATH,
    operationId: "openApi",
    summary: "Describe this API",
    reply: z.looseObject({}),
    errors: [],
    handle({ c }) {
      paths ??= describePaths(routes);
      return {
        openapi: "3.1.0",
        info: { title: "Sentiglot", version: "1", license: { name: "Apache-2.0", identifier: "Apache-2.0" } },
        servers: [{ url: appUrl(c, PATH) }],
        paths,
        webhooks: { review: { post: describeWebhook() } },
        components: { securitySchemes: SECURITY_SCHEMES },
      };
    },
  };
}

function describePaths(routes: Route[]): Record<string, Record<string, object>> {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/\/:(\w+)/, "/{$1}");
    paths[path] = { ...paths[path], [route.method]: describeRoute(route) };
  }
  const responses = { 200: { description: "OK", content: content("text/html", z.string()) } };
  const playground = { operationId: "playground", summary: "Try the API in a browser", responses };
  const review = { operationId: "reviewPage", summary: "Work on the review queue in a browser", responses };
  return { ...paths, "/": { ...paths["/"], get: playground }, "/review": { get: review } };
}

function describeWebhook(): object {
  const headers = ["webhook-id", "webhook-timestamp", "webhook-signature"];
  return {
    operationId: "reviewWebhook",
    summary: "A moderator's decision, or its undoing, signed as Standard Webhooks specifies",
    parameters: headers.map((name) => ({ name, in: "header", required: true, schema: { type: "string" } })),
    requestBody: { required: true, content: content("application/json", eventSchema) },
    responses: { "2XX": { description: "The app has taken it. After any other answer it is sent again." } },
  };
}

function describeQuery(query: z.ZodObject | undefined): object[] {
  const { properties = {} } = query ? z.toJSONSchema(query, { io: "input" }) : {};
  return Object.entries(properties).map(([name, schema]) => ({ name, in: "query", schema }));
}

function describeRoute(route: Route): object {
  const { operationId, summary, scope, request, reply, status = 200, dialect = NATIVE } = route;
  const inPath = /\/:(\w+)/.exec(route.path)?.[1];
  const parameters = [
    ...(inPath ? [{ name: inPath, in: "path", required: true }] : []),
    ...(route.headers ?? []).map((name) => ({ name, in: "header", required: true })),
    ...(scope === "classify" ? [{ name: "X-Canary-Key", in: "header" }] : []),
    { name: "X-Request-Id", in: "header" },
  ];
  const codes = [...route.errors, ...(request ? BODY_ERRORS : [])];
  if (route.query) codes.push("invalid_request");
  if (scope) codes.push(...ACCESS_ERRORS, "wrong_scope");
  if (scope === "classify") codes.push("wrong_origin");
  return {
    operationId,
    summary,
    security: scope && [{ [dialect.security]: [] }],
    parameters: [
      ...describeQuery(route.query),
      ...parameters.map((parameter) => ({ ...parameter, schema: { type: "string" } })),
    ],
    requestBody: request && { required: true, content: content(route.requestType ?? dialect.contentType, request) },
    responses: {
      [status]: { description: "OK", content: content(route.textType ?? dialect.contentType, reply) },
      ...describeErrors([...codes, "internal_error"], dialect),
    },
  };
}

function describeErrors(codes: ErrorCode[], dialect: Dialect): Record<number, object> {
  const responses: Record<number, object> = {};
  for (const status of new Set(codes.map(dialect.status))) {
    const description = codes.filter((code) => dialect.status(code) === status).join(", ");
    responses[status] = { description, content: content(dialect.contentType, dialect.errorSchema) };
  }
  return responses;
}

/** OpenAPI 3.1 takes JSON Schema as it is. As `input`, objects stay open, so a new field breaks no generated client. */
function content(mediaType: string, type: z.ZodType): object {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: "input" });
  return { [mediaType]: { schema } };
}
