// `sentiglot/client`. It imports nothing but types from outside this folder, so that it stays small in a browser.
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
} from "../http/schemas.ts";
export type {
  DecisionRequest,
  QualityReply,
  ReviewEntry,
  ReviewEvent,
  ReviewFilters,
  ReviewPage,
  ReviewQuery,
} from "../review/schemas.ts";
export { type CallOptions, type Client, type ClientOptions, createClient } from "./client.ts";
export { SentiglotError } from "./error.ts";
export type { ReviewClient } from "./review.ts";
