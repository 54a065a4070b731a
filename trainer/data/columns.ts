// Which column holds what.
import { InputError } from "@sentiglot/shared/core/errors";
import { quote, quoteAll } from "./messages.ts";
import { columnKey, firstStep, suggestPaths } from "./paths.ts";
import type { ReadOptions } from "./row.ts";
import type { Batch } from "./values.ts";

export interface LabelColumn {
  at: number;
  /** What is left to follow inside the cell. */
  path: string;
  /** For messages: the column's, or the whole path. */
  name: string;
}

/** Positions among a file's columns. */
export interface Columns {
  text?: number;
  translation?: number;
  label?: LabelColumn;
  /** The column `labels`, for a row that has nothing in the column `label`. */
  labels?: LabelColumn;
  /** A column for each label. */
  labelEach?: (LabelColumn & { label: string })[];
  lang?: number;
  domain?: number;
}

export interface ColumnOptions
  extends Pick<ReadOptions, "textColumn" | "labelColumn" | "labelColumns" | "labelSeparator"> {
  /** Looks for no label column, so that none can be ambiguous or broken. */
  ignoreLabels?: boolean;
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

/** Whether the column is the one that an option names, or the start of its path. */
function leadsTo(name: string, path: string | undefined): boolean {
  return path !== undefined && firstStep([name], path) !== undefined;
}

export function isTextName(name: string, { textColumn }: ColumnOptions): boolean {
  return textColumn === undefined ? TEXT_NAMES.has(columnKey(name)) : leadsTo(name, textColumn);
}

/** Whether it names a usual column other than the text's, which marks its row as a header. */
export function isCompanionName(name: string, { labelColumn, labelColumns = [] }: ColumnOptions): boolean {
  const key = columnKey(name);
  return (
    LABEL_NAMES.has(key) || OTHER_NAMES.has(key) || [labelColumn, ...labelColumns].some((path) => leadsTo(name, path))
  );
}

/** The column `answer` beside a label, where someone was asked whether the label is right. */
export function findVerdict(names: string[], { textColumn, labelColumn }: ColumnOptions): number {
  const asked =
    labelColumn !== undefined || names.some((name) => name === "accept" || LABEL_NAMES.has(columnKey(name)));
  const chosen = [textColumn, labelColumn].some((name) => columnKey(name ?? "") === "answer");
  return asked && !chosen ? names.map(columnKey).indexOf("answer") : -1;
}

/** Gives the columns their meanings. `file` opens the message if the text's is missing, or one is ambiguous. */
export function findColumns({ names, rows }: Batch, options: ColumnOptions, file: string): Columns {
  const { textColumn, labelColumn, labelColumns, labelSeparator } = options;
  // Beside the text `comments.text`, the column `comments.label` is a label's.
  const nameKeys = names.map((name) => {
    const dot = name.lastIndexOf(".");
    return columnKey(dot > 0 && leadsTo(name.slice(0, dot), textColumn) ? name.slice(dot + 1) : name);
  });
  const positions = (test: (key: string, position: number) => boolean): number[] =>
    nameKeys.flatMap((key, position) => (test(key, position) ? [position] : []));
  const called = (name: string): number[] => positions((key) => key === name);
  const refuse = (cause: string): never => {
    throw new InputError(`${file}, line ${rows[0].line}: ${cause}${suggestPaths(names, rows)}`);
  };

  function only(role: string, preferences: number[][], taken?: number): number | undefined {
    const found = preferences.map((list) => list.filter((at) => at !== taken)).find((list) => list.length) ?? [];
    if (found.length < 2) return found[0];
    const candidates = found.map((at) => names[at]);
    const remedy = new Set(candidates).size > 1 ? `Choose with --${role}-column` : "Rename all but one";
    throw new InputError(`${file}: the ${role} could be in any of ${quoteAll(candidates)}. ${remedy}`);
  }

  function chosen(role: string, option: string, name: string, taken?: number): LabelColumn {
    const step = firstStep(names, name);
    const own = [
      positions((_, at) => names[at] === name),
      positions((_, at) => columnKey(names[at]) === columnKey(name)),
    ];
    const at = only(role, [...own, positions((_, at) => names[at] === step?.name)], taken);
    if (at === undefined) return refuse(`${option} ${quote(name)} is none of the columns ${quoteAll(names)}`);
    return own[1].includes(at) ? { at, path: "", name: names[at] } : { at, path: step?.rest ?? "", name };
  }

  const text =
    textColumn === undefined
      ? only("text", [called("text"), positions((key) => TEXT_NAMES.has(key))])
      : chosen("text", "--text-column", textColumn).at;
  const [translation] = textColumn === undefined ? called("translation") : [];
  if (text === undefined && translation === undefined) {
    refuse(`no text column among ${quoteAll(names)}. Name it with --text-column`);
  }

  function findLabels(): Columns {
    if (labelColumns && (labelColumn ?? labelSeparator) !== undefined) {
      throw new InputError("--label-columns goes with neither --label-column nor --label-separator. Leave one out");
    }
    if (labelColumn !== undefined) return { label: chosen("label", "--label-column", labelColumn, text) };
    if (labelColumns) {
      const each = labelColumns.map((name) => chosen("label", "--label-columns", name, text));
      const labelOf = ({ path, name }: LabelColumn): string =>
        path || leadsTo(name.replace(/\.[^.]*$/, ""), textColumn) ? name.replace(/.*\./, "") : name;
      return { labelEach: each.map((column) => ({ ...column, label: labelOf(column) })) };
    }
    const at = only("label", [called("label"), called("labels"), positions((key) => LABEL_NAMES.has(key))], text);
    const column = (at?: number): LabelColumn | undefined =>
      at === undefined ? undefined : { at, path: "", name: names[at] };
    return { label: column(at), labels: column(called("labels").find((other) => other !== at && other !== text)) };
  }

  const innermost = (list: number[]): number | undefined =>
    list.toSorted((a, b) => names[b].split(".").length - names[a].split(".").length)[0];
  return {
    text,
    translation,
    ...(options.ignoreLabels ? {} : findLabels()),
    lang: innermost(LANG_NAMES.flatMap(called)),
    domain: innermost(called("domain")),
  };
}
