// The Cloudflare Worker, and `sentiglot/worker`. workerd takes each named export of an entry for a handler, so they are
// functions only.
import { InputError } from "@sentiglot/shared/core/errors";
import { startWasm } from "@sentiglot/shared/runtime/start";
import { BackendWasm } from "@tensorflow/tfjs-backend-wasm/dist/backend_wasm.js";
import tfjs from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import type { ExecutionContext, Hono } from "hono";
// The same path leads there from `edge/` and from `dist/`.
import kernels from "../dist/kernels.wasm";
import { createApp, createRefusingApp } from "./app.ts";
import { type Bindings, optionsFromBindings } from "./config/bindings.ts";
import { type AppOptions, settingsFrom } from "./config/options.ts";
import { ApiError } from "./http/api-error.ts";
import { sweepReviewQueue } from "./review/review.ts";

export type { Bindings };

/**
 * A Worker's handler, to export or to call from your own.
 *
 * @example
 * ```ts
 * const sentiglot: Worker = createWorker();
 * export default { fetch: (request, env, context) => sentiglot.fetch(request, env, context) };
 * ```
 */
export interface Worker {
  fetch(request: Request, env: Bindings, context: ExecutionContext): Response | Promise<Response>;
  /** For a cron trigger: it sweeps the review queue, if there is one. */
  scheduled?(controller: unknown, env: Bindings): Promise<void>;
}

/**
 * Starts the WASM runtime in workerd, once. An app that is made without `workerOptions` needs it.
 *
 * @example
 * ```ts
 * createApp({ startRuntime, store: r2Store(env.MY_BUCKET), public: true });
 * ```
 */
export function startRuntime(): Promise<void> {
  return startWasm({ Backend: BackendWasm, tfjs, kernels });
}

/**
 * `createApp`'s options from a Worker's bindings, for an app that is mounted in another.
 *
 * @throws An `InputError` that names a bad binding or variable.
 *
 * @example
 * ```ts
 * import { env } from "cloudflare:workers";
 *
 * export default new Hono().route("/nlp", createApp(workerOptions(env)));
 * ```
 */
export function workerOptions(env: Bindings): AppOptions {
  return { startRuntime, ...optionsFromBindings(env) };
}

/**
 * A Worker that finds its stores, keys and bundled models in its bindings. `options` win over those. A bad option, such
 * as a bad policy, throws here: the Worker then fails to start, and so to deploy.
 *
 * @example
 * ```ts
 * import policy from "./policy.json";
 *
 * export default createWorker({ policy });
 * ```
 */
export function createWorker(options: Partial<AppOptions> = {}): Required<Worker> {
  const { log } = settingsFrom({ startRuntime, ...options });

  function start(env: Bindings): Hono {
    try {
      return createApp({ ...workerOptions(env), ...options });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      log({ level: "error", event: "bad_configuration", cause: error.message });
      return createRefusingApp(new ApiError("bad_configuration", "the Worker is misconfigured; its log says how"));
    }
  }

  let app: Hono | undefined;
  return {
    fetch(request, env, context) {
      app ??= start(env);
      return app.fetch(request, env, context);
    },
    scheduled: async (_, env) => sweepReviewQueue({ ...workerOptions(env), ...options }),
  };
}

/**
 * The Worker with no options but its bindings.
 *
 * @example
 * ```ts
 * export { default } from "sentiglot/worker";
 * ```
 */
const worker: Required<Worker> = createWorker();
export default worker;
