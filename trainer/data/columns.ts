// Which column holds what.
import { InputError } from "@sentiglot/shared/core/errors";
import { quote, quoteAll } from "./messages.ts";
import type { ReadOptions } from "./row.ts";

/** Positions among a file's columns. */
export interface Columns {
  text?: number;
  translation?: number;
  label?: number;
  lang?: number;
  domain?: number;
}

export interface ColumnOptions extends Pick<ReadOptions, "textColumn" | "labelColumn"> {
  /** Looks for no label column, so that none can be ambiguous or broken. */
  ignoreLabels?: boolean;
}

/** Equal for `Review Text`, `review_text` and `reviewText`. */
export function columnKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_.\-\u200b]/g, "");
}

const keys = (names: string): Set<string> => new Set(names.split(" ").map(columnKey));

const TEXT_NAMES = keys(
  "text texts review reviews review_text review_body review_content comment comments comment_text tweet tweets " +
    "tweet_text full_text sentence sentences message messages content body feedback post document phrase utterance " +
    "texte commentaire avis texto comentario comentário reseña testo recensione commento kommentar rezension tekst " +
    "teks ulasan yorum metin текст отзыв комментарий نص النص 文本 评论 評論 内容 內容 テキスト 本文 レビュー コメント 텍스트 리뷰 댓글",
);
const LABEL_NAMES = keys(
  "label labels sentiment polarity class category target tag emotion intent topic toxic is_toxic " +
    "rating stars star_rating score étiquette catégorie etiqueta sentimiento categoría sentimento categoria rótulo " +
    "etichetta kategorie klasse etiket sentimen метка тональность категория التصنيف 标签 標籤 情感 类别 ラベル 感情 레이블 라벨",
);
const LANG_NAMES = ["lang", "language", "languagecode", "locale"];
const OTHER_NAMES = new Set(["id", "domain", "date", ...LANG_NAMES]);

export function isTextName(name: string, { textColumn }: ColumnOptions): boolean {
  return textColumn === undefined ? TEXT_NAMES.has(columnKey(name)) : columnKey(name) === columnKey(textColumn);
}

/** Whether it names a usual column other than the text's, which marks its row as a header. */
export function isCompanionName(name: string, { labelColumn }: ColumnOptions): boolean {
  const key = columnKey(name);
  return LABEL_NAMES.has(key) || OTHER_NAMES.has(key) || (labelColumn !== undefined && key === columnKey(labelColumn));
}

/** The column `answer` beside a label, where someone was asked whether the label is right. */
export function findVerdict(names: string[], { textColumn, labelColumn }: ColumnOptions): number {
  const asked =
    labelColumn !== undefined || names.some((name) => name === "accept" || LABEL_NAMES.has(columnKey(name)));
  const chosen = [textColumn, labelColumn].some((name) => columnKey(name ?? "") === "answer");
  return asked && !chosen ? names.map(columnKey).indexOf("answer") : -1;
}

/** Gives the columns their meanings. `where` opens the message if the text's is missing, or one is ambiguous. */
export function findColumns(names: string[], options: ColumnOptions, where: string): Columns {
  const nameKeys = names.map(columnKey);
  const positions = (test: (key: string, position: number) => boolean): number[] =>
    nameKeys.flatMap((key, position) => (test(key, position) ? [position] : []));

  function choose(role: "text" | "label", usual: Set<string>, chosen?: string, taken?: number): number | undefined {
    const preferences =
      chosen === undefined
        ? [positions((key) => key === role), positions((key) => usual.has(key))]
        : [positions((_, at) => names[at] === chosen), positions((key) => key === columnKey(chosen))];
    const found = preferences.map((list) => list.filter((at) => at !== taken)).find((list) => list.length) ?? [];
    if (found.length > 1) {
      const candidates = found.map((at) => names[at]);
      const remedy = new Set(candidates).size > 1 ? `Choose with --${role}-column` : "Rename all but one";
      throw new InputError(`${where}: the ${role} could be in any of ${quoteAll(candidates)}. ${remedy}`);
    }
    if (found.length === 0 && chosen !== undefined) {
      throw new InputError(`${where}: --${role}-column ${quote(chosen)} is none of the columns ${quoteAll(names)}`);
    }
    return found[0];
  }

  const text = choose("text", TEXT_NAMES, options.textColumn);
  const [translation] = options.textColumn === undefined ? positions((key) => key === "translation") : [];
  if (text === undefined && translation === undefined) {
    throw new InputError(`${where}: no text column among ${quoteAll(names)}. Name it with --text-column`);
  }
  return {
    text,
    translation,
    label: options.ignoreLabels ? undefined : choose("label", LABEL_NAMES, options.labelColumn, text),
    lang: LANG_NAMES.flatMap((name) => positions((key) => key === name))[0],
    domain: positions((key) => key === "domain")[0],
  };
}
