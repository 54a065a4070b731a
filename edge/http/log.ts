/**
 * One line of the log. It never holds a caller's text, key or address.
 *
 * @example
 * ```ts
 * createWorker({ log: ({ level, event, ...fields }: LogEntry) => console[level](event, fields) });
 * ```
 */
export interface LogEntry {
  level: "info" | "error";
  event: string;
  [field: string]: string | number | undefined;
}

export type Log = (entry: LogEntry) => void;

export function logToConsole(entry: LogEntry): void {
  console[entry.level](JSON.stringify(entry));
}

/** Where an unexpected error came from. Its message is left out, since a library may quote its input there. */
export function describeFault(error: unknown): { error: string; stack: string } {
  if (!(error instanceof Error)) return { error: typeof error, stack: "" };
  const stack = error.stack ?? "";
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length).split("\n");
  return { error: error.name, stack: frames.filter((line) => /^\s+at /.test(line)).join("\n") };
}
