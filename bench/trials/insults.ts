// Insults that are stopped alone, among friendly sentences and in markup; and what that costs on angry reviews.
import assert from "node:assert/strict";
import { load } from "@sentiglot/library/index";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { placements } from "../../harness/rows/insults.ts";
import { setsIn } from "../cards/sets.ts";
import { actionOn } from "../cards/toxicity.ts";

const PROMISED = ["as a sentence", "in an HTML comment", "in an attribute"];

/** Without `dataDir`, the folder of the public sets, the reviews are left out. */
export async function insultsTrial(dataDir?: string): Promise<string[]> {
  const model = await load("toxicity");
  const stopped = (texts: string[]): number =>
    texts.filter((text) => actionOn(model, { text }) !== "allow").length / texts.length;
  const places = placements();
  const lines = Object.entries(places).map(
    ([place, texts]) => `${percent(stopped(texts))}% of ${texts.length} stopped ${place}`,
  );
  assert.equal(stopped(places.alone), 1, lines[0]);
  assert.ok(stopped(PROMISED.flatMap((place) => places[place])) >= 0.95, lines.join("; "));
  if (!dataDir) return [...lines, "Negative reviews were not tried: give --data-dir"];

  const reviews = setsIn(dataDir)("webis-cls-10").filter(({ label }) => label === "negative");
  const share = stopped(reviews.map(({ text }) => text));
  const line = `${(100 * share).toFixed(2)}% of ${reviews.length} negative Webis test reviews not allowed`;
  assert.ok(share <= 0.03, line);
  return [...lines, line];
}
