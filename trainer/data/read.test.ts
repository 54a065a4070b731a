import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { jsonLines, scratchFile, scratchFolder, workbook } from "../../harness/host/files.ts";
import { MAX_ROW_CHARACTERS, MIB } from "./limits.ts";
import { readRows, readWholeRows } from "./read.ts";

async function read(name, content, options = {}) {
  const [rows, skipped] = [[], []];
  const onSkip = ({ line, reason }) => skipped.push(`${line}: ${reason}`);
  for await (const row of readRows(scratchFile(name, content), { ...options, onSkip })) rows.push(row);
  return { rows, skipped, pairs: rows.map(({ text, label }) => [text, label]), lines: rows.map(({ line }) => line) };
}

async function refusal(name, content, options = {}) {
  const error = await read(name, content, options).then(
    ({ rows }) => expect.fail(`read as ${JSON.stringify(rows)}`),
    (error) => error,
  );
  expect(error.name, error.message).toBe("InputError");
  return error.message.replace(/^\S*sentiglot-\w+./, "");
}

const parquet = (columns, options = {}) =>
  new Uint8Array(
    parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })), ...options }),
  );

const PAIRS = [
  ["Très bon, merci", "good"],
  ['She said "no"; 不好', "bad"],
];
const OBJECTS = PAIRS.map(([text, label]) => ({ text, label }));
const CSV = 'text,label\n"Très bon, merci",good\n"She said ""no""; 不好",bad\n';
const TSV = 'text\tlabel\nTrès bon, merci\tgood\nShe said "no"; 不好\tbad\n';
const SHEET = [["text", "label"], ...PAIRS];
const PARQUET = parquet({ text: PAIRS.map(([text]) => text), label: ["good", "bad"] }, { rowGroupSize: 1 });

describe("every format gives the same rows", () => {
  const files = {
    "a.csv": CSV,
    "a.tsv": TSV,
    "a.jsonl": jsonLines(OBJECTS),
    "a.json": JSON.stringify(OBJECTS, null, 2),
    "held.json": JSON.stringify({ count: 2, data: OBJECTS }),
    "joined.json": OBJECTS.map((row) => JSON.stringify(row, null, 2)).join("\n"),
    "a.txt": PAIRS.map(([text, label]) => `__label__${label} ${text}\n`).join(""),
    "a.xlsx": workbook({ Reviews: SHEET }),
    "a.parquet": PARQUET,
  };
  test.each(Object.keys(files))("%s: by its name, gzipped, and with no name to go by", async (name) => {
    expect((await read(name, files[name])).pairs).toEqual(PAIRS);
    expect((await read(`${name.toUpperCase()}.GZ`, gzipSync(files[name]))).pairs).toEqual(PAIRS);
    expect((await read("export", files[name])).pairs).toEqual(PAIRS);
  });
});

