import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { classifyInOrder } from "./in-order.ts";

const row = (text) => ({ input: { text } });
const echo = (inputs) => inputs.map(({ text }) => ({ label: text }));

test("answers keep their rows' order, though later chunks finish first", async () => {
  let turns = 10;
  async function classify(inputs) {
    for (let left = turns--; left > 0; left--) await setImmediate();
    return echo(inputs);
  }
  const rows = Array.from({ length: 500 }, (_, i) => (i % 9 ? row(`${i}`) : {}));
  const chunks = await Readable.from(classifyInOrder({ threads: 2, classify }, [rows], {})).toArray();
  expect(chunks.flat()).toEqual(rows.map((one) => [one, one.input && { label: one.input.text }]));
});

test("a row is answered without waiting for the next, and an endless input is read only so far ahead", async () => {
  async function* oneThenSilence() {
    yield [row("first")];
    await new Promise(() => {});
  }
  const pool = { threads: 2, classify: echo };
  expect((await classifyInOrder(pool, oneThenSilence(), {}).next()).value).toEqual([
    [row("first"), { label: "first" }],
  ]);

  let read = 0;
  function* endless() {
    while (true) yield [row(`${read++}`)];
  }
  await classifyInOrder(pool, endless(), {}).next();
  await setImmediate();
  expect(read).toBeLessThan(20);
});
