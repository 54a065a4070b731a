// The threads of `predict` and `evaluate`.
import { findModel, loadModel, type ModelOptions } from "@sentiglot/library/open-model";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { type ClassifierPool, onThisThread } from "@sentiglot/trainer/prediction/in-order";
import type { Tinypool } from "tinypool";
import { scoringThreads, startPool } from "./pool.ts";
import { toPost } from "./posted-model.ts";

/** A thread takes about half of this to start. Work that is done sooner starts none. */
const ALONE_MS = 1000;

/** Loads a model, and lends it to `work` with threads that end when that does. */
export async function withRowThreads<Result>(
  options: ModelOptions,
  work: (model: NamedModel, pool: ClassifierPool) => Promise<Result>,
  aloneMs: number = ALONE_MS,
): Promise<Result> {
  const threads = scoringThreads();
  const found = await findModel(options);
  const model = await loadModel(found);
  const alone = onThisThread(model.classifier);
  let spentMs = 0;
  let pool: Tinypool | undefined;
  let failure: unknown;

  const classify: ClassifierPool["classify"] = (inputs, options) => {
    if (failure) throw failure;
    if (spentMs < aloneMs) {
      const started = performance.now();
      const results = alone.classify(inputs, options);
      spentMs += performance.now() - started;
      return results;
    }
    // A thread that dies in a task fails that task. One that cannot start ends the pool, and so fails them all.
    pool ??= startPool("row-thread", threads, toPost(found.file)).on("error", (error) => {
      failure ??= error;
      void pool?.destroy();
    });
    return pool.run({ inputs, options }).catch((error) => Promise.reject(failure ?? error));
  };

  try {
    return await work(model, threads > 1 ? { threads, classify } : alone);
  } finally {
    await pool?.destroy();
  }
}