describe("a table as people save it", () => {
  const variants = {
    "byte-order mark": `\ufeff${CSV}`,
    "UTF-16 with its mark": Buffer.from(`\ufeff${TSV}`, "utf16le"),
    "Windows line ends": CSV.replaceAll("\n", "\r\n"),
    "old Mac line ends": CSV.replaceAll("\n", "\r"),
    "no last line end": CSV.trimEnd(),
    semicolons: 'text;label\nTrès bon, merci;good\n"She said ""no""; 不好";bad\n',
    "Excel's sep line": 'sep=;\ntext;label\nTrès bon, merci;good\n"She said ""no""; 不好";bad\n',
    bars: TSV.replaceAll("\t", "|"),
    "a title": `Reviews\n\n${CSV}`,
    "a title with a comma": `Reviews, May 2024\n${CSV}`,
    "spaces after quotes": '"text" ,"label" \n"Très bon, merci" ,"good" \n"She said ""no""; 不好" ,"bad" \n',
    "a padded title": `Customer feedback,\n,\n${CSV}`,
    "export details": `Exported,2024-05-01\nSource,shop\n${CSV}`,
    "empty rows": `\n${CSV.replace("good\n", "good\n\n   \n,\n")},\n\n`,
    "other names": CSV.replace("text,label", "Review Text , SENTIMENT"),
    "spaces after commas": 'text, label\n "Très bon, merci", good \n"She said ""no""; 不好", bad\n',
    "a delimiter after every row": CSV.replaceAll("\n", ",\n"),
    "a delimiter after every row but the header": CSV.replace(/(good|bad)\n/g, "$1,\n"),
    "a delimiter after the header alone": CSV.replace("label", "label,"),
    "two files joined": CSV.replace("good\n", "good\n\ufefftext,label\n"),
    "rivals to text and label": stringify([
      ["review", "text", "stars", "label"],
      ...PAIRS.map(([a, b]) => ["x", a, 1, b]),
    ]),
  };
  test.each(Object.keys(variants))("%s", async (name) => {
    expect((await read("a.csv", variants[name])).pairs).toEqual(PAIRS);
    expect((await read("a.txt", variants[name])).pairs).toEqual(PAIRS);
  });

  test("any cells survive any delimiter and line end, and keep their line", async () => {
    const text = fc
      .array(fc.constantFrom("a", "é", "好", "😡", " ", ",", ";", "|", '"', "\n", "\\"), { maxLength: 8 })
      .map((parts) => parts.join(""))
      .filter((text) => text.trim() !== "");
    const files = [
      fc.array(text, { minLength: 1 }),
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("\n", "\r\n", "\r"),
    ];
    await fc.assert(
      fc.asyncProperty(...files, async (texts, delimiter, end) => {
        const records = [["id", "text", "label"], ...texts.map((text, id) => [id, text, "x"])];
        const csv = stringify(records, { delimiter, quoted_match: /^ /g }).replaceAll("\n", end);
        const { rows } = await read("a.csv", csv);
        expect(rows.map((row) => row.text)).toEqual(texts);
        expect(rows.at(-1).line).toBe(
          2 +
            texts
              .slice(0, -1)
              .map((text) => `${text}\n`)
              .join("")
              .split("\n").length -
            1,
        );
      }),
    );
  });

  test("characters and line ends that straddle chunks stay whole", async () => {
    const texts = Array.from({ length: 20_000 }, (_, n) => `好😡\n${n}`);
    const csv = `text,label\n${texts.map((text) => `"${text}",a\n`).join("")}`.replaceAll("\n", "\r\n");
    const { rows } = await read("a.csv", csv);
    expect(rows.map(({ text, line }) => `${text} ${line}`).join()).toBe(
      texts.map((t, n) => `${t} ${2 + 2 * n}`).join(),
    );
  });

  test("what is left out is reported", async () => {
    const { skipped, lines } = await read("a.csv", "May\n\nid,text,label\n1,Fine,a\n2,,b\n3,#NAME?,b\nTotal,,\n");
    expect(lines).toEqual([4]);
    expect(skipped).toEqual(["1: above the header", "5: no text", "6: no text", "7: no text"]);
  });

  test("a survey's further header rows are skipped, also where two exports were joined", async () => {
    const names = ["EndDate", "ResponseId", "Comment"];
    const top = [names, ["End Date", "Response ID", "What else?"], names.map((id) => JSON.stringify({ ImportId: id }))];
    const [first, second] = [
      ["May", "R1", "Slow"],
      ["June", "R2", "Fine"],
    ];
    const joined = await read("a.csv", stringify([...top, first, ...top, second]));
    expect([joined.lines, joined.skipped.length]).toEqual([[4, 8], 5]);
    expect((await read("a.csv", stringify([...top, first]), { textColumn: "What else?" })).lines).toEqual([4]);
    expect((await read("a.xlsx", workbook({ Data: [names, top[1], first] }))).lines).toEqual([3]);
    expect((await read("a.csv", "id,Comment\n,Open-Ended Response\n1,Slow\n")).lines).toEqual([3]);
    expect((await read("a.csv", "text,spam,rude\nBuy it fool,Spam,Rude\n")).lines).toEqual([2]);
  });

  test("one column keeps its commas, and a row is not taken for its header", async () => {
    const { rows } = await read("a.csv", 'text\nGood, cheap\nok, comment\n"Two\nlines"\n');
    expect(rows.map(({ text }) => text)).toEqual(["Good, cheap", "ok, comment", "Two\nlines"]);
  });

  test("quotes that are plainly text stay", async () => {
    const { pairs } = await read("a.csv", 'text,label\nA 5" screen,a\n"Wow" she said,b\n');
    expect(pairs.map(([text]) => text)).toEqual(['A 5" screen', '"Wow" she said']);
  });

  test("columns can be given by position, with or without a header", async () => {
    const options = { textColumn: "1", labelColumn: "2" };
    for (const file of [CSV, TSV, CSV.slice(11), TSV.slice(11)]) {
      expect((await read("a.csv", file, options)).pairs).toEqual(PAIRS);
    }
  });

  test("unquoted TSV is read when asked for", async () => {
    const { pairs } = await read("a.tsv", 'text\tlabel\n"Open\ta\nShut"\tb\n', { inputFormat: "unquoted-tsv" });
    expect(pairs).toEqual([
      ['"Open', "a"],
      ['Shut"', "b"],
    ]);
  });
});

