import type * as z from "zod";

/**
 * A fault in what the user supplied. The message names the file, the line or key, and the cause; the CLI exits with 2.
 *
 * @example
 * ```ts
 * await train("reviews.csv").catch((error) => {
 *   if (!(error instanceof InputError)) throw error;
 *   console.error(error.message);
 * });
 * ```
 */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** Zod says "received undefined" of a missing key, and "received NaN" of a `30s` that was coerced to a number. */
export const plainWords: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.code !== "invalid_type") return undefined;
    if (issue.input === undefined) return "is missing";
    return Number.isNaN(issue.input) ? "expected a plain number, with no unit" : undefined;
  },
};

/** Parses `value`, or throws an `InputError` that names `where` and each offending key. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const result = schema.safeParse(value, plainWords);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  throw new InputError(`${where}: ${causes.slice(0, 5).join("; ")}`);
}
