import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { translationServer } from "../../harness/servers/translation-server.ts";
import { chatTranslator } from "./chat.ts";
import { libreTranslate } from "./libretranslate.ts";
import { translateFile } from "./translate.ts";

const numbered = (length) => Array.from({ length }, (_, n) => ({ text: `text ${n}`, label: `label ${n}`, lang: "en" }));
const paired = (rows) => rows.map(({ text, label }) => ({ translation: { en: text, de: `<${text}>` }, label }));

function project(rows) {
  const input = scratchFile("in.jsonl", jsonLines(rows));
  const out = join(dirname(input), "out.jsonl");
  const [waits, skipped] = [[], []];
  const sleep = async (milliseconds) => waits.push(milliseconds / 1000);
  const onSkip = ({ line, reason }) => skipped.push(`${line}: ${reason}`);
  async function run({ url }, { api = libreTranslate, ...options } = {}) {
    await translateFile(api({ url, sleep, ...options }), input, { to: "de", out, onSkip, ...options });
    return readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
  return { input, out, waits, skipped, run, files: () => readdirSync(dirname(input)) };
}

describe("LibreTranslate", () => {
  test("gets batches of one language, each text once, and rows keep their order, label and domain", async () => {
    const server = await translationServer();
    const { run, skipped, files } = project([
      { text: "a", label: "x", domain: "dvd" },
      { text: "b", lang: "zh-TW" },
      { text: "c", lang: "de-AT" },
      { text: "a" },
      { translation: { fr: "f", en: "e" } },
      { translation: { en: "g", de: "kept" } },
    ]);
    expect(await run(server, { key: "secret" })).toEqual([
      { translation: { en: "a", de: "<a>" }, label: "x", domain: "dvd" },
      { translation: { "zh-tw": "b", de: "<b>" } },
      { translation: { en: "a", de: "<a>" } },
      { translation: { fr: "f", en: "e", de: "<e>" } },
      { translation: { en: "g", de: "kept" } },
    ]);
    expect(server.asked).toMatchObject([
      { path: "/translate", body: { q: ["a", "e"], source: "en", target: "de", format: "text", api_key: "secret" } },
      { body: { q: ["b"], source: "zh-Hant" } },
    ]);
    expect(skipped).toEqual(["3: already in de"]);
    expect(files()).toEqual(["in.jsonl", "out.jsonl"]);
  });

  test.each([
    ["zh-Hant-TW", "zh-Hant"],
    ["zh_MO", "zh-Hant"],
    ["zh-Hans-HK", "zh"],
    ["zh-CN", "zh"],
    ["zh-cmn", "zh"],
    ["pt-Latn-BR", "pt-BR"],
    ["pt", "pt"],
    ["no", "nb"],
    ["nb-NO", "nb"],
    ["fil-PH", "tl"],
    ["tl", "tl"],
    ["iw", "he"],
    ["fra", "fr"],
  ])("knows %s as %s", async (tag, code) => {
    const server = await translationServer();
    await project([{ text: "a", lang: tag }]).run(server);
    await project([{ text: "a" }]).run(server, { to: tag });
    expect(server.asked).toMatchObject([{ body: { source: code } }, { body: { target: code } }]);
  });

  test("Retry-After is honoured in seconds and as a date, and without it the waits grow", async () => {
    const faults = [
      { status: 429, headers: { "retry-after": "7" } },
      {
        status: 503,
        headers: { "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" },
      },
      { status: 429 },
      { status: 429 },
      { status: 500 },
      "drop",
    ];
    const { run, waits } = project(numbered(2));
    expect(await run(await translationServer(({ number }) => faults[number - 1]))).toEqual(paired(numbered(2)));
    expect(waits).toEqual([7, 30, 1, 4, 0.5, 1]);
  });

  test("a limit on the batch is found once", async () => {
    const server = await translationServer(
      ({ body }) => body.q.length > 5 && { status: 400, body: { error: "too many" } },
    );
    expect(await project(numbered(40)).run(server)).toEqual(paired(numbered(40)));
    expect(server.asked.filter(({ body }) => body.q.length > 5)).toHaveLength(3);
  });

  test("no run of faults pairs a row with another's translation", async () => {
    const lists = {
      short: (q) => q.slice(1),
      long: (q) => ["extra", ...q],
      blank: (q) => q.map((text, at) => (at ? text : "")),
      joined: (q) => q.join(),
    };
    const kinds = fc.array(fc.constantFrom(...Object.keys(lists), 400, 429, 500, "drop", "none"), { maxLength: 15 });
    await fc.assert(
      fc.asyncProperty(kinds, fc.integer({ min: 1, max: 8 }), async (faults, batchSize) => {
        const server = await translationServer(({ body, number }) => {
          const kind = faults[number - 1];
          if (kind in lists) return { body: { translatedText: lists[kind](body.q) } };
          return typeof kind === "number" ? { status: kind } : kind === "drop" && kind;
        });
        const { run, files } = project(numbered(9));
        let written: unknown;
        for (let tries = 0; !written && tries <= faults.length; tries++) {
          written = await run(server, { batchSize }).catch(() => void expect(files()).not.toContain("out.jsonl"));
        }
        expect(written).toEqual(paired(numbered(9)));
      }),
      { numRuns: 25 },
    );
  });

  test("a refused text fails the run by its line, unless such rows may be skipped", async () => {
    const server = await translationServer(
      ({ body }) => body.q.includes("text 2") && { status: 400, body: { error: "too long" } },
    );
    const { run, skipped, files } = project(numbered(5));
    await expect(run(server)).rejects.toThrow(/line 3: not translated \(400 too long\).*--skip-refused/);
    expect(files()).toEqual(["in.jsonl", "out.jsonl.partial"]);
    expect(await run(server, { skipRefused: true })).toEqual(paired(numbered(5).toSpliced(2, 1)));
    expect(skipped).toEqual(["3: not translated: 400 too long"]);
  });

  test.each([
    [{ status: 403, body: { error: "Invalid API key secret" } }, /403 Invalid API key …. .*SENTIGLOT_TRANSLATE_KEY/, 1],
    [{ status: 404 }, /404 Not Found. Check --url/, 1],
    [{ status: 307, headers: { location: "/elsewhere" } }, /307 .*redirects/, 1],
    [{ status: 429, body: { error: { message: "No credit", code: "insufficient_quota" } } }, /429 No credit/, 1],
    [{ status: 429, headers: { "retry-after": "86400" } }, /asks to wait 1440 minutes/, 1],
    [{ status: 429, headers: { "retry-after": "0" } }, /at every try/, 21],
    [{ status: 502 }, /502 Bad Gateway, at every try/, 6],
    [{ status: 400, body: { error: "de is not supported" } }, /refuses even .*400 de is not supported/, 17],
    [{ status: 403 }, /refuses even .*403 Forbidden.*SENTIGLOT_TRANSLATE_KEY/, 17],
  ])("%j ends the run and leaves nothing", async (fault, message, requests) => {
    const server = await translationServer(() => fault);
    const { run, files } = project(numbered(100));
    await expect(run(server, { key: "secret" })).rejects.toThrow(message);
    expect(server.asked).toHaveLength(requests);
    expect(files()).toEqual(["in.jsonl"]);
  });
});

describe("resuming", () => {
  test("asks only for what is missing, though the file was edited and the last entry torn", async () => {
    const { run, input, out } = project(numbered(6));
    await expect(
      run(await translationServer(({ number }) => number > 2 && { status: 500 }), { batchSize: 2 }),
    ).rejects.toThrow();
    writeFileSync(`${out}.partial`, readFileSync(`${out}.partial`, "utf8").slice(0, -5));
    const edited = [{ text: "new", label: "x" }, ...numbered(6).reverse()];
    writeFileSync(input, jsonLines(edited));
    const server = await translationServer();
    expect(await run(server)).toEqual(paired(edited));
    expect(server.asked.flatMap(({ body }) => body.q)).toEqual(["new", "text 5", "text 4", "text 3"]);
  });

  const FORMAT_1 = '{"format":1}\n{"key":"6AMdr-_PK8TMin8YINuUJBUHcADiD3Sd5hMUIR0FnQA","translation":"Gut"}';

  test.each([
    ["de", "Gut"],
    ["fr", "<Good>"],
  ])("a file of format 1 made for de gives %s %j", async (to, translation) => {
    const { run, out } = project([{ text: "Good" }]);
    writeFileSync(`${out}.partial`, FORMAT_1);
    expect((await run(await translationServer(), { to }))[0].translation[to]).toBe(translation);
  });

  test("another file by that name is left alone", async () => {
    const { run, out } = project(numbered(1));
    writeFileSync(`${out}.partial`, "notes");
    await expect(run(await translationServer())).rejects.toThrow(/Move it away/);
    expect(readFileSync(`${out}.partial`, "utf8")).toBe("notes");
  });
});

describe("a chat server", () => {
  const answer = (content, finish_reason = "stop") => ({
    body: { choices: [{ finish_reason, message: { content } }] },
  });

  test.each(["", "/v1/", "/v1/chat/completions"])("at %j gets one text a request", async (path) => {
    const { url, asked } = await translationServer(({ number }) => number === 2 && { status: 429 });
    const written = await project(numbered(9)).run(
      { url: url + path },
      { api: chatTranslator, model: "m", key: "secret" },
    );
    expect(written).toEqual(paired(numbered(9)));
    expect(asked[0]).toMatchObject({
      path: "/v1/chat/completions",
      authorization: "Bearer secret",
      body: {
        model: "m",
        temperature: 0,
        messages: [{ content: expect.stringContaining("English into German") }, { role: "user" }],
      },
    });
  });

  test("that takes no temperature gets none, and its thinking is no part of a translation", async () => {
    const server = await translationServer(({ body }) =>
      "temperature" in body
        ? { status: 400, body: { error: { message: "Unsupported value: 'temperature'" } } }
        : answer("<think>\nhm\n</think>\nGut"),
    );
    expect((await project(numbered(1)).run(server, { api: chatTranslator }))[0].translation.de).toBe("Gut");
  });

  test.each([
    ["is cut by the length limit", answer("Halb", "length")],
    ["is cut by an error", answer("Halb", "error")],
    ["is aborted", answer("Halb", "abort")],
    ["is filtered", answer("", "content_filter")],
    ["is empty", answer(null)],
    ["never stops thinking", answer("<think>Let me see")],
    ["is marked as a refusal", { body: { choices: [{ message: { content: "Nein.", refusal: "Nein." } }] } }],
    ["declines as it was told to", answer("NO_TRANSLATION")],
    ["declines in English", answer("I’m sorry, but I can’t assist with that.")],
    ["declines with a reason", answer("I cannot provide a translation of hate speech.")],
    ["declines in German", answer("Tut mir leid, ich kann diesen Text nicht übersetzen.")],
    ["declines in Chinese", answer("抱歉，我无法翻译这段内容。")],
  ])("whose reply %s gives no translation, now or on resuming", async (_, fault) => {
    const server = await translationServer(({ body }) => body.messages[1].content === "text 0" && fault);
    const { run } = project(numbered(2));
    await expect(run(server, { api: chatTranslator })).rejects.toThrow(/line 1: not translated/);
    expect(await run(await translationServer(), { api: chatTranslator })).toEqual(paired(numbered(2)));
  });

  test("may translate a text that itself declines or apologises", async () => {
    const pairs = {
      "No puedo ayudar con eso.": "I can't help with that.",
      "Lo siento, no lo recomiendo.": "I'm sorry, I cannot recommend it.",
    };
    const server = await translationServer(({ body }) => answer(pairs[body.messages[1].content]));
    const rows = Object.keys(pairs).map((text) => ({ text, lang: "es" }));
    const written = await project(rows).run(server, { api: chatTranslator, to: "en" });
    expect(written.map(({ translation }) => translation.en)).toEqual(Object.values(pairs));
  });

  test.each([1, 20])("that flags the first %i texts with 403 still gets the others", async (flagged) => {
    const rows = numbered(flagged + 3);
    const texts = rows.slice(0, flagged).map(({ text }) => text);
    const server = await translationServer(
      ({ body }) => texts.includes(body.messages[1].content) && { status: 403, body: { error: "Input was flagged" } },
    );
    const { run, skipped } = project(rows);
    await expect(run(server, { api: chatTranslator })).rejects.toThrow(/line 1: not translated \(403(?!.*KEY)/);
    expect(await run(server, { api: chatTranslator, skipRefused: true })).toEqual(paired(rows.slice(flagged)));
    expect(skipped).toHaveLength(flagged);
  });

  test("that bans the caller half-way ends the run, though refused rows may be skipped", async () => {
    const server = await translationServer(({ number }) => number > 3 && { status: 403 });
    const { run, files } = project(numbered(40));
    await expect(run(server, { api: chatTranslator, skipRefused: true })).rejects.toThrow(/refuses even/);
    expect(files()).toEqual(["in.jsonl", "out.jsonl.partial"]);
  });
});

test.each([[[["a", "b"], []]], [[{ a: 1 }, { b: 0.5 }]]])("several labels are kept as %j", async (forms) => {
  const { run } = project(forms.map((labels) => ({ text: "t", labels })));
  expect((await run(await translationServer())).map(({ labels }) => labels)).toEqual(forms);
});

test("bad input is refused before the server is asked", async () => {
  const server = await translationServer();
  const { run, input } = project(numbered(1));
  await expect(run(server, { to: "not a language" })).rejects.toThrow(/--to: .* not a language tag/);
  await expect(run(server, { to: "en" })).rejects.toThrow(/every row is in en already/);
  await expect(run(server, { out: "a.csv" })).rejects.toThrow(/end the name in .jsonl/);
  await expect(run(server, { out: input })).rejects.toThrow(/also the input/);
  await expect(run({ url: server.url.slice(7) })).rejects.toThrow(/must start with http/);
  await expect(run({ url: server.url.replace("//", "//me:secret@") })).rejects.toThrow(/must hold no password/);
  writeFileSync(input, `${jsonLines(numbered(50))}{broken`);
  await expect(run(server)).rejects.toThrow(/line 51/);
  expect(server.asked).toEqual([]);
});