describe("plain lines", () => {
  test.each([
    ["Thanks, message\nAll good\nNot bad"],
    ["Good, cheap\nBad, dear\nFine, I guess"],
    ["Great\ncomment\n"],
    ["[deleted]\n{sigh}"],
    ['"Quoted" start\n"Open quote\nLast'],
    ["What is __label__x for?\nNo idea"],
    ["# of stars: none\n// fine"],
  ])("%j is not taken for another format", async (content) => {
    expect((await read("a.txt", content)).rows.map(({ text }) => text)).toEqual(content.trim().split("\n"));
  });

  test("a format that is named is not guessed", async () => {
    expect((await read("a.csv", "text,label\na,b", { inputFormat: "lines" })).rows).toHaveLength(2);
  });
});

describe("values", () => {
  test("labels of any type become tidy text, and lost ones none", async () => {
    const labels = [
      5,
      "5.0",
      "5E+00",
      true,
      ["a"],
      " very\u00a0 good ",
      "e\u0301",
      "1.10",
      "007",
      "",
      null,
      [],
      "#N/A",
    ];
    const { rows } = await read("a.jsonl", jsonLines(labels.map((label) => ({ text: "x", label }))));
    expect(rows.map(({ label }) => label ?? "-").join()).toBe("5,5,5,true,a,very good,é,1.10,007,-,-,-,-");
  });

  test("languages become tags", async () => {
    const { rows } = await read("a.csv", "text,Language\na,EN\nb,pt_BR\nc,German\nd,français\ne,ｅｎ.\nf,Hebrew\ng,\n");
    expect(rows.map(({ lang }) => lang)).toEqual(["en", "pt-br", "de", "fr", "en", "he", undefined]);
  });

  test("a map turns values into labels and reports the rest", async () => {
    const csv = "text,stars\na,1\nb,3\nc,5.0\nd,\ne,Good\n";
    const { pairs, skipped } = await read("a.csv", csv, { map: { 1: "bad", 5: "good" } });
    expect(pairs).toEqual([
      ["a", "bad"],
      ["c", "good"],
      ["d", undefined],
      ["e", "good"],
    ]);
    expect(skipped).toEqual(['3: --map has no label for "3"']);
  });

  test("a label that was rejected or passed over is not read as true", async () => {
    const rows = ["accept", "reject", "ignore", undefined].map((answer) => ({ text: "a", label: "spam", answer }));
    const { lines, skipped } = await read("a.jsonl", jsonLines(rows));
    expect([lines, skipped.length]).toEqual([[1, 4], 2]);
    expect((await read("a.jsonl", jsonLines(rows), { labelColumn: "answer" })).lines).toEqual([1, 2, 3, 4]);
    expect((await read("a.csv", "text,answer\na,reject\n")).lines).toEqual([2]);
  });

  test("parallel rows keep their sides, and one with an empty side is reported", async () => {
    const rows = [
      { translation: { en: "Good", DE: "Gut" }, label: "a", domain: "dvd" },
      { translation: { en: "x", de: "" } },
    ];
    expect(await read("a.jsonl", jsonLines(rows))).toMatchObject({
      rows: [{ line: 1, translation: { en: "Good", de: "Gut" }, label: "a", domain: "dvd" }],
      skipped: ["2: no text"],
    });
  });

  test("a row without its label does not borrow another column's", async () => {
    const rows = [
      { text: "a", category: "toys" },
      { text: "b", category: "toys", label: "good" },
    ];
    expect((await read("a.jsonl", jsonLines(rows))).pairs).toEqual([
      ["a", undefined],
      ["b", "good"],
    ]);
  });

  test.each([true, false])("a list inside a row is not taken for the rows (in a list: %s)", async (listed) => {
    const rows = [{ text: null, entities: [{ text: "inner" }] }, { text: "outer" }];
    expect((await read("a.json", listed ? JSON.stringify(rows) : jsonLines(rows))).pairs).toEqual([
      ["outer", undefined],
    ]);
  });

  test("a JSON row knows the line that it starts on", async () => {
    expect((await read("a.json", JSON.stringify(OBJECTS, null, 2))).lines).toEqual([2, 6]);
    expect((await read("a.json", JSON.stringify({ data: OBJECTS }, null, 2))).lines).toEqual([3, 7]);
  });

  test.each(["a.json", "a.jsonl"])("a 64-bit id in %s is not rounded", async (name) => {
    const path = scratchFile(name, '{"id": 1234567890123456789, "text": "a"}\n');
    const { value } = await readWholeRows(path, {}).next();
    expect(value[0].values).toEqual([1234567890123456789n, "a"]);
  });

  test.each([
    ["windows-1252", [0x80, 0x93, 0xe9], "€“é"],
    ["euc-kr", [0x8c, 0x63], "똠"],
    ["shift_jis", [0x95, 0x5c], "表"],
    ["gb18030", [0xd6, 0xd0], "中"],
  ])("%s is decoded", async (encoding, bytes, text) => {
    expect((await read("a.txt", new Uint8Array(bytes), { encoding })).rows[0].text).toBe(text);
  });
});

