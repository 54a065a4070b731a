import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { readRows } from "@sentiglot/trainer/data/read";
import { packageFile } from "@sentiglot/trainer/host/package-files";

const REAL_FILES = [
  ...["ary", "de", "en", "es", "hi", "id", "pt", "ru", "zh"].map((lang) => `brighter/dev.${lang}.jsonl.gz`),
  "nsmc-resampled/dev.ko.jsonl.gz",
];
const FROM_EACH_FILE = 100;

/** A few sentences over and over would stay in the processor's cache, so the base's phrases make 500 more, in fours. */
async function writtenSentences(): Promise<string[]> {
  const sentences = (await readFile(packageFile("harness/rows/sentences.txt"), "utf8")).trim().split("\n");
  const open = new Map<string | undefined, string[]>();
  for await (const { text = "", lang } of readRows(packageFile("base/fast-reader/phrases.tsv"))) {
    const phrases = [...(open.get(lang) ?? []), text];
    if (phrases.length === 4) sentences.push(`${phrases.splice(0).join(", ")}.`);
    open.set(lang, phrases);
  }
  return sentences;
}

/** Sentences in several scripts: people's own from a folder of the public sets, or else those that a model wrote. */
export async function readSentences(dataDir?: string): Promise<string[]> {
  const random = seededRandom(1);
  if (!dataDir) return shuffled(random, await writtenSentences());
  const sentences: string[] = [];
  for (const file of REAL_FILES) {
    const texts: string[] = [];
    for await (const { text } of readRows(join(dataDir, file))) if (text) texts.push(text);
    sentences.push(...shuffled(random, texts).slice(0, FROM_EACH_FILE));
  }
  return shuffled(random, sentences);
}

/** Written for the benchmarks, with the punctuation and sentence lengths of a product review. */
export const REVIEWS: Record<string, string> = {
  en:
    "I bought this book for a long flight and could not put it down. The first chapters are slow, and the author " +
    "explains too much. After that the story takes off! Some of the characters felt thin, but the ending made up for it. ",
  zh: "这本书是朋友推荐的，买回来两天就看完了。前面几章节奏有点慢，作者解释得太多。后面的故事非常精彩！有些人物写得比较单薄，不过结局让人很满意。",
};

const LIMIT = 50_000;

function longest(unit: string): string {
  return [...unit.repeat(Math.ceil(LIMIT / [...unit].length))].slice(0, LIMIT).join("");
}

/** Texts at the limit: ordinary ones, and those that make the most work for each stage of the tokenizer. */
export const LONGEST: Record<string, string> = {
  "English reviews": longest(REVIEWS.en),
  "Chinese reviews": longest(REVIEWS.zh),
  "a sentence every two characters": longest("好。"),
  emoji: longest("😡🙂"),
  "full-width letters, each rewritten": longest("Ａ Ｂ "),
  "markup and entities": longest("<b>a</b>&amp;"),
  "combining marks": longest("\u0301"),
  "U+3300, four tokens each": longest("㌀"),
  "U+1F240, two units and three tokens each": longest("🉀"),
  "U+FDFA, 18 characters each": longest("ﷺ"),
  "U+FDFA, with work for every later pass": ` A 😡 soooo  www.example.com ${"ﷺ".repeat(LIMIT - 40)}`,
};
