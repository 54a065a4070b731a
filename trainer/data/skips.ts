import type { SkippedRow } from "./row.ts";

const LINES_SHOWN = 3;

/** A reason may quote a value, so there could be as many reasons as rows. */
const REASONS_SHOWN = 30;

/** Counts skipped rows, in memory that does not grow with their number. `summary` has a sentence a file and reason. */
export function tallySkips(): { onSkip(skipped: SkippedRow): void; summary(): string[] } {
  const groups = new Map<string, { file: string; reason: string; rows: number; lines: number[] }>();
  return {
    onSkip({ file, line, reason: given }) {
      const reason = groups.size < REASONS_SHOWN || groups.has(`${file}\0${given}`) ? given : "other reasons";
      const key = `${file}\0${reason}`;
      const group = groups.get(key) ?? { file, reason, rows: 0, lines: [] };
      groups.set(key, group);
      if (++group.rows <= LINES_SHOWN) group.lines.push(line);
    },
    summary: () =>
      [...groups.values()].map(({ file, reason, rows, lines }) => {
        const plural = rows === 1 ? "" : "s";
        const where = `line${plural} ${lines.join(", ")}${rows > lines.length ? ", …" : ""}`;
        return `${file}: skipped ${rows} row${plural} (${where}): ${reason}`;
      }),
  };
}
