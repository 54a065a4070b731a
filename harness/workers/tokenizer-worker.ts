// Tokenises the posted texts with the bundled model's vocabulary.
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";

export default {
  async fetch(request: Request, env: { ASSETS: { fetch(url: URL): Promise<Response> } }): Promise<Response> {
    const file = await env.ASSETS.fetch(new URL("/sentiment.safetensors", request.url));
    const { manifest, tensors } = readModelFile(new Uint8Array(await file.arrayBuffer()));
    const tokenise = loadTokenizer(manifest.tokenizer, tensors);
    const texts = (await request.json()) as string[];
    return Response.json(texts.map(tokenise).map(({ keys, starts, ends }) => ({ keys, starts, ends })));
  },
};
