import { Hono } from "hono";
import { ApiError } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { type Answer, answerOf } from "../http/metrics.ts";
import type { Task, TaskResult } from "../http/offload.ts";
import { parseJson } from "../http/request.ts";
import type { Route } from "./route.ts";

export type TaskRunner = (task: Task, use: Call["use"]) => Promise<TaskResult>;

/** The far side of an `Offload`. */
export function taskRunner(routes: Route[]): TaskRunner {
  const router = new Hono<{ Bindings: Omit<Call, "c"> }>().onError((error) => Promise.reject(error));
  for (const { method, path, handle } of routes) {
    router.on(method, path, async (c) => c.body(JSON.stringify(await handle({ c, ...c.env }))));
  }

  return async ({ url, headers, body }, use) => {
    const answers: Answer[] = [];
    const count: Call["count"] = (...counted) => answers.push(answerOf(...counted));
    try {
      const reply = await router.request(url, { method: "POST", headers }, { body: parseJson(body), use, count });
      return { text: await reply.text(), answers };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { error: { code: error.code, message: error.message, headers: error.headers } };
    }
  };
}
