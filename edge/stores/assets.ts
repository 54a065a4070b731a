import { readBody } from "../http/read-body.ts";
import { abortable } from "./abortable.ts";
import type { BundledModels } from "./bundled-models.ts";
import { ownBytes } from "./own-bytes.ts";

export interface AssetsBinding {
  fetch(url: string, init: { method: string }): Promise<Response>;
}

/** The `<name>.safetensors` files at the root of a Worker's static assets, and their parts under `_parts/`. */
export function assetModels(assets: AssetsBinding): BundledModels {
  // The binding looks only at the path.
  const ask = (name: string, method: string): Promise<Response> =>
    assets.fetch(`https://assets.invalid/${name}.safetensors`, { method });

  return {
    async has(name, signal) {
      const { ok, status } = await abortable(signal, () => ask(name, "HEAD"));
      if (!ok && status !== 404) throw new Error(`static asset ${name}.safetensors: HTTP ${status}`);
      return ok;
    },
    read: (name, { maxBytes, signal }) =>
      abortable(signal, async () => {
        const reply = await ask(name, "GET");
        const bytes = reply.ok ? await readBody(reply, maxBytes) : undefined;
        if (bytes) return ownBytes(bytes);
        await reply.body?.cancel();
        const cause = reply.ok ? `over the limit of ${maxBytes} bytes` : `HTTP ${reply.status}`;
        throw new Error(`static asset ${name}.safetensors: ${cause}`);
      }),
  };
}
