import { createRequire } from "node:module";
import { InputError } from "@sentiglot/shared/core/errors";
import * as tf from "@tensorflow/tfjs-core";

/** Made so that an app's bundler cannot follow it, and fail on a peer that is absent. */
export const require: NodeJS.Require = Reflect.apply(createRequire, undefined, [import.meta.url]);

/** The optional peers, at the versions of package.json. */
const PEERS = {
  tensorflow: { "@tensorflow/tfjs-node-gpu": "4.22.0" },
  webgpu: { webgpu: "0.6", "@tensorflow/tfjs-backend-webgpu": "4.22.0" },
};
type Peers = keyof typeof PEERS;

export function hasPeers(kind: Peers): boolean {
  try {
    for (const name of Object.keys(PEERS[kind])) require.resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** A peer brings a copy of tfjs, which looks for an engine on the global object. The bundled one keeps its own apart. */
function shareEngine(backend: string): void {
  const { _tfengine, _tfGlobals } = tf.env().global;
  if ((Reflect.get(globalThis, "_tfengine") ?? _tfengine) !== _tfengine) {
    throw new InputError(
      `the ${backend} backend cannot share a process with another tfjs. Train in a process of its own`,
    );
  }
  Object.assign(globalThis, { _tfengine, _tfGlobals });
  // Each copy sets the platform, and warns unless this is set.
  tf.env().set("PROD", true);
}

/** Runs `load`, and says how to get the packages if they are absent or do not load. */
export async function loadPeers<Loaded>(kind: Peers, backend: string, load: () => Loaded): Promise<Awaited<Loaded>> {
  const specifiers = Object.entries(PEERS[kind]).map(([name, version]) => `${name}@${version}`);
  const remedy = `Run \`npm install ${specifiers.join(" ")}\` where sentiglot is installed, or use --backend wasm`;
  if (!hasPeers(kind)) throw new InputError(`the ${backend} backend is not installed. ${remedy}`);
  shareEngine(backend);
  try {
    return await load();
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new InputError(`the ${backend} backend did not load (${cause.trim()}). ${remedy}`, { cause: error });
  }
}
