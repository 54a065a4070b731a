import type { CurvePoint, Manifest, ScreeningSettings } from "@sentiglot/shared/artifact/manifest";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import type { SeededRandom } from "@sentiglot/shared/core/random";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import type { TokenizerSettings } from "@sentiglot/shared/text/tokenizers";
import type { Corpus } from "../corpus/corpus.ts";
import type { Example, Side } from "../corpus/examples.ts";
import type { Progress } from "../host/progress.ts";
import type { Checkpoints } from "./checkpoints.ts";

/** What one run of a recipe shares with its family and its steps. */
export interface Run {
  corpus: Corpus;
  /** What the recipe's paths are relative to. */
  dataDir: string;
  random: SeededRandom;
  progress: Progress;
  /** Learning curves, which go into the model file. */
  curves: CurvePoint[];
  checkpoints?: Checkpoints;
}

/** A family's part of a model file, already int8. */
export interface Fitted {
  /** The family that serves it, if that is not the recipe's. */
  family?: string;
  settings: Record<string, unknown>;
  tokenizer: TokenizerSettings;
  screening?: ScreeningSettings;
  tensors: StoredTensors;
  languages: string[];
  /** A text is `uncertain` when the model knows less than this share of its words. */
  minCoverage: number;
  /** Present if it is not to be fitted. */
  calibration?: Pick<Manifest["calibration"], "temperatures" | "thresholds">;
  /** Tensors that can be made only once the model is calibrated. */
  afterCalibration?(file: ModelFile): StoredTensors;
  /** The logits before quantising, which show what int8 costs. */
  floatLogits(sides: Side[]): Promise<number[][]>;
}

/**
 * What a family gives to training. Making a learner checks the recipe against the corpus, and is quick. What does not
 * depend on labels (a vocabulary, pre-training) is done on first use and kept; each `fit` starts afresh from there.
 */
export interface Learner {
  /** `validation` may be empty. `stage` names the fit in progress bars and curves. */
  fit(examples: Example[], validation: Example[], stage: string): Promise<Fitted>;
  /** The same learner, ever less regularised, for cross-validation to choose from. */
  looser?: Learner[];
}
