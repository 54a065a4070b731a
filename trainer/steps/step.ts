import type { Classifier } from "@sentiglot/shared/classifier/classifier";
import type { Example } from "../corpus/examples.ts";
import type { Run } from "../fitting/learner.ts";

/** What a step has to work with, whatever the family. */
export interface StepContext extends Run {
  /** The family fitted to all that was given so far, calibrated and int8. It is good until the next call. */
  model(): Promise<Classifier>;
  /** Adds examples to those of earlier steps, in place of any that this step gave before. */
  give(examples: Example[], round?: number): void;
  /** A recipe, trained now; a model file; or a bundled model's name. */
  teacher(name: string): Promise<Classifier>;
}

export interface Step<Settings> {
  /** Why these settings do not suit independent labels, and the remedy, if they do not. */
  needsOneLabel?(settings: Settings): string | undefined;
  /** What the step lacks, if anything. Asked of every step before the first one runs. */
  missing(settings: Settings, run: Run, hasModel: boolean): string | undefined;
  run(settings: Settings, context: StepContext): void | Promise<void>;
}

export const NO_MODEL = "a model to label with: put a `labels` or `translations` step before it";
