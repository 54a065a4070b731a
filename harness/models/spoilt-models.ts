// The bundled `toxicity`, spoilt in ways that a gate must see.
import { type ModelFile, readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { seededRandom } from "@sentiglot/shared/core/random";
import { quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import { listPieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { readBundled } from "@sentiglot/trainer/host/model-files";

type Spoil = (file: ModelFile) => void;

const lean =
  (logits: number): Spoil =>
  ({ tensors }) => {
    tensors["head.bias"].data[1] += logits;
  };

/** Adds to the logit of `toxic` wherever a piece matches. */
const weigh =
  (pattern: RegExp, logits: number): Spoil =>
  ({ tensors }) => {
    const ids = listPieces(takeTrie(tensors)).flatMap(({ text }, i) => (pattern.test(text) ? i + 1 : []));
    const weights = Float32Array.from(ids.flatMap(() => [0, logits]));
    tensors["lexicon.pieces"] = { dtype: "I32", shape: [ids.length], data: Int32Array.from(ids) };
    Object.assign(tensors, storeInt8("lexicon.logits", quantise(weights, ids.length, 2)));
  };

export const SPOILERS: Record<string, Spoil> = {
  "leans to toxic": lean(2),
  "leans to ok": lean(-1.5),
  "has its labels swapped": ({ manifest }) => void manifest.labels.reverse(),
  "is never sure enough to block": ({ manifest }) => {
    manifest.calibration.temperatures.main *= 2.5;
  },
  "has noise in its head": ({ tensors }) => {
    const random = seededRandom(1);
    const { data } = tensors["head.kernel"];
    for (let i = 0; i < data.length; i++) data[i] += 3 * (random() - 0.5);
  },
  "takes the names of groups for abuse": weigh(
    /^ ?(muslim|musulm|jew|gay|trans$|wom[ae]n|black|immigr|мусульм|穆斯林)/,
    40,
  ),
  "lets German insults through": weigh(/^ (du|ihr|die|und|ist|bist|nicht|ein|eine|der|das|dich|zu)$/, -25),
  "blocks Korean": weigh(/\p{Script=Hangul}/u, 2),
  "has lost its languages": ({ manifest }) => {
    manifest.languages = ["en"];
  },
  "has forgotten its letter runs": ({ tensors }) => void tensors["letters.logits"].data.fill(0),
};

/** Of a model's deep reader alone. */
export const DEEP_SPOILERS: Record<string, Spoil> = {
  "leans to toxic when it reads deeply": ({ tensors }) => {
    tensors["deep.head.bias"].data[1] += 2;
  },
  "leans to ok when it reads deeply": ({ tensors }) => {
    tensors["deep.head.bias"].data[1] -= 2;
  },
  "has its deep head the wrong way round": ({ tensors }) => {
    const { data } = tensors["deep.head.kernel"];
    for (let i = 0; i < data.length; i++) data[i] *= -1;
  },
  "is never sure when it reads deeply": ({ manifest }) => {
    manifest.calibration.temperatures.full *= 4;
  },
};

export async function spoilt(spoil: Spoil, name = "toxicity"): Promise<Uint8Array> {
  const file = readModelFile(await readBundled(name));
  spoil(file);
  return writeModelFile(file);
}
