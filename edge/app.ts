import { InputError } from "@sentiglot/shared/core/errors";
import { Hono } from "hono";
import { createModelCache } from "./cache/model-cache.ts";
import { type AppOptions, settingsFrom } from "./config/options.ts";
import { comprehendRoute } from "./drop-ins/comprehend/route.ts";
import { huggingFaceRoute } from "./drop-ins/hugging-face/inference.ts";
import { teiRoute } from "./drop-ins/hugging-face/tei.ts";
import { moderationsRoute } from "./drop-ins/openai/moderations.ts";
import { analyzeRoute } from "./drop-ins/perspective/analyze.ts";
import { batchRoute } from "./drop-ins/perspective/batch.ts";
import { discoveryRoute } from "./drop-ins/perspective/discovery.ts";
import { suggestScoreRoute } from "./drop-ins/perspective/suggest-score.ts";
import { ApiError } from "./http/api-error.ts";
import { addPlayground } from "./pages/playground.ts";
import { addReviewPage } from "./pages/review.ts";
import { withReview } from "./review/review.ts";
import { classifyBatchRoute, classifyRoute } from "./routes/classify.ts";
import { feedbackRoute } from "./routes/feedback.ts";
import { createHandlers } from "./routes/handler.ts";
import { moderateBatchRoute, moderateRoute } from "./routes/moderate.ts";
import { openApiRoute } from "./routes/openapi.ts";
import type { Route, Services } from "./routes/route.ts";
import { healthRoute, metricsRoute, modelsRoute, readyRoute } from "./routes/status.ts";
import { type TaskRunner, taskRunner } from "./routes/task-runner.ts";

const ROUTES = [
  classifyRoute,
  classifyBatchRoute,
  moderateRoute,
  moderateBatchRoute,
  feedbackRoute,
  modelsRoute,
  healthRoute,
  readyRoute,
  analyzeRoute,
  suggestScoreRoute,
  batchRoute,
  discoveryRoute,
  moderationsRoute,
  comprehendRoute,
  huggingFaceRoute,
  teiRoute,
];

/**
 * The HTTP API, for any runtime with the Web's `fetch` types. It does no I/O until the first request.
 *
 * @param options - From `workerOptions` in a Worker or `nodeAppOptions` on Node, with any of your own over them.
 * @returns A Hono app, to serve or to mount in another.
 * @throws An `InputError` that names a bad option.
 *
 * @example
 * ```ts
 * export default new Hono().route("/nlp", createApp(workerOptions(env)));
 * ```
 */
export function createApp(options: AppOptions): Hono {
  if (typeof options?.startRuntime !== "function") {
    throw new InputError(
      'options: startRuntime: is missing. Import it from "sentiglot", or in a Worker from "sentiglot/worker"',
    );
  }
  return assemble(options, (route) => route);
}

/** Answers every route with `error`, in the shape that the route's clients read. */
export function createRefusingApp(error: ApiError): Hono {
  const handle = (): Promise<never> => Promise.reject(error);
  return assemble({ startRuntime: handle }, (route) => ({ ...route, scope: undefined, request: undefined, handle }));
}

/** Runs the tasks that an app with the same options has offloaded. */
export function createTaskRunner(options: AppOptions): TaskRunner {
  const services = servicesFrom(options);
  return taskRunner(ROUTES.map((route) => route(services)));
}

function servicesFrom(options: AppOptions): Services {
  const settings = settingsFrom(options);
  return { ...settings, cache: createModelCache({ ...settings, keepFiles: settings.offload !== undefined }) };
}

function assemble(options: AppOptions, adapt: (route: Route) => Route): Hono {
  const services = servicesFrom(options);
  const routes = withReview(
    services,
    ROUTES.map((route) => route(services)),
  );
  const scrape = services.metrics?.scrape?.bind(services.metrics);
  if (scrape) routes.push(metricsRoute(scrape));
  routes.push(openApiRoute(routes));

  const app = new Hono();
  const { answer, preflight } = createHandlers(services);
  for (const route of routes.map(adapt)) app.on(route.method, route.path, (c) => answer(c, route)).options(preflight);
  addPlayground(app);
  addReviewPage(app);
  // Mounted at /nlp, the root becomes /nlp alone, but AWS's clients post to /nlp/. Hono mounts an empty path there.
  app.routes.push(...app.routes.filter(({ path }) => path === "/").map((route) => ({ ...route, path: "" })));

  app.notFound((c) => {
    const { path } = c.req;
    const methods = ["GET", "POST"].filter((method) => app.router.match(method, path)[0].length > 0);
    const nearby = routes.filter((route) => route.path.split("/")[1] === path.split("/")[1]);
    const dialect = (nearby.find((route) => route.path === path) ?? nearby[0])?.dialect;
    return answer(c, { operationId: "notFound", dialect, handle: () => Promise.reject(noRoute(methods)) });
  });
  return app;
}

function noRoute(methods: string[]): ApiError {
  if (methods.length === 0) return new ApiError("not_found", "no such route; /openapi.json lists them");
  return new ApiError("method_not_allowed", `use ${methods.join(" or ")}`, { Allow: methods.join(", ") });
}
