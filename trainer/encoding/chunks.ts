/** What the deep body reads at once. `partEnds` has the index after each of its sentences. */
export interface DeepWindow {
  ids: number[];
  partEnds: number[];
}

export function tokensIn(windows: DeepWindow[]): number {
  return windows.reduce((sum, { ids }) => sum + ids.length + 2, 0);
}

/** Runs of windows, each of which ends once it has `tokens` tokens. */
export function inChunks(windows: DeepWindow[], tokens: number): DeepWindow[][] {
  const chunks: DeepWindow[][] = [];
  let room = 0;
  for (const window of windows) {
    if (room <= 0) {
      chunks.push([]);
      room = tokens;
    }
    chunks[chunks.length - 1].push(window);
    room -= tokensIn([window]);
  }
  return chunks;
}
