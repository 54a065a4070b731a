import { InputError } from "@sentiglot/shared/core/errors";
import pMap from "p-map";
import type { Entry } from "./journal.ts";
import { Refusal, type Translator } from "./translator.ts";

/** After so many refusals in a row, a harmless text shows whether the texts are to blame, or the settings. */
const REFUSALS_BEFORE_PROBE = 8;
const PROBE = "Hello.";

/** Long texts go in smaller batches, so that a server on a CPU answers within the time limit. */
const BATCH_CHARACTERS = 10_000;

export interface Job {
  key: string;
  text: string;
  from: string;
}

/** Translates and saves what it can. Returns, by key, why the server refused each of the other texts. */
export async function translateJobs(
  translator: Translator,
  jobs: Job[],
  to: string,
  save: (entries: Entry[]) => Promise<void>,
): Promise<Map<string, string>> {
  const refused = new Map<string, string>();
  const failures: unknown[] = [];
  let { batchSize, concurrency } = translator;
  let refusedInARow = 0;

  function* batches(): Generator<Job[]> {
    let [batch, characters] = [[] as Job[], 0];
    for (const job of jobs.toSorted((a, b) => a.from.localeCompare(b.from, "en"))) {
      characters += job.text.length;
      if (batch.length && (batch.length >= batchSize || job.from !== batch[0].from || characters > BATCH_CHARACTERS)) {
        yield batch;
        [batch, characters] = [[], job.text.length];
      }
      batch.push(job);
    }
    if (batch.length) yield batch;
  }

  /** Halves a refused batch until the halves pass, or one text is to blame. */
  async function send(batch: Job[]): Promise<void> {
    if (failures.length) return;
    const [{ key, from }, texts] = [batch[0], batch.map(({ text }) => text)];
    try {
      const translations = await translator.translate(texts, from, to);
      refusedInARow = 0;
      await save(batch.map(({ key }, index) => ({ key, translation: translations[index] })));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (batch.length === 1) {
        refused.set(key, error.message);
        if (++refusedInARow % Math.min(REFUSALS_BEFORE_PROBE, jobs.length) === 0) await probe(from);
        return;
      }
      const [half, refusedBefore] = [Math.ceil(batch.length / 2), refused.size];
      await send(batch.slice(0, half));
      await send(batch.slice(half));
      if (error.status && refused.size === refusedBefore) batchSize = Math.min(batchSize, half);
    }
  }

  async function probe(from: string): Promise<void> {
    await translator.translate([PROBE], from, to).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      const remedy = error.status === 403 ? ". Check the key, which is read from SENTIGLOT_TRANSLATE_KEY" : "";
      throw new InputError(`the server refuses even "${PROBE}": ${error.message}${remedy}`);
    });
  }

  // After a failure the requests under way may finish, so that what they cost is saved.
  await pMap(batches(), (batch) => send(batch).catch((error) => failures.push(error)), { concurrency });
  if (failures.length) throw failures[0];
  return refused;
}
