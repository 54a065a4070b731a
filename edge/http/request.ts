// From a request's bytes to values that a model may be given. Whatever is wrong with them is an `ApiError` with a 4xx.
import {
  type Classifier,
  type ClassifyOptions,
  countTokens,
  type TextInput,
} from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { plainWords } from "@sentiglot/shared/core/errors";
import type { Reading } from "@sentiglot/shared/families/network/network";
import type * as z from "zod";
import { ApiError } from "./api-error.ts";
import type { Limits } from "./limits.ts";
import { readBody } from "./read-body.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

export async function readBytes(request: Request, { bodyBytes }: Limits): Promise<Uint8Array> {
  let bytes: Uint8Array | undefined;
  try {
    bytes = await readBody(request, bodyBytes);
  } catch {
    throw new ApiError("invalid_json", "the body could not be read to its end");
  }
  if (bytes) return bytes;
  throw new ApiError("body_too_large", `the body is over the limit of ${bodyBytes} bytes`);
}

/** Any `Content-Type` will do, since `curl -d` sends a wrong one. */
export function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch {
    throw new ApiError("invalid_json", "the body is not JSON in UTF-8");
  }
}

export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, plainWords);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new ApiError("invalid_request", path.length ? `${path.join(".")}: ${message}` : message);
}

export function optionsOf({ explain, effort }: { explain?: boolean | null; effort?: Effort | null }): ClassifyOptions {
  return { explain: explain ?? undefined, effort: effort ?? undefined };
}

export function checkText(field: string, text: string, { textCharacters }: Limits): void {
  if (text === "") throw new ApiError("empty_text", `${field} is empty`);
  if (text.length > textCharacters && countCodePoints(text) > textCharacters) {
    throw new ApiError("text_too_long", `${field} is over the limit of ${textCharacters} characters`);
  }
}

export function checkItems(items: unknown[], { batchItems }: Limits): void {
  if (items.length <= batchItems) return;
  throw new ApiError("too_many_items", `the batch is over the limit of ${batchItems} items`);
}

/** All are read before any is scored, so that a request over the token limit is refused quickly. */
export function readTexts(classifier: Classifier, inputs: TextInput[], limits: Limits): Reading[] {
  return inputs.map(limitedReader(classifier, limits));
}

/** Reads one request's texts, and throws once they are over the token limit. */
export function limitedReader(classifier: Classifier, { requestTokens }: Limits): (input: TextInput) => Reading {
  let tokens = 0;
  return (input) => {
    const reading = classifier.read(input);
    tokens += countTokens(reading);
    if (tokens <= requestTokens) return reading;
    throw new ApiError("too_many_tokens", `the request is over the limit of ${requestTokens} tokens`);
  };
}

function countCodePoints(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; count++) at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1;
  return count;
}
