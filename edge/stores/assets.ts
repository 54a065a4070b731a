import { abortable } from "./abortable.ts";
import type { BundledModels } from "./bundled-models.ts";
import { freeIfOwn, ownBytes } from "./own-bytes.ts";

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
        // The binding states no length, and an asset has at most 25 MiB. Read as a stream, it would leave that much garbage.
        const bytes = ownBytes(new Uint8Array(await reply.arrayBuffer()));
        if (reply.ok && bytes.length <= maxBytes) return bytes;
        freeIfOwn(bytes);
        const cause = reply.ok ? `over the limit of ${maxBytes} bytes` : `HTTP ${reply.status}`;
        throw new Error(`static asset ${name}.safetensors: ${cause}`);
      }),
  };
}
