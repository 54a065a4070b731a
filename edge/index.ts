// `sentiglot/edge`: the app and its parts, with Web APIs only.
export type { ObjectStore } from "@sentiglot/shared/store/object-store";
export type { PublishableKey, SecretKey } from "./access/keys.ts";
export type { RateLimiter } from "./access/rate-limit.ts";
export type { Webhook } from "./access/webhook.ts";
export { createApp } from "./app.ts";
export type { AppOptions } from "./config/options.ts";
export type { Action } from "./http/actions.ts";
export type { ErrorCode, ErrorReply } from "./http/api-error.ts";
export type { Limits } from "./http/limits.ts";
export type { LogEntry } from "./http/log.ts";
export type { Metrics, Served } from "./http/metrics.ts";
export type {
  BatchReply,
  BatchRequest,
  ClassifyReply,
  ClassifyRequest,
  FeedbackReply,
  FeedbackRequest,
  ModelsReply,
  ModerateBatchReply,
  ModerateBatchRequest,
  ModerateReply,
  ModerateRequest,
} from "./http/schemas.ts";
export type { PolicyFile } from "./policy/policy-file.ts";
export { sweepReviewQueue } from "./review/review.ts";
export type {
  DecisionRequest,
  QualityReply,
  ReviewEntry,
  ReviewEvent,
  ReviewFilters,
  ReviewPage,
  ReviewQuery,
} from "./review/schemas.ts";
export type { BundledModels } from "./stores/bundled-models.ts";
export { r2Store } from "./stores/r2.ts";
export { signedFetchStore } from "./stores/signed-fetch.ts";
