// Whatever is sent to whichever route, the reply is one that /openapi.json describes, and never a 5xx.
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { HARMS } from "../harness/models/harms.ts";
import { givenModel, KEYS, testApp, WITH_SECRET } from "../harness/servers/app.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";

const models = [
  await givenModel("sentiment"),
  await givenModel("toxicity", ["ok", "toxic"]),
  await givenModel("harms", HARMS, { objective: "independent" }),
];
// The threshold makes every text a reason, with spans.
const policy = { policies: { default: { rules: [{ model: "toxicity", label: "toxic", review: 0 }], queue: {} } } };
const limits = { textCharacters: 40, batchItems: 3 };
const { send, post } = testApp({
  models,
  policy,
  limits,
  keys: KEYS,
  feedbackStore: memoryStore(),
  logRequests: "none",
});

const codeUnit = fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit));
const text = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: codeUnit }),
  fc.string({ maxLength: 50, size: "max" }),
  fc.string({ unit: fc.constantFrom("good ", "很好。", ". ", "\n", "<b>", "&amp;", "㏂", "\u202e") }),
);
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 12 }, fc.jsonValue({ maxDepth: 1 }));
const oneOf = (usual, ...odd) =>
  mostly(fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, fc.constantFrom(...odd)));
const list = (item) => mostly(fc.array(mostly(item), { maxLength: 4 }));
const attributes = (fields) =>
  mostly(
    fc.dictionary(
      oneOf("TOXICITY", "THREAT", "SPAM", "__proto__").filter((name) => typeof name === "string"),
      mostly(fc.record(fields)),
      { maxKeys: 2 },
    ),
  );
const [string, flag, share] = [mostly(text), mostly(fc.boolean()), mostly(fc.double({ min: 0, max: 1 }))];
const item = { id: string, text: string, lang: string, subject: string };

/** The fields of all the routes at once, since each ignores the others'. */
const json = fc
  .record({
    ...item,
    translation: string,
    items: list(fc.record(item, { requiredKeys: [] })),
    model: oneOf("sentiment", "toxicity", "__proto__"),
    policy: oneOf("default", "constructor"),
    explain: flag,
    effort: oneOf("auto", "fast", "full"),
    label: oneOf("positive", "toxic", "length"),
    queue: flag,
    action: oneOf("block", "allow", "review"),
    revision: oneOf(1, 0, -1),
    labels: oneOf(null, { toxicity: { toxic: true } }, { constructor: { ok: true } }, { toxicity: { length: false } }),
    ids: oneOf([], ["../a"], [`${"0".repeat(13)}-${"0".repeat(16)}`]),
    comment: mostly(fc.record({ text: string })),
    requestedAttributes: attributes({ scoreThreshold: share }),
    attributeScores: attributes({ summaryScore: mostly(fc.record({ value: share })) }),
    dropUnsupportedAttributes: flag,
    spanAnnotations: flag,
    languages: list(text),
    clientToken: string,
    Text: string,
    TextList: list(text),
    LanguageCode: string,
    TextSegments: list(fc.record({ Text: string })),
    input: fc.oneof(string, list(text), list(fc.record({ type: oneOf("text", "image_url"), text: string }))),
    inputs: fc.oneof(string, list(text), list(list(text))),
    parameters: mostly(fc.record({ top_k: mostly(fc.nat(3)) })),
  })
  .map((value) => JSON.stringify(value));
const bodies = fc.oneof(
  { arbitrary: json, weight: 12 },
  fc.tuple(json, fc.nat(60)).map(([whole, length]) => whole.slice(0, length)),
  fc.json(),
  fc.uint8Array(),
  fc.constant("[".repeat(1e5)),
);

const headerText = fc.string({ unit: fc.integer({ min: 0x20, max: 0xff }).map((unit) => String.fromCharCode(unit)) });
const part = fc
  .tuple(
    headerText,
    oneOf("POST /v1alpha1/comments:analyze HTTP/1.1", "GET /?key=%"),
    bodies,
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([id, line, body, end]) =>
    ["--b", `Content-ID: <${encodeURI(id)}>`, "", JSON.stringify(line).slice(1, -1), "", body, ""].join(end),
  );
const batch = fc.array(part, { maxLength: 4 }).map((parts) => `${parts.join("")}--b--`);
const batches = fc.oneof(
  { arbitrary: batch, weight: 6 },
  fc.tuple(batch, fc.nat(200)).map(([whole, length]) => whole.slice(length)),
  bodies,
);
const signature = fc
  .tuple(fc.constantFrom("backend", "other"), fc.stringMatching(/^[a-z;: -]{1,12}$/))
  .map(
    ([id, signed]) =>
      `AWS4-HMAC-SHA256 Credential=${id}/20260101/r/s/aws4_request, SignedHeaders=${signed}, Signature=${"0".repeat(64)}`,
  );
const headers = fc.record(
  {
    "X-Request-Id": headerText,
    "X-Canary-Key": headerText,
    Origin: headerText,
    "Content-Type": headerText,
    "X-Amz-Target": fc
      .constantFrom("DetectSentiment", "BatchDetectSentiment", "DetectToxicContent")
      .map((name) => `Comprehend_20171127.${name}`),
    "X-Amz-Date": fc.oneof(headerText, fc.constant(new Date().toISOString().replace(/[-:]|\.\d+/g, ""))),
  },
  { requiredKeys: ["X-Amz-Target"] },
);
const wrongKey = fc.option(fc.oneof(headerText, signature), { freq: 2, nil: undefined });

const query = fc.dictionary(fc.constantFrom("lang", "reason", "after", "limit", "weeks"), text, { maxKeys: 2 });

/** At revision 1, so that it can be decided again or undone. */
async function decidedEntry() {
  const { entry } = (await post("/v1/moderate", { text: "good" }, WITH_SECRET)).body;
  await post(`/v1/review/entries/${entry}/decision`, { action: "allow" }, WITH_SECRET);
  return entry;
}

const { paths } = (await send("/openapi.json")).body;
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { responses }]) => [method.toUpperCase(), path, responses]),
);

test.each(operations)("%s %s", async (method, template, responses) => {
  const schemas = Object.fromEntries(
    Object.entries(responses).map(([status, { content }]) => [
      status,
      z.fromJSONSchema(Object.values(content)[0].schema),
    ]),
  );
  // The app is public, so a request with no signature is let in.
  const key = template === "/" ? {} : WITH_SECRET;
  const names = fc.oneof({ arbitrary: fc.constant("sentiment"), weight: 6 }, fc.constantFrom("%", "%00", "%2F..%2F"));
  const statuses = new Set();
  const [sent, type] = template === "/batch" ? [batches, { "Content-Type": "multipart/mixed; boundary=b" }] : [bodies];
  await fc.assert(
    fc.asyncProperty(sent, headers, wrongKey, names, query, async (body, headers, Authorization, name, query) => {
      const named = template.includes("{entry}") && name === "sentiment" ? await decidedEntry() : name;
      const search = template.startsWith("/v1/review") ? `?${new URLSearchParams(query)}` : "";
      for (const offered of Authorization === undefined ? [key] : [key, { Authorization }]) {
        const init = {
          method,
          headers: { ...headers, ...type, ...offered },
          body: method === "POST" ? body : undefined,
        };
        const reply = await send(template.replace(/{\w+}/, named) + search, init);
        expect(reply.status).toBeLessThan(500);
        schemas[reply.status].parse(reply.body);
        statuses.add(Math.floor(reply.status / 100));
      }
    }),
  );
  expect([...statuses].sort()).toEqual(401 in responses ? [2, 4] : [2]);
});
