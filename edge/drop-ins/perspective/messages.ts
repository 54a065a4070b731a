// The bodies of Google's Perspective API, and its way with keys and errors.
import * as z from "zod";
import { findKey, type Key, type Keys } from "../../access/keys.ts";
import { ApiError, ERROR_STATUS, type ErrorCode } from "../../http/api-error.ts";
import { type Dialect, NATIVE } from "../../routes/dialect.ts";

/** As Protocol Buffers' JSON mapping has it, a field may be spelt `client_token` as well as `clientToken`. */
function message<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const spellings = Object.keys(shape).map((name) => [name, snakeCase(name)]);
  return z.preprocess((value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const fields = value as Record<string, unknown>;
    return Object.fromEntries(spellings.map(([name, other]) => [name, fields[name] ?? fields[other]]));
  }, z.object(shape));
}

const attribute = z.string().max(255);
const comment = z.object({ text: z.string().nullish() }).nullish();
const clientToken = z.string().max(512).nullish();
const probability = z.literal("PROBABILITY", { error: "only PROBABILITY scores are known" });
const language = z.string().max(64);

export const analyzeRequestSchema = message({
  comment,
  requestedAttributes: z
    .record(attribute, message({ scoreThreshold: z.number().nullish(), scoreType: probability.nullish() }).nullable())
    .nullish(),
  dropUnsupportedAttributes: z.boolean().nullish(),
  spanAnnotations: z.boolean().nullish(),
  languages: z.union([z.array(language), language]).nullish(),
  clientToken,
});

const scoreSchema = z.object({ value: z.number(), type: probability });
const attributeScoresSchema = z.object({
  summaryScore: scoreSchema.optional(),
  spanScores: z.array(z.object({ begin: z.int(), end: z.int(), score: scoreSchema })).optional(),
});
export type AttributeScores = z.infer<typeof attributeScoresSchema>;

export const analyzeReplySchema = z.object({
  attributeScores: z.record(z.string(), attributeScoresSchema),
  languages: z.array(z.string()),
  clientToken: z.string().optional(),
});
export type AnalyzeReply = z.infer<typeof analyzeReplySchema>;

/** A writer of Protocol Buffers may leave a value of 0 out. */
const suggestedScore = z.object({ value: z.number().min(0).max(1).default(0), type: probability.nullish() });
export const suggestRequestSchema = message({
  comment,
  attributeScores: z.record(attribute, message({ summaryScore: suggestedScore })).nullish(),
  clientToken,
});

export const suggestReplySchema = z.object({ clientToken: z.string() });

/** Google's names for statuses (google.rpc.Code). */
const STATUS_NAMES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  405: "UNIMPLEMENTED",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  501: "UNIMPLEMENTED",
  503: "UNAVAILABLE",
};

const ERROR_TYPES: Partial<Record<ErrorCode, string>> = {
  empty_text: "COMMENT_EMPTY",
  no_attributes: "NO_REQUESTED_ATTRIBUTES",
  unsupported_language: "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
  body_too_large: "COMMENT_TOO_LONG",
  text_too_long: "COMMENT_TOO_LONG",
  too_many_tokens: "COMMENT_TOO_LONG",
};

const languageErrorSchema = z.object({
  requestedLanguages: z.array(z.string()).optional(),
  detectedLanguages: z.array(z.string()).optional(),
  attribute: z.string(),
});

/** Clients match its message, or read its details to ask again without the attribute. */
export class LanguageError extends ApiError {
  readonly details: z.infer<typeof languageErrorSchema>;

  /** `requested` are the request's languages that are at fault. With none, the text is, and its language is unknown. */
  constructor(attribute: string, requested: string[]) {
    const languages = requested.length ? requested : ["und"];
    super("unsupported_language", `Attribute ${attribute} does not support request languages: ${languages.join(", ")}`);
    this.details = { [requested.length ? "requestedLanguages" : "detectedLanguages"]: languages, attribute };
  }
}

export function offeredKey(query: URLSearchParams, headers: Headers | Map<string, string>): string | undefined {
  // A key that was pasted into a URL unescaped has had each `+` read as a space.
  const apiKey = query.get("key")?.replaceAll(" ", "+") || headers.get("x-goog-api-key");
  return apiKey || headers.get("authorization")?.replace(/^bearer +/i, "");
}

export function findOfferedKey(offered: string | undefined, keys: Keys): Key | undefined {
  return offered === undefined ? undefined : findKey(offered, keys);
}

export const PERSPECTIVE: Dialect = {
  ...NATIVE,
  findKey: ({ url, headers }, keys) => findOfferedKey(offeredKey(new URL(url).searchParams, headers), keys),
  security: "queryKey",
  status(code) {
    // Google's callers send a part of a batch again after a 429.
    if (code === "not_reached") return 429;
    return ERROR_STATUS[code] === 413 ? 400 : ERROR_STATUS[code];
  },
  error(error) {
    const { code, message } = error;
    const status = PERSPECTIVE.status(code);
    const errorType = ERROR_TYPES[code] ?? "INVALID_REQUEST";
    const details = [
      {
        "@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error",
        errorType,
        languageNotSupportedByAttributeError: error instanceof LanguageError ? error.details : undefined,
      },
    ];
    return { error: { code: status, message, status: STATUS_NAMES[status], details: status === 400 ? details : [] } };
  },
  errorSchema: z.object({
    error: z.object({
      code: z.int(),
      message: z.string(),
      status: z.string(),
      details: z.array(
        z.object({
          "@type": z.string(),
          errorType: z.string(),
          languageNotSupportedByAttributeError: languageErrorSchema.optional(),
        }),
      ),
    }),
  }),
};
