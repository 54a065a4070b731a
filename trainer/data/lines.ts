// Formats with one row a line: plain text, and fastText's.
import type { InputError } from "@sentiglot/shared/core/errors";
import { MAX_ROW_CHARACTERS } from "./limits.ts";
import { lineError } from "./messages.ts";
import { type Batch, isBlank } from "./values.ts";

/** A decoded file. */
export interface Text {
  file: string;
  /** Its first lines, which `chunks` holds too. */
  head: string;
  chunks: AsyncIterable<string>;
}

const FASTTEXT_LABEL = /__label__(\S+)/g;

/** Names the cause for a line that came along when a file was copied from a chat or a README. */
export function fenceRemedy(text: string): string | undefined {
  return text.trimStart().startsWith("```") ? "Remove the lines of the code fence (```)" : undefined;
}

export function rowTooLong(file: string, line: number, remedy = "Split it, or leave it out"): InputError {
  const limit = MAX_ROW_CHARACTERS.toLocaleString("en");
  return lineError(file, line, `longer than the limit of ${limit} characters. ${remedy}`);
}

/** The lines that are not blank. Unlike `readline`, this refuses an endless one before it fills the memory. */
export async function* splitLines({ file, chunks }: Text): AsyncGenerator<{ line: number; text: string }[]> {
  let line = 0;
  let rest = "";
  for await (const chunk of chunks) {
    const texts = chunk.split("\n");
    texts[0] = rest + texts[0];
    const tooLong = texts.findIndex(({ length }) => length > MAX_ROW_CHARACTERS);
    if (tooLong >= 0) throw rowTooLong(file, line + tooLong + 1);
    rest = texts.pop() ?? "";
    yield texts.map((text) => ({ line: ++line, text })).filter(({ text }) => !isBlank(text));
  }
  if (!isBlank(rest)) yield [{ line: line + 1, text: rest }];
}

/** What no other format claims ends up here, and NUL is valid UTF-8. */
export async function* readLines(source: Text): AsyncGenerator<Batch> {
  if (/^.*\0./.test(source.head)) throw lineError(source.file, 1, "holds NUL, so is no plain text. Check --encoding");
  const names = ["text"];
  for await (const lines of splitLines(source)) {
    yield { names, rows: lines.map(({ line, text }) => ({ line, values: [text.trimEnd()] })) };
  }
}

/** A text that merely mentions a label does not make it so. */
export function looksLikeFastText(head: string): boolean {
  const lines = head.split("\n").filter((line) => !isBlank(line));
  const labelled = lines.filter((line) => line.includes("__label__"));
  return labelled.some((line) => line.startsWith("__label__")) || 2 * labelled.length > lines.length;
}

/** As in fastText, a label may stand anywhere in its line. */
export async function* readFastText(source: Text): AsyncGenerator<Batch> {
  const names = ["text", "label"];
  for await (const lines of splitLines(source)) {
    const rows = lines.map(({ line, text }) => {
      const labels = [...new Set(Array.from(text.matchAll(FASTTEXT_LABEL), ([, label]) => label))];
      return { line, values: [text.replace(FASTTEXT_LABEL, "").trim(), labels.length ? labels : undefined] };
    });
    yield { names, rows };
  }
}
