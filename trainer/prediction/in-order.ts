// Classifies a stream of rows, on this thread or on a pool's, and keeps their order.
import type { Classification, Classifier, ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { pMapIterable } from "p-map";

/** Threads that each have a copy of one classifier. */
export interface ClassifierPool {
  threads: number;
  classify(inputs: TextInput[], options: ClassifyOptions): Classification[] | Promise<Classification[]>;
}

/** A chunk is worth a message even to the fast reader, and takes the deep one under a second. */
const CHUNK = { rows: 64, characters: 2000 };

/** Enough to keep every thread busy behind one slow chunk. It bounds the rows in memory. */
const CHUNKS_A_THREAD = 8;

export function onThisThread(classifier: Classifier): ClassifierPool {
  return { threads: 1, classify: (inputs, options) => inputs.map((input) => classifier.classify(input, options)) };
}

/** A batch's answers never wait for the next batch to arrive. A row with no `input` keeps its place, with no result. */
export async function* classifyInOrder<Row extends { input?: TextInput }>(
  pool: ClassifierPool,
  batches: AsyncIterable<Row[]> | Iterable<Row[]>,
  { explain, effort }: ClassifyOptions,
): AsyncGenerator<[Row, Classification | undefined][]> {
  async function classifyChunk(rows: Row[]): Promise<[Row, Classification | undefined][]> {
    const inputs = rows.flatMap(({ input }) => input ?? []);
    const results = await pool.classify(inputs, { explain, effort });
    let next = 0;
    return rows.map((row) => [row, row.input && results[next++]]);
  }
  const concurrency = pool.threads > 1 ? CHUNKS_A_THREAD * pool.threads : 1;
  yield* pMapIterable(chunksOf(batches), classifyChunk, { concurrency });
}

async function* chunksOf<Row extends { input?: TextInput }>(
  batches: AsyncIterable<Row[]> | Iterable<Row[]>,
): AsyncGenerator<Row[]> {
  for await (const batch of batches) {
    for (let start = 0, end = 0; start < batch.length; start = end) {
      const last = Math.min(batch.length, start + CHUNK.rows);
      for (let length = 0; end < last && length < CHUNK.characters; end++) length += batch[end].input?.text.length ?? 0;
      yield batch.slice(start, end);
    }
  }
}
