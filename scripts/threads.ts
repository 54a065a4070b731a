/** Files that the CLI starts as threads, from beside its own. */
export const THREADS = {
  "encoding-thread": "trainer/encoding/encoding-thread.ts",
  "server-thread": "cli/threads/server-thread.ts",
  "row-thread": "cli/threads/row-thread.ts",
  "parquet-worker": "trainer/data/parquet-worker.js",
};
