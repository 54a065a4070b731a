/**
 * How long work reports on itself. The library is silent unless it is given one.
 *
 * @example
 * ```ts
 * const progress: Progress = {
 *   task: (name) => ({ advance() {}, finish: () => console.error(`${name}: done`) }),
 *   note: console.error,
 * };
 * await train("reviews.csv", { progress });
 * ```
 */
export interface Progress {
  /** Starts a task of `total` units, or of unknown size. One runs at a time. */
  task(name: string, total?: number): Task;
  /** A line that stays: a result, a count or a warning. */
  note(message: string): void;
}

export interface Task {
  advance(units: number, detail?: string): void;
  finish(): void;
}

export const SILENT: Progress = { task: () => ({ advance() {}, finish() {} }), note() {} };
