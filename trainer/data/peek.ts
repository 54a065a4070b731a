/** Reads the start of a stream, until `enough` or the end, without using it up: `all` is the whole stream. */
export async function peek<Chunk>(
  stream: AsyncIterable<Chunk>,
  enough: (head: Chunk[]) => boolean,
): Promise<{ head: Chunk[]; all: AsyncIterable<Chunk> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  while (!enough(head)) {
    const { done, value } = await iterator.next();
    if (done) break;
    head.push(value);
  }
  async function* all(): AsyncGenerator<Chunk> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}

export function totalLength(chunks: { length: number }[]): number {
  return chunks.reduce((total, { length }) => total + length, 0);
}
