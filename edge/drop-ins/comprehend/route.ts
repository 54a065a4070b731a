// Amazon Comprehend has one address, and a header names the operation.
import * as z from "zod";
import { ApiError } from "../../http/api-error.ts";
import { type Route, SCORING_ERRORS, type Services } from "../../routes/route.ts";
import { COMPREHEND } from "./dialect.ts";
import { batchReplySchema, batchRequestSchema, replySchema, requestSchema, sentimentOperations } from "./sentiment.ts";
import { detectToxicContent, toxicReplySchema, toxicRequestSchema } from "./toxic-content.ts";

export function comprehendRoute(services: Services): Route {
  const operations = { ...sentimentOperations(services), DetectToxicContent: detectToxicContent(services) };
  const targets = new Map(Object.entries(operations).map(([name, handle]) => [`Comprehend_20171127.${name}`, handle]));
  return {
    method: "post",
    path: "/",
    operationId: "comprehend",
    summary: "Detect sentiment or toxic content as Amazon Comprehend does",
    scope: "classify",
    dialect: COMPREHEND,
    headers: ["X-Amz-Target"],
    request: z.union([requestSchema, batchRequestSchema, toxicRequestSchema]),
    reply: z.union([replySchema, batchReplySchema, toxicReplySchema]),
    errors: [
      ...SCORING_ERRORS,
      "too_many_items",
      "too_many_pieces",
      "unknown_operation",
      "invalid_signature",
      "unsupported_language",
    ],
    handle(call) {
      const handle = targets.get(call.c.req.header("x-amz-target") ?? "");
      if (handle) return handle(call);
      throw new ApiError("unknown_operation", `X-Amz-Target must name one of ${Object.keys(operations).join(", ")}`);
    },
  };
}
