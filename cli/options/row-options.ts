import { INPUT_FORMATS, type ReadOptions } from "@sentiglot/trainer/data/row";
import { type Command, InvalidArgumentError, Option } from "commander";

/** Adds the options of every verb that reads rows. Commander names their values as `ReadOptions` does. */
export function withRowOptions(command: Command): Command {
  return command
    .option("--text-column <name>", "the text's column, or a dotted path; its position, if there is no header")
    .option("--label-column <name>", "the label's column, or a dotted path")
    .option("--label-separator <text>", 'what stands between several labels in one cell, such as ";"', parseSeparator)
    .option("--label-columns <names>", "a column for each label, with 0, 1 or a share: a,b,c", parseNames)
    .option("--encoding <name>", "the encoding of text files, such as windows-1252 or utf-16le (default: utf-8)")
    .addOption(
      new Option("--input-format <format>", "for text whose name and first lines mislead").choices(INPUT_FORMATS),
    )
    .option("--sheet <name>", "the sheet of a workbook, where several hold rows")
    .option("--map <pairs>", "turn values into labels, such as 1=negative,2=negative,5=positive", parseMap);
}

/** Picks the values of those options out of all of a verb's. */
export function rowOptions(options: ReadOptions): ReadOptions {
  const { textColumn, labelColumn, labelSeparator, labelColumns, encoding, inputFormat, sheet, map } = options;
  return { textColumn, labelColumn, labelSeparator, labelColumns, encoding, inputFormat, sheet, map };
}

function parseSeparator(separator: string): string {
  if (!separator) throw new InvalidArgumentError('Give at least one character, such as ";".');
  return separator.replace("\\n", "\n").replace("\\t", "\t");
}

function parseNames(list: string, earlier: string[] = []): string[] {
  const names = list
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError("Name the columns, as in insult,threat.");
  return [...earlier, ...names];
}

function parseMap(pairs: string, earlier: Record<string, string> = {}): Record<string, string> {
  const map = new Map(Object.entries(earlier));
  for (const pair of pairs.split(",").filter((part) => part.trim())) {
    const [value, label, ...rest] = pair.split("=").map((part) => part.trim());
    if (!value || !label || rest.length) throw new InvalidArgumentError(`Write "${pair}" as VALUE=LABEL.`);
    if ((map.get(value) ?? label) !== label) throw new InvalidArgumentError(`"${value}" is given two labels.`);
    map.set(value, label);
  }
  return Object.fromEntries(map);
}
