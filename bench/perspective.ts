// The longest that Perspective's route takes over a comment of Coral's greatest length, against a short one,
// by the CPU time of workerd.
import { ANALYZE_PATH } from "@sentiglot/edge/drop-ins/perspective/analyze";
import { DEFAULT_ATTRIBUTES } from "@sentiglot/edge/drop-ins/perspective/attributes";
import { byCpuTimeOf, type Timer, takeTurns } from "../harness/host/rounds.ts";
import { LONGEST } from "../harness/rows/texts.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { encodePost, openConnection } from "./connection.ts";
import { costFigure, type Figure } from "./figure.ts";
import { bundledOf, type Inputs, textOfPieces } from "./inputs.ts";
import { withWorkerd } from "./raw-workerd.ts";

const CHARACTERS = 3000;

function longComments(sentences: string[]): [kind: string, text: string][] {
  const kinds = {
    "sentences in many languages": sentences.join(" "),
    ...LONGEST,
    "a different insult in each sentence": sentences.map((text) => `You idiot, ${text.slice(0, 20)}!`).join(" "),
  };
  return Object.entries(kinds).map(([kind, text]) => [kind, [...text].slice(0, CHARACTERS).join("")]);
}

export async function perspectiveFigures(inputs: Inputs): Promise<Figure[]> {
  const models = bundledOf(inputs);
  const requests = {
    "`TOXICITY`": { requestedAttributes: { TOXICITY: {} } },
    "all attributes, with spans": {
      requestedAttributes: Object.fromEntries(Object.keys(DEFAULT_ATTRIBUTES).map((name) => [name, {}])),
      spanAnnotations: true,
    },
  };
  const short = textOfPieces(models.toxicity, 24);
  return withWorkerd({ modules: await bundleWorker(), models }, async ({ pid, url }) => {
    const timer = (text: string, more: object): Timer =>
      byCpuTimeOf(pid, async (repeats) => {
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
        kinds.push({ kind, time, seconds: Math.min(await time(1), await time(1)) });
      }
      const worst = kinds.reduce((slowest, other) => (other.seconds > slowest.seconds ? other : slowest));
      const rounds = await takeTurns([worst.time, kinds[0].time, baseline], { rounds: 3 });
      const [slowest, ordinary, theirs] = rounds.map((side) => side.map((seconds) => 1000 * seconds));
      const figure = (kind: string, ours: number[]): Figure => {
        const measure = `Perspective's route, 3,000 characters, ${name}: ${kind}`;
        return costFigure({ measure, against: "24 pieces, `TOXICITY`", unit: "ms", ours, theirs });
      };
      figures.push(figure(`at worst (${worst.kind})`, slowest), figure(kinds[0].kind, ordinary));
    }
    return figures;
  });
}
