import type { Classification, Classifier, ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import { primaryLanguage } from "@sentiglot/shared/text/language";
import { fileName, lineError, quoteAll } from "../data/messages.ts";
import { NO_TEXT, readWholeRows } from "../data/read.ts";
import type { ReadOptions, Row } from "../data/row.ts";
import { isBlank } from "../data/values.ts";
import { type Progress, SILENT } from "../host/progress.ts";

/** Every `count`th row, from row number `index`. Shard 0 is shard `count`, so shards may be numbered from 0 or from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface PredictOptions extends ReadOptions, ClassifyOptions {
  /** The hint for rows that name no language, and the side to read of parallel rows. */
  lang?: string;
  shard?: Shard;
  progress?: Progress;
}

export interface PredictedRow {
  line: number;
  /** The user's own columns, and this row's cells in their order. */
  names: string[];
  values: unknown[];
  /** Both are absent for a row without text, which keeps its place among the others. */
  text?: string;
  result?: Classification;
}

/** Classifies a file's rows in order, holding a few at a time. `-` is standard input. */
export async function* predictFile(
  classifier: Classifier,
  path: string,
  options: PredictOptions = {},
): AsyncGenerator<PredictedRow> {
  const file = fileName(path);
  const task = (options.progress ?? SILENT).task("Classifying");
  let number = 0;
  try {
    for await (const batch of readWholeRows(path, { ...options, ignoreLabels: true })) {
      for (const { line, names, values, row } of batch) {
        if (!inShard(++number, options.shard)) continue;
        const input = row && rowInput(row, file, options.lang);
        if (!input) options.onSkip?.({ file, line, reason: NO_TEXT });
        task.advance(1, "rows");
        yield { line, names, values, text: input?.text, result: input && classifier.classify(input, options) };
      }
    }
  } finally {
    task.finish();
  }
}

/** Texts as the rows of a file that has only that column. */
export function predictTexts(classifier: Classifier, texts: string[], options: PredictOptions = {}): PredictedRow[] {
  return texts.flatMap((text, index) => {
    if (isBlank(text)) throw new InputError(`text ${index + 1} is empty`);
    if (!inShard(index + 1, options.shard)) return [];
    const result = classifier.classify({ text, lang: options.lang }, options);
    return [{ line: index + 1, names: ["text"], values: [text], text, result }];
  });
}

function inShard(number: number, shard: Shard | undefined): boolean {
  return !shard || number % shard.count === shard.index % shard.count;
}

function rowInput(row: Row, file: string, lang: string | undefined): TextInput {
  if (row.text !== undefined) return { text: row.text, lang: row.lang ?? lang };
  const sides = Object.entries(row.translation ?? {});
  const side = sides.find(([tag]) => lang && primaryLanguage(tag) === primaryLanguage(lang));
  if (side) return { text: side[1], lang };
  const tags = quoteAll(sides.map(([tag]) => tag));
  throw lineError(file, row.line, `a parallel row, in ${tags}. Choose a side with --lang`);
}
