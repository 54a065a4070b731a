// Moderation at effort `fast`, with word lists of 10,000 entries and without them.
import { settingsFrom } from "@sentiglot/edge/config/options";
import { POLICY_WITHOUT_HARMS } from "@sentiglot/edge/policy/default-policy";
import { createJudge } from "@sentiglot/edge/policy/judge";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { seededRandom } from "@sentiglot/shared/core/random";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { byCpuTime, microseconds, takeTurns } from "../harness/host/rounds.ts";
import { costFigure, type Figure, plainFigure, rounded } from "./figure.ts";

const ENTRIES = 10_000;

/**
 * Near misses cost most, so an entry begins as a word of the sentences does and ends as another. A fifth are phrases that
 * begin with a whole word. One in a thousand is a word of the sentences, and matches.
 */
function entriesLike(sentences: string[]): string[] {
  const random = seededRandom(1);
  const words = [
    ...new Set(
      sentences
        .join(" ")
        .toLowerCase()
        .match(/[\p{L}\p{M}]{3,12}/gu),
    ),
  ];
  const pick = (): string => words[Math.floor(random() * words.length)];
  const entries = new Set(Array.from({ length: ENTRIES / 1000 }, pick));
  while (entries.size < ENTRIES) {
    const entry = random() < 0.2 ? `${pick()} ${pick()}` : pick().slice(0, -1) + pick().slice(-3);
    if (!/(.)\1\1/u.test(entry)) entries.add(entry);
  }
  return [...entries];
}

/** One model alone, and no HTTP: against more work, the lists would look cheaper. */
export async function wordListFigures(toxicity: Uint8Array, sentences: string[]): Promise<Figure[]> {
  await startWasmOnNode();
  const classifier = await loadClassifier(toxicity);
  const models = [{ name: "toxicity", source: "file" as const, classifier }];
  const entries = entriesLike(sentences);
  const [block, review, allow] = [0, 1, 2].map((list) => entries.filter((_, i) => i % 3 === list));

  function judgeOf(words?: object): (texts: string[]) => void {
    const policies = { default: { ...POLICY_WITHOUT_HARMS, words } };
    const settings = settingsFrom({ startRuntime: startWasmOnNode, policy: { policies } });
    const judge = createJudge(settings.policy.policies?.default ?? POLICY_WITHOUT_HARMS, settings);
    return (texts) => {
      for (const text of texts) judge(models, [{ text }], { effort: "fast" });
    };
  }

  const plain = judgeOf();
  plain(sentences);
  let listed = plain;
  const startSeconds = await byCpuTime(() => {
    listed = judgeOf({ block, review, allow });
    listed(sentences.slice(0, 1));
  })(1);
  const figures = [plainFigure("Checking and indexing 10,000 entries", `${rounded(1000 * startSeconds)} ms`)];
  const long = sentences.join(" ").repeat(50).slice(0, 50_000);
  for (const [measure, texts] of [
    ["a sentence", sentences],
    ["50,000 characters", [long]],
  ] as [string, string[]][]) {
    const seconds = await takeTurns([listed, plain].map((judge) => byCpuTime(() => judge(texts))));
    const [ours, theirs] = seconds.map((side) => microseconds(side, texts.length));
    figures.push(
      costFigure({ measure: `Lists of 10,000 entries, ${measure}`, against: "None", unit: "µs", ours, theirs }),
    );
  }
  classifier.dispose();
  return figures;
}
