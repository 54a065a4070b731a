// Runs a transformer body in workerd. `PUT` takes its safetensors file. `POST` takes texts, and gives their states.
import { startRuntime } from "@sentiglot/edge/worker";
import { type Body, loadBody } from "@sentiglot/shared/families/transformer/body";
import { readSafetensors } from "@sentiglot/shared/tensors/safetensors";

let body: Body;

export default {
  async fetch(request: Request): Promise<Response> {
    if (request.method === "POST") {
      const texts = (await request.json()) as string[];
      return Response.json(texts.map((text) => [...body.encode(body.tokenise(text).keys)]));
    }
    await startRuntime();
    const { metadata, tensors } = readSafetensors(new Uint8Array(await request.arrayBuffer()));
    body = loadBody(JSON.parse(metadata.settings), tensors);
    return Response.json([]);
  },
};
