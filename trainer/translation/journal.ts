// What a run has translated so far: a line `{"format": 1}`, then a line `{"key", "translation"}` for each text.
import { createHash } from "node:crypto";
import { appendFile, readFile } from "node:fs/promises";
import { InputError } from "@sentiglot/shared/core/errors";
import * as z from "zod";
import { writeError, writeWhole } from "../data/write.ts";

const FIRST_LINE = JSON.stringify({ format: 1 });

const entrySchema = z.object({ key: z.string(), translation: z.string() });
export type Entry = z.infer<typeof entrySchema>;

export interface Journal {
  translations: ReadonlyMap<string, string>;
  add(entries: Entry[]): Promise<void>;
}

/** Keyed by content and not by line, so that a file edited between runs cannot get another row's translation. */
export function journalKey(translator: string, from: string, to: string, text: string): string {
  return createHash("sha256")
    .update(JSON.stringify([translator, from, to, text]))
    .digest("base64url");
}

export async function openJournal(path: string): Promise<Journal> {
  const refuse = (error: unknown): never => {
    throw writeError(path, error);
  };
  const saved = await readFile(path, "utf8").catch((error) => (error.code === "ENOENT" ? "" : refuse(error)));
  const [first, ...lines] = saved.split("\n");
  if (saved && first !== FIRST_LINE) {
    throw new InputError(`${path}: not a list of translations that this release can resume from. Move it away`);
  }
  if (!saved) await writeWhole(path, [FIRST_LINE]);
  const translations = new Map(lines.flatMap(parseEntry).map(({ key, translation }) => [key, translation]));
  let written = Promise.resolve();
  return {
    translations,
    add(entries) {
      for (const { key, translation } of entries) translations.set(key, translation);
      // Each entry starts its own line, so that none is joined to one that a kill cut short.
      written = written.then(() => appendFile(path, entries.map((entry) => `\n${JSON.stringify(entry)}`).join("")));
      return written.catch(refuse);
    },
  };
}

function parseEntry(line: string): Entry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}
