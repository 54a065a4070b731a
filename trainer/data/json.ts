// JSON Lines, and JSON: a list of rows, an object that holds one such list, or objects one after another.
import type { InputError } from "@sentiglot/shared/core/errors";
import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { type ColumnOptions, isTextName } from "./columns.ts";
import { MAX_BUFFERED_BYTES, mebibytes } from "./limits.ts";
import { fenceRemedy, splitLines, type Text } from "./lines.ts";
import { escapeControls, lineError, quote } from "./messages.ts";
import { type Batch, isObject, lineUp, type NamedRow } from "./values.ts";

interface Item {
  line: number;
  value: unknown;
  /** It stands in no list, so it may hold the rows instead of being one. */
  top?: boolean;
}

/** May be past 2^53, as a tweet's id is. `JSON.parse` would round it. */
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

const MAX_DEPTH = 100;

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    const rounded = /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits));
    return rounded ? (BigInt(digits) as unknown as number) : Number(digits);
  }
}

export async function* readJsonLines(source: Text, options: ColumnOptions): AsyncGenerator<Batch> {
  const toBatch = batcher(source.file, options);
  for await (const lines of splitLines(source)) {
    yield toBatch(lines.map(({ line, text }) => ({ line, value: parseLine(text, line, source.file) })));
  }
}

function parseLine(source: string, line: number, file: string): unknown {
  // Also drops the byte-order mark that joining two files leaves.
  const text = source.trim();
  try {
    const value = JSON.parse(text);
    return isObject(value) && LONG_INTEGER.test(text) ? itemParser().write(text)[0].value : value;
  } catch (error) {
    throw notJson(file, line, text, error, "A line must hold one whole object, with no comment or spare comma");
  }
}

export async function* readJson({ file, chunks }: Text, options: ColumnOptions): AsyncGenerator<Batch> {
  const toBatch = batcher(file, options);
  const parser = itemParser();
  let piece = "";
  let unfinished = 0;
  const unwrap = (item: Item): Item[] =>
    heldRows(item, options)?.map((value) => ({ line: parser.lineOf(value) ?? item.line, value })) ?? [item];
  const orRefuse = (step: () => Item[], remedy: string): Item[] => {
    try {
      return step();
    } catch (error) {
      throw notJson(file, parser.line(), piece, error, remedy);
    }
  };
  for await (const chunk of chunks) {
    const items = chunk.split(/(?<=\n)/).flatMap((line) => {
      piece = line;
      return orRefuse(() => parser.write(line), "JSON allows no comments, and no comma after a last item");
    });
    unfinished = items.length ? 0 : unfinished + chunk.length;
    if (unfinished > MAX_BUFFERED_BYTES) {
      const cause = `one value is larger than the limit of ${mebibytes(MAX_BUFFERED_BYTES)}`;
      throw lineError(file, parser.line(), `${cause}. Save the rows as JSON Lines, or as a bare list`);
    }
    yield { ...toBatch(items.flatMap(unwrap)), lineOf: parser.lineOf };
  }
  yield toBatch(orRefuse(parser.end, "Is the file cut short?"));
}

interface ItemParser {
  /** Takes at most one line, and returns the items that it completes: of a list at the top, or else the top values. */
  write(text: string): Item[];
  end(): Item[];
  line(): number;
  /** Where an object began. */
  lineOf(value: object): number | undefined;
}

function itemParser(): ItemParser {
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ separator: "" });
  const items: Item[] = [];
  const openLines: number[] = [];
  const lines = new WeakMap<object, number>();
  let line = 1;
  let depth = 0;
  tokenizer.onToken = (token) => {
    if (token.token === TokenType.LEFT_BRACE) openLines.push(line);
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth++;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw new Error(`nested more than ${MAX_DEPTH} deep`);
    parser.write(token);
  };
  parser.onValue = ({ value, parent, stack }) => {
    const start = isObject(value) ? (openLines.pop() ?? line) : line;
    if (isObject(value)) lines.set(value, start);
    if (stack.length === 1 && Array.isArray(parent)) items.push({ line: start, value: parent.pop() });
    else if (stack.length === 0 && !Array.isArray(value)) items.push({ line: start, value, top: true });
  };
  return {
    write(text) {
      tokenizer.write(text);
      if (text.endsWith("\n")) line++;
      return items.splice(0);
    },
    end() {
      tokenizer.end();
      if (depth > 0) throw new Error("it ends inside a list or an object");
      return items.splice(0);
    },
    line: () => line,
    lineOf: (value) => lines.get(value),
  };
}

/** The rows of `{"data": [{"text": …}, {"text": …}]}`. Other lists are left for a path to reach. */
function heldRows({ value, top }: Item, options: ColumnOptions): object[] | undefined {
  if (!top || !isObject(value)) return undefined;
  const holdsText = (name: string): boolean => name === "translation" || isTextName(name, options);
  const isPath = options.textColumn?.includes(".");
  if (Object.entries(value).some(([name, held]) => (isPath || !Array.isArray(held)) && holdsText(name)))
    return undefined;
  const lists = Object.values(value).filter(
    (held): held is object[] => Array.isArray(held) && held.length > 0 && held.every(isObject),
  );
  return lists.length === 1 && lists[0].some((row) => Object.keys(row).some(holdsText)) ? lists[0] : undefined;
}

/** A bare string is a text. */
function batcher(file: string, { textColumn = "text" }: ColumnOptions): (items: Item[]) => Batch {
  const toBatch = lineUp(file);
  const named = ({ line, value }: Item): NamedRow => {
    const cells = typeof value === "string" ? { [textColumn]: value } : (value ?? {});
    if (!isObject(cells)) throw lineError(file, line, 'a row must be an object, such as {"text": "…"}');
    return { line, cells };
  };
  return (items) => toBatch(items.map(named));
}

function notJson(file: string, line: number, text: string, error: unknown, remedy: string): InputError {
  const cause = (error as Error).message.replace(/ at (chunk )?position.*| in state.*|, (\.{3})?".*/s, "");
  const fromPython = /:\s*(NaN|-?Infinity)\s*([,}]|$)/.test(text) && "JSON has no NaN or Infinity: write null";
  const advice = fenceRemedy(text) ?? (fromPython || remedy);
  return lineError(file, line, `not valid JSON (${escapeControls(cause)}) in ${quote(text.trim())}. ${advice}`);
}
