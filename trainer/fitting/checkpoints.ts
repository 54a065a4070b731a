// A run resumes by replaying its recipe from the top. All that lies between two fits follows from the seed and the data,
// so only the fits are saved: one that had finished is skipped, and one that was under way goes on from its last epoch.
import { curvePoint } from "@sentiglot/shared/artifact/manifest";
import * as z from "zod";
import type { Snapshot } from "../backends/common/resumable.ts";

export const fitPositionSchema = z.object({
  /** How many epochs are done. */
  epoch: z.int().positive(),
  finished: z.boolean(),
  /** The epoch that early stopping would go back to. */
  best: z.object({ epoch: z.int().positive(), score: z.number() }).optional(),
  random: z.array(z.int()),
  curves: z.array(curvePoint),
});

export interface Checkpoint {
  position: z.infer<typeof fitPositionSchema>;
  /** Each `Resumable` by its name, and under `kept` the parameters that the fit would end with if it stopped now. */
  snapshots: Record<string, Snapshot>;
}

/** Where one fit keeps its checkpoint. */
export interface FitCheckpoints {
  load(): Promise<Checkpoint | undefined>;
  /** Whether a checkpoint in mid-fit is worth its cost by now. */
  isDue(): boolean;
  save(checkpoint: Checkpoint): Promise<void>;
}

/** Gives each fit of a run its own place, in the order that they ask. */
export type Checkpoints = () => FitCheckpoints;
