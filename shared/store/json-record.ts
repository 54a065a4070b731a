// Stored JSON that may hold a person's text.
import type * as z from "zod";
import { InputError, parseInput } from "../core/errors.ts";

export function encodeRecord(record: unknown): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(record)}\n`);
}

export function decodeRecord<Schema extends z.ZodType>(
  schema: Schema,
  bytes: Uint8Array,
  where: string,
): z.output<Schema> {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message quotes the text, which must not reach a log.
    throw new InputError(`${where}: not JSON`);
  }
  return parseInput(schema, json, where);
}
