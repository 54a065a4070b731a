// Tokenises the posted texts with the bundled model's vocabulary.
import { type AssetsBinding, assetModels } from "@sentiglot/edge/stores/assets";
import { readModelFile, wholeFile } from "@sentiglot/shared/artifact/model-file";
import { MAX_MODEL_BYTES } from "@sentiglot/shared/artifact/parts";
import { partName } from "@sentiglot/shared/store/keys";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";

export default {
  async fetch(request: Request, env: { ASSETS: AssetsBinding }): Promise<Response> {
    const read = (name: string): Promise<Uint8Array> =>
      assetModels(env.ASSETS).read(name, { maxBytes: MAX_MODEL_BYTES });
    const bytes = await wholeFile(await read("sentiment"), ({ sha256 }) => read(partName(sha256)));
    const { manifest, tensors } = readModelFile(bytes);
    const tokenise = loadTokenizer(manifest.tokenizer, tensors);
    const texts = (await request.json()) as string[];
    return Response.json(texts.map(tokenise).map(({ keys, starts, ends }) => ({ keys, starts, ends })));
  },
};
