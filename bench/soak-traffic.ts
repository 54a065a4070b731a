// The soak's requests: mostly sentences, with paragraphs, batches, explanations and now and then the longest text.
// Most ask for effort `fast`, since the deep reader would take hours over them all.
import { type Random, randomInt } from "@sentiglot/shared/core/random";
import { LONGEST } from "../harness/rows/texts.ts";
import { encodePost } from "./connection.ts";

export interface SoakRequest {
  bytes: Buffer;
  /** The status that it must get. */
  status: number;
}

/** Those whose tokens fit the limit with any tokenizer. */
const LONGEST_TEXTS = Object.values(LONGEST).filter((text) => text.normalize("NFKC").length <= 150_000);

export function soakTraffic(sentences: string[], models: string[], random: Random): () => SoakRequest {
  const pick = <Item>(items: Item[]): Item => items[randomInt(random, items.length)];
  const several = (most: number): string[] =>
    Array.from({ length: 1 + randomInt(random, most) }, () => pick(sentences));
  const post = (path: string, json: object, status = 200): SoakRequest => ({ bytes: encodePost(path, json), status });

  function anyText(): string {
    const draw = random();
    if (draw < 0.0005) return pick(LONGEST_TEXTS);
    return several(draw < 0.01 ? 100 : draw < 0.15 ? 10 : 1).join(" ");
  }

  return () => {
    const draw = random();
    const [model, explain, effort] = [pick(models), random() < 0.1, "fast"];
    const items = (): object[] => several(random() < 0.02 ? 256 : 16).map((text, id) => ({ id, text }));
    const deepText = (): string => several(random() < 0.02 ? 40 : 1).join(" ");
    if (draw < 0.01) return post("/v1/classify", { text: deepText(), model, explain, effort: "full" });
    if (draw < 0.02) return post("/v1/moderate", { text: deepText(), explain });
    if (draw < 0.65) return post("/v1/classify", { text: anyText(), model, explain, effort });
    if (draw < 0.91) return post("/v1/moderate", { text: anyText(), explain, effort });
    if (draw < 0.94) return post("/v1/classify/batch", { items: items(), model, explain, effort });
    if (draw < 0.96) return post("/v1/moderate/batch", { items: items(), effort });
    if (draw < 0.97) return post(`/hf/${model}`, { inputs: pick(sentences) });
    if (draw < 0.98) {
      return post("/v1alpha1/comments:analyze", {
        // This route refuses a text whose words the model does not know, and a tiny model knows few.
        comment: { text: "good film" },
        requestedAttributes: { TOXICITY: {} },
      });
    }
    if (draw < 0.99) return post("/v1/classify", { text: 1 }, 400);
    return post("/v1/classify", { text: pick(sentences), model: `missing-${randomInt(random, 20)}` }, 404);
  };
}