describe("a workbook", () => {
  test("is read from the sheet that has the rows, wherever they stand on it", async () => {
    const offset = [["Report"], [], ...SHEET.map((row) => [null, ...row])];
    const { pairs, lines, skipped } = await read("a.xlsx", workbook({ Notes: [["Comments"], ["None"]], Data: offset }));
    expect([pairs, lines]).toEqual([PAIRS, [4, 5]]);
    expect(skipped).toContain('2: on the sheet "Notes", while "Data" is read');
  });

  test("with two sheets of rows needs to be told which", async () => {
    const file = workbook({ May: SHEET.slice(0, 2), June: SHEET });
    expect(await refusal("a.xlsx", file)).toMatch(/"May", "June". Choose with --sheet/);
    expect((await read("a.xlsx", file, { sheet: "june" })).pairs).toEqual(PAIRS);
    expect(await refusal("a.xlsx", file, { sheet: "July" })).toMatch(/"July" is none of the sheets/);
  });
});

describe("a refusal names the file, the line and the remedy", () => {
  const latin1 = (text) => Buffer.from(text, "latin1");
  const manyRows = "text,label\n".concat("fine,a\n".repeat(20_000));
  const far = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>';
  const gzipBomb = () => Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(MIB, "a\n"))));
  const hollowed = () => {
    const file = parquet({ text: Array.from({ length: 3000 }, (_, n) => `text ${n}`) });
    return Buffer.concat([file.subarray(0, 100), file.subarray(-1000)]);
  };
  // The writer makes no checksums. This page header gives a type, two sizes of 1, and a checksum of 1.
  const wrongChecksum = () => {
    const file = Buffer.from(parquet({ text: ["good"] }));
    file.set([0x15, 6, 0x15, 2, 0x15, 2, 0x15, 2, 0], 4);
    return file;
  };
  const zipBomb = () => {
    const zip = Buffer.from(workbook({ Data: [[randomBytes(MIB).toString("base64")]] }));
    zip.writeUInt32LE(2 ** 30, zip.lastIndexOf("PK\x01\x02") + 24);
    return zip;
  };
  const cases = [
    ["a.csv", latin1("text,label\nok,a\ncafé,b\n"), /^a.csv: the bytes are not UTF-8.*--encoding/],
    ["a.csv", latin1(`${manyRows}café,b\n`), /the bytes are not UTF-8/],
    ["a.txt", Buffer.from("ok\n好").subarray(0, -1), /the bytes are not UTF-8/],
    ["a.txt", Buffer.from("good\nbad", "utf16le"), /line 1: holds NUL.*--encoding/],
    ["a.csv", CSV, /"klingon" is not known/, { encoding: "klingon" }],
    ["a.csv", "review,comment\na,b", /the text could be in any of "review", "comment". Choose with --text-column/],
    ["a.csv", "text,stars,sentiment\na,1,b", /any of "stars", "sentiment". Choose with --label-column/],
    ["a.csv", "text,text\na,b", /Rename all but one/],
    ["a.csv", "id;Meinung\n1;gut", /line 1: no text column among "id", "Meinung". Name it with --text-column/],
    ["a.txt", "id,Meinung\n1,gut\n2,schlecht", /no text column among "id", "Meinung".*--input-format lines/],
    ["a.txt", "Good\t1\nBad\t0\nFine\t1", /give its position if there is no header/],
    ["a.csv", "id,type,words\n1,review,Fine", /line 1: no text column/],
    ["a.csv", CSV, /--text-column "body" is none of the columns "text", "label"/, { textColumn: "body" }],
    ["a.csv", CSV, /--label-column "mood" is none of the columns/, { labelColumn: "mood" }],
    ["a.csv", 'text,label\n"a\nb",x\n\nGood, cheap,a\n', /line 5: 3 cells where 2 are expected. Put double quotes/],
    ["a.csv", "text,label,note\nok,a,\nGood, cheap,a,\n", /line 3: 4 cells where 3 are expected/],
    ["a.csv", "text,label\nBroken\nline,a\n", /line 2: 1 cell where 2 are expected/],
    ["a.csv", 'Title\ntext,label\nok,a\n\n"Open,a\nnext,b\n', /line 5: a quote opens a cell and is not closed/],
    ["a.csv", 'Title\n\ntext,label\n"Open,a\nnext,b\n', /line 4: a quote opens/],
    ["a.csv", 'text,label\n"Open,a\n"Fine",b\n', /line 2: a quote opens/],
    ["a.csv", 'text,label\n"Open,a\nA 5" screen,b\n', /line 2: a quote opens/],
    ["a.csv", 'text,label\n"Open,a\n"Fine ""Open,a",b\n', /line 2: a quote opens/],
    ["a.tsv", 'text\tlabel\n"Open\ta\nShut"\tb\n', /line 2: a quote opens.*--input-format unquoted-tsv/],
    ["a.csv", `\`\`\`csv\n${CSV}\`\`\`\n`, /line 5: .*code fence/],
    ["a.jsonl", '{"text":"a"}\n\n{"text":"b"\n', /^a.jsonl, line 3: not valid JSON/],
    ["a.jsonl", '{"text":"a","stars":NaN}', /line 1: .*no NaN/],
    ["a.txt", '// exported\n{"text":"a"}\n{"text":"b"}', /line 1: not valid JSON/],
    ["a.json", '[\n{"text":"a"},\n]', /line 3: not valid JSON.*comma/],
    ["a.json", '[{"text":"a"},', /cut short/],
    ["a.json", "[".repeat(1000), /nested more than/],
    ["a.json", '{"text":{"0":"a","1":"b"}}', /"text" holds an object.*orient="records"/],
    ["a.jsonl", '{"text":"a"}\n5', /line 2: a row must be an object/],
    ["a.jsonl", '{"text":"a"}\n{"Text":"b"}', /any of "text", "Text"/],
    ["a.jsonl", `${'{"text":"a","tag":"b"}\n'.repeat(9000)}{"text":"a","label":"b"}`, /any of "tag", "label"/],
    ["a.jsonl", '{"translation":{"en":["a"]}}', /line 1: a translation must be texts by language/],
    ["a.csv", "", /^a.csv: has no rows/],
    ["a.csv", "text,label\n", /has no rows/],
    ["a.csv", "text,stars\na,3", /every row was skipped \(--map has no label for "3"\)/, { map: { 1: "bad" } }],
    ["a.csv.gz", gzipSync(manyRows).subarray(0, -20), /gzip data is damaged or cut short/],
    ["a.xlsx", workbook({ Data: SHEET }).subarray(0, -30), /workbook is damaged or cut short/],
    ["a.xlsx", CSV, /not the .xlsx file that its name says/],
    ["a.zip", zipSync({ "a.csv": Buffer.from(CSV) }), /zip archive that is no xlsx workbook/],
    ["a.xls", latin1("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), /save any other file as CSV/],
    ["a.parquet", hollowed(), /Parquet data is damaged/],
    ["a.parquet", wrongChecksum(), /a page does not match its checksum/],
    ["a.parquet", PARQUET.subarray(0, -10), /Parquet data is damaged or cut short/],
    ["a.parquet", parquet({ text: [new Uint8Array([0xe9])] }), /line 1: "text" holds bytes that are not UTF-8/],
    ["a.txt", `ok\n${"a".repeat(MAX_ROW_CHARACTERS + 1)}`, /line 2: longer than the limit/],
    ["a.csv", `text,label\nok,a\n"${"a\n".repeat(MAX_ROW_CHARACTERS)}`, /line 3: longer than the limit.*quote/],
    ["a.txt.gz", gzipBomb(), /expands more than 200 times/],
    ["a.xlsx", zipBomb(), /unpacks to 1025 MiB, past the limit/],
    ["a.xlsx", workbook({ Data: far }), /span more than the limit/],
    ["a.csv", "id,\u001b[2J\u009b\n1,2", /among "id", "\\u001b\[2J\\u009b"/],
  ];
  test.each(cases.map(([name, content, message, options]) => ({ name, content, message, options })))(
    "$name: $message",
    async ({ name, content, message, options }) => expect(await refusal(name, content, options)).toMatch(message),
  );

  test("a missing file, a folder and a URL", async () => {
    const first = (path) => readRows(path)[Symbol.asyncIterator]().next();
    await expect(first(`${scratchFolder()}/a.csv`)).rejects.toThrow(/a.csv: no such file/);
    await expect(first(scratchFolder())).rejects.toThrow(/a folder, not a file/);
    await expect(first("s3://exports/a.csv")).rejects.toThrow(/a URL, not a file/);
  });

  test("a damaged file gives rows or a refusal, and no other error", async () => {
    const files = fc.constantFrom(
      CSV,
      TSV,
      jsonLines(OBJECTS),
      JSON.stringify(OBJECTS),
      workbook({ Data: SHEET }),
      gzipSync(CSV),
      PARQUET,
    );
    await fc.assert(
      fc.asyncProperty(files, fc.nat(), fc.nat(255), async (file, at, byte) => {
        const bytes = Buffer.from(file);
        bytes[at % bytes.length] = byte;
        await read("export", bytes).catch((error) => expect(error.name, error.stack).toBe("InputError"));
      }),
    );
  });
});
