// Google's HTTP batch of `comments:analyze` calls. It is one request, with one key, one count against a rate limit and
// one budget. A part that is wrong fails alone.
import * as z from "zod";
import { ApiError } from "../../http/api-error.ts";
import { checkItems, parseJson } from "../../http/request.ts";
import type { Dialect } from "../../routes/dialect.ts";
import type { Route, Services } from "../../routes/route.ts";
import { ANALYZE_PATH, analyze } from "./analyze.ts";
import { budgetOf } from "./budget.ts";
import { findOfferedKey, offeredKey, PERSPECTIVE } from "./messages.ts";
import { type InnerReply, type InnerRequest, REPLY_TYPE, readPart, splitParts, writeParts } from "./multipart.ts";

/** The path may begin with a host, and with the path that the app is mounted under. */
const ANALYZE_LINE = new RegExp(`^POST [^ ?]*${ANALYZE_PATH.replace(":", "(?::|%3[Aa])")}(?:[? ]|$)`);

/** Google's clients put the key in each part, and none in the request around them. */
function keyOfPart({ line, headers }: InnerRequest, outer: Request): string | undefined {
  const query = new URLSearchParams(/\?(\S*)/.exec(line)?.[1]);
  return offeredKey(query, headers) ?? offeredKey(new URL(outer.url).searchParams, outer.headers);
}

const BATCH: Dialect = {
  ...PERSPECTIVE,
  findKey(request, keys, body) {
    const [first] = splitParts(body, request.headers.get("content-type"));
    return findOfferedKey(keyOfPart(readPart(first), request), keys);
  },
};

export function batchRoute(services: Services): Route {
  return {
    method: "post",
    path: "/batch",
    operationId: "perspectiveBatch",
    summary: "Score several comments that are sent as one of Google's HTTP batches",
    scope: "classify",
    dialect: BATCH,
    request: z.string(),
    requestType: "multipart/mixed",
    reply: z.string(),
    textType: REPLY_TYPE,
    errors: ["too_many_items"],
    async handle(call) {
      const outer = call.c.req.raw;
      const unread = splitParts(call.body as Uint8Array, outer.headers.get("content-type"));
      checkItems(unread, services.limits);
      const parts = unread.map(readPart);
      const key = keyOfPart(parts[0], outer);
      const budget = budgetOf(services.limits);

      async function answer(part: InnerRequest): Promise<InnerReply> {
        try {
          if (keyOfPart(part, outer) !== key) {
            // After a 401, Google's Python client sends the part again, and loses the others' results if that fails.
            throw new ApiError("invalid_request", "each part of a batch must have the key of the first");
          }
          if (!ANALYZE_LINE.test(part.line)) {
            throw new ApiError("not_found", `a batch may hold only calls of POST ${ANALYZE_PATH}`);
          }
          const body = parseJson(new TextEncoder().encode(part.body));
          return { id: part.id, status: 200, json: await analyze({ ...call, body }, services, budget) };
        } catch (error) {
          // The server's own fault fails the whole batch, so that it is logged, and waited for only once.
          if (!(error instanceof ApiError) || PERSPECTIVE.status(error.code) >= 500) throw error;
          return { id: part.id, status: PERSPECTIVE.status(error.code), json: PERSPECTIVE.error(error) };
        }
      }

      const replies: InnerReply[] = [];
      for (const part of parts) replies.push(await answer(part));
      return writeParts(replies);
    },
  };
}
