import { Hono } from "hono";
import { ApiError } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { type Answer, answerOf } from "../http/metrics.ts";
import type { Task, TaskResult } from "../http/offload.ts";
import { bodyOf, type Route, textOf } from "./route.ts";

export type TaskRunner = (task: Task, use: Call["use"]) => Promise<TaskResult>;

/** The far side of an `Offload`. */
export function taskRunner(routes: Route[]): TaskRunner {
  const router = new Hono<{ Bindings: Omit<Call, "c" | "body"> & { bytes: Uint8Array } }>().onError((error) =>
    Promise.reject(error),
  );
  for (const route of routes) {
    router.on(route.method, route.path, async (c) => {
      const { bytes, ...call } = c.env;
      return c.body(textOf(route, await route.handle({ ...call, c, body: bodyOf(route, bytes) })));
    });
  }

  return async ({ url, headers, body }, use) => {
    const answers: Answer[] = [];
    const count: Call["count"] = (...counted) => answers.push(answerOf(...counted));
    try {
      const reply = await router.request(url, { method: "POST", headers }, { bytes: body, use, count });
      return { text: await reply.text(), answers };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { error: { code: error.code, message: error.message, headers: error.headers } };
    }
  };
}
