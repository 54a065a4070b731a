import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { modelInfo } from "@sentiglot/shared/classifier/named-model";
import { DEFAULT_THRESHOLD } from "@sentiglot/shared/objectives/independent";
import * as z from "zod";
import { ApiError } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { type ModelsReply, modelsReplySchema, probeReplySchema } from "../http/schemas.ts";
import { keepAlive, type Route, type Services } from "./route.ts";

/** Loads the default model if need be, and starts every look for a newer release that is due. */
async function wake(call: Call, { cache, defaultModel }: Services): Promise<ApiError | undefined> {
  cache.refresh(keepAlive(call.c));
  try {
    return await call.use(defaultModel, () => undefined);
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

function thresholdsByLabel({ labels, calibration }: Manifest): Record<string, number> {
  return Object.fromEntries(labels.map((label, i) => [label, calibration.thresholds?.[i] ?? DEFAULT_THRESHOLD]));
}

export function modelsRoute(services: Services): Route {
  return {
    method: "get",
    path: "/v1/models",
    operationId: "listModels",
    summary: "List the models that this instance has loaded",
    scope: "inspect",
    reply: modelsReplySchema,
    errors: [],
    async handle(call) {
      await wake(call, services);
      const models = services.cache.loaded().map(({ model, stale, canary }) => {
        const { manifest } = model.classifier;
        const { family, labels, objective = "exclusive", languages } = manifest;
        const thresholds = objective === "independent" ? thresholdsByLabel(manifest) : undefined;
        return { ...modelInfo(model), family, labels, objective, thresholds, languages, stale, canary };
      });
      return { models } satisfies ModelsReply;
    },
  };
}

export function healthRoute(): Route {
  return {
    method: "get",
    path: "/healthz",
    operationId: "health",
    summary: "Check that the app is running",
    reply: probeReplySchema,
    errors: [],
    handle: () => ({ status: "ok" }),
  };
}

export function readyRoute(services: Services): Route {
  return {
    method: "get",
    path: "/readyz",
    operationId: "ready",
    summary: "Check that the default model can answer",
    reply: probeReplySchema,
    errors: ["model_unavailable"],
    async handle(call) {
      const failure = await wake(call, services);
      if (failure) throw new ApiError("model_unavailable", failure.message, failure.headers);
      return { status: "ok" };
    },
  };
}

export function metricsRoute(scrape: () => Promise<string>): Route {
  return {
    method: "get",
    path: "/metrics",
    operationId: "metrics",
    summary: "Give this process's metrics to Prometheus",
    scope: "inspect",
    reply: z.string(),
    textType: "text/plain; version=0.0.4; charset=utf-8",
    errors: [],
    handle: scrape,
  };
}
