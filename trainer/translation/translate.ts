import { rm } from "node:fs/promises";
import { InputError } from "@sentiglot/shared/core/errors";
import { primaryLanguage } from "@sentiglot/shared/text/language";
import { checkOutput } from "../data/check-output.ts";
import { languageTag } from "../data/languages.ts";
import { fileName, lineError, quote } from "../data/messages.ts";
import { readRows } from "../data/read.ts";
import type { ReadOptions, Row } from "../data/row.ts";
import { writeWhole } from "../data/write.ts";
import { type Progress, SILENT } from "../host/progress.ts";
import { type Job, translateJobs } from "./batches.ts";
import { type Entry, type Journal, journalKey, openJournal } from "./journal.ts";
import type { Translator } from "./translator.ts";

const DEFAULT_SOURCE = "en";

export interface TranslateOptions extends ReadOptions {
  to: string;
  /** The language of rows that name none, and the side to translate of parallel rows. The default is English. */
  from?: string;
  /** A JSON Lines file, gzipped if its name ends in `.gz`. */
  out: string;
  /** Writes the file without the rows that the server refuses, instead of failing. */
  skipRefused?: boolean;
  progress?: Progress;
}

export interface TranslateSummary {
  /** Rows written. */
  rows: number;
  /** Distinct texts that this run translated, and that an earlier one had. */
  translated: number;
  resumed: number;
}

interface Planned {
  row: Row;
  sides: Record<string, string>;
  /** Absent if a parallel row has the side already. */
  job?: Job;
}

/**
 * Writes a file's rows as parallel rows. Translations are kept in `OUT.partial` as they come, so the same call resumes
 * after a failure or an interruption; `out` itself appears only when it is whole.
 */
export async function translateFile(
  translator: Translator,
  path: string,
  options: TranslateOptions,
): Promise<TranslateSummary> {
  const { out, onSkip, progress = SILENT } = options;
  if (!/\.(jsonl|ndjson)(\.gz)?$/i.test(out)) throw new InputError(`--out ${out}: end the name in .jsonl or .jsonl.gz`);
  await checkOutput(out, "an output of translate", [path]);
  const to = checkedTag(options.to, "--to");
  const file = fileName(path);
  // The whole file is read first, so that a bad row is found before the server is paid for any.
  const planned = await plan(translator, path, to, options);
  const jobs = new Map(planned.flatMap(({ job }) => (job ? [[job.key, job]] : [])));

  const journalPath = `${out}.partial`;
  const journal = await openJournal(journalPath);
  const left = [...jobs.values()].filter(({ key }) => !journal.translations.has(key));
  const resumed = jobs.size - left.length;
  if (resumed) progress.note(`Resuming: ${resumed} of ${jobs.size} texts are in ${journalPath}.`);
  const task = progress.task("Translating", left.length);
  try {
    const save = (entries: Entry[]): Promise<void> => journal.add(entries).then(() => task.advance(entries.length));
    const refused = await translateJobs(translator, left, to, save).finally(task.finish);
    const kept = planned.filter(({ row, job }) => {
      const cause = job && refused.get(job.key);
      if (cause === undefined) return true;
      if (options.skipRefused) onSkip?.({ file, line: row.line, reason: `not translated: ${cause}` });
      else throw lineError(file, row.line, refusals(cause, refused.size));
      return false;
    });
    await writeWhole(out, parallelLines(kept, journal, to));
    await rm(journalPath);
    return { rows: kept.length, translated: left.length - refused.size, resumed };
  } catch (error) {
    if (journal.translations.size === 0) await rm(journalPath, { force: true });
    else progress.note(`What was translated is kept in ${journalPath}. The same command resumes from there.`);
    throw error;
  }
}

function checkedTag(typed: string, option: string): string {
  const tag = languageTag(typed);
  if (/^[a-z]{2,3}(-[a-z\d]{2,8})*$/.test(tag)) return tag;
  throw new InputError(`${option}: ${quote(typed)} is not a language tag, such as de or pt-BR`);
}

async function plan(translator: Translator, path: string, to: string, options: TranslateOptions): Promise<Planned[]> {
  const file = fileName(path);
  const source = checkedTag(options.from ?? DEFAULT_SOURCE, "--from");
  const isTarget = (tag: string): boolean => tag === to || primaryLanguage(tag) === to;
  const planned: Planned[] = [];
  let assumed = 0;
  for await (const row of readRows(path, options)) {
    const sides = row.translation ?? { [row.lang ?? source]: row.text ?? "" };
    const tags = Object.keys(sides);
    const from = tags.includes(source) ? source : tags[0];
    if (!row.translation && !row.lang && !options.from) assumed++;
    if (!tags.some(isTarget)) {
      const text = sides[from];
      planned.push({ row, sides, job: { key: journalKey(translator.id, from, to, text), text, from } });
    } else if (row.translation) planned.push({ row, sides });
    else options.onSkip?.({ file, line: row.line, reason: `already in ${to}` });
  }
  if (assumed)
    options.progress?.note(`${file}: rows that name no language are taken as English; --from names another.`);
  if (planned.length === 0) throw new InputError(`${file}: every row is in ${to} already. Is --from missing?`);
  return planned;
}

function refusals(cause: string, count: number): string {
  const others = count > 1 ? `, nor were ${count - 1} more` : "";
  return `not translated (${cause})${others}. Run the command again to retry, or with --skip-refused to go without`;
}

async function* parallelLines(planned: Planned[], { translations }: Journal, to: string): AsyncGenerator<string> {
  for (const { row, sides, job } of planned) {
    const translation = job ? { ...sides, [to]: translations.get(job.key) } : sides;
    const labels = row.labels && row.othersAbsent ? Object.keys(row.labels) : row.labels;
    yield `${JSON.stringify({ translation, label: row.label, labels, domain: row.domain })}\n`;
  }
}
