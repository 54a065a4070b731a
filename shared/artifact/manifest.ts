import * as z from "zod";
import { OBJECTIVE_NAMES, type ObjectiveName } from "../objectives/objective.ts";
import { tokenizerSettings } from "../text/tokenizers.ts";

/** The lowest format that can hold a model. A reader of format 1 would take independent labels for exclusive ones. */
export function formatFor(objective: ObjectiveName): 1 | 2 {
  return objective === "exclusive" ? 1 : 2;
}

/** One point of a learning curve. `validation` is accuracy, or micro F1, on held-out rows, where the stage has any. */
export const curvePoint = z.object({
  stage: z.string(),
  epoch: z.number(),
  loss: z.number(),
  validation: z.number().optional(),
});
export type CurvePoint = z.infer<typeof curvePoint>;

const logits = z.number().min(0).max(100);

/** In a short text, and in a long one, which has more passages that may score high by chance. */
const handicaps = z.tuple([logits, logits]);

/** How a moderation model looks for an insult inside a text. The numbers are logits after calibration. */
export const screeningSettings = z.strictObject({
  version: z.literal(1),
  /** A word is a cue if the lexicon of letters gives it this much more for some label than for the background. */
  cue: logits,
  /** What a cue lacks of this is added to the handicap of its phrases. */
  strongCue: logits,
  /** What a passage with a cue gets for the background: a short sentence, a short clause, or a few words of a clause. */
  sentence: handicaps,
  clause: handicaps,
  phrase: handicaps,
  link: logits,
  /** The most by which a label may lead the background in a phrase or a link, whose words are out of their context. */
  ceiling: logits,
});
export type ScreeningSettings = z.infer<typeof screeningSettings>;

export const manifestSchema = z
  .object({
    format: z.literal([1, 2], { error: "this release reads formats 1 and 2 only; upgrade Sentiglot" }),
    family: z.string(),
    /** Sizes and switches, which the family checks against its own schema. */
    settings: z.record(z.string(), z.unknown()),
    labels: z
      .array(z.string().min(1))
      .min(2)
      .refine((labels) => new Set(labels).size === labels.length, "labels repeat"),
    /** `exclusive` if absent. */
    objective: z.enum(OBJECTIVE_NAMES).optional(),
    languages: z.array(z.string()),
    tokenizer: tokenizerSettings,
    /** Not among `settings`, whose schema is strict: an edge that does not know this key must still load the file. */
    screening: screeningSettings.optional(),
    calibration: z.object({
      /** Each head's logits are divided by its temperature, which is 1 if it has none. */
      temperatures: z.record(z.string(), z.number().min(1e-3).max(1e3)),
      /** For independent labels, in their order: the least score at which a text gets each. 0.5 if absent. */
      thresholds: z.array(z.number().min(0).max(1)).optional(),
      /** A text is `uncertain` when the model knows less than this share of its words. */
      minCoverage: z.number().min(0).max(1),
    }),
    /** Figures measured when the file was made: the set of rows, then the measure. */
    scores: z.record(z.string(), z.record(z.string(), z.number())),
    provenance: z.object({
      recipe: z.record(z.string(), z.unknown()),
      seed: z.int(),
      data: z.array(z.object({ file: z.string(), sha256: z.string(), rows: z.int() })),
      curves: z.array(curvePoint),
    }),
  })
  .refine(({ format, objective = "exclusive" }) => format >= formatFor(objective), "its objective needs a later format")
  .refine(
    ({ labels, calibration: { thresholds = labels } }) => thresholds.length === labels.length,
    "each label needs one threshold",
  );
/**
 * What a model file says of itself: its labels, languages, calibration and scores, and how it was made.
 *
 * @example
 * ```ts
 * const { labels, languages } = (await load("toxicity")).manifest;
 * ```
 */
export type Manifest = z.infer<typeof manifestSchema>;
