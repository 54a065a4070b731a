// The longest that Perspective's route takes over a comment of Coral's greatest length, against a short one.
import { ANALYZE_PATH } from "@sentiglot/edge/drop-ins/perspective/analyze";
import { maxBy } from "es-toolkit";
import { fromOutside, type Timer, takeTurns } from "../harness/host/rounds.ts";
import { LONGEST } from "../harness/rows/texts.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { encodePost, openConnection } from "./connection.ts";
import { costFigure, type Figure, median } from "./figure.ts";
import { bundledOf, type Inputs, textOfPieces } from "./inputs.ts";
import { withWorkerd } from "./raw-workerd.ts";

const CHARACTERS = 3000;

function longComments(sentences: string[]): [kind: string, text: string][] {
  const kinds = {
    ...LONGEST,
    "sentences in many languages": sentences.join(" "),
    "a different insult in each sentence": sentences.map((text) => `You idiot, ${text.slice(0, 20)}!`).join(" "),
  };
  return Object.entries(kinds).map(([kind, text]) => [kind, [...text].slice(0, CHARACTERS).join("")]);
}

export async function perspectiveFigures(inputs: Inputs): Promise<Figure[]> {
  const models = bundledOf(inputs);
  const requests = {
    "`TOXICITY`": { requestedAttributes: { TOXICITY: {} } },
    "with spans, and `THREAT`": {
      requestedAttributes: { TOXICITY: {}, THREAT: {} },
      spanAnnotations: true,
      dropUnsupportedAttributes: true,
    },
  };
  const short = textOfPieces(models.toxicity, 24);
  return withWorkerd({ modules: await bundleWorker(), models }, async ({ url }) => {
    const timer = (text: string, more: object): Timer =>
      fromOutside(async (repeats) => {
        const connection = await openConnection(url);
        for (let i = 0; i < repeats; i++) {
          const { status, body } = await connection.send(encodePost(ANALYZE_PATH, { comment: { text }, ...more }));
          // To be told that a text cannot be read is an answer too.
          if (status !== 200 && !body.includes("LANGUAGE_NOT_SUPPORTED")) throw new Error(`HTTP ${status}: ${body}`);
        }
        connection.close();
      });
    const figures: Figure[] = [];
    const baseline = timer(short, requests["`TOXICITY`"]);
    for (const [name, more] of Object.entries(requests)) {
      await timer(short, more)(20);
      const kinds: { kind: string; time: Timer; seconds: number }[] = [];
      for (const [kind, text] of longComments(inputs.sentences)) {
        const time = timer(text, more);
        kinds.push({ kind, time, seconds: median([await time(1), await time(1), await time(1)]) });
      }
      const { kind, time } = maxBy(kinds, ({ seconds }) => seconds) as (typeof kinds)[number];
      const rounds = await takeTurns([time, baseline], { rounds: 5 });
      const [ours, theirs] = rounds.map((side) => side.map((seconds) => 1000 * seconds));
      const measure = `Perspective's route, 3,000 characters, ${name}, at worst (${kind})`;
      figures.push(costFigure({ measure, against: "24 pieces, `TOXICITY`", unit: "ms", ours, theirs }));
    }
    return figures;
  });
}
