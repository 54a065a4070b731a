/** Files that the CLI starts as threads, from beside its own. */
export const THREADS = {
  "scoring-thread": "cli/server/scoring-thread.ts",
  "encoding-thread": "trainer/encoding/encoding-thread.ts",
  "parquet-worker": "trainer/data/parquet-worker.js",
};
