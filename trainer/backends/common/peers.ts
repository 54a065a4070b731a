import { createRequire } from "node:module";
import { InputError } from "@sentiglot/shared/core/errors";

export const require: NodeJS.Require = createRequire(import.meta.url);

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

/** Runs `load`, and says how to get the packages if they are absent or do not load. */
export async function loadPeers<Loaded>(kind: Peers, backend: string, load: () => Loaded): Promise<Awaited<Loaded>> {
  const specifiers = Object.entries(PEERS[kind]).map(([name, version]) => `${name}@${version}`);
  const remedy = `Run \`npm install ${specifiers.join(" ")}\` where sentiglot is installed, or use --backend wasm`;
  if (!hasPeers(kind)) throw new InputError(`the ${backend} backend is not installed. ${remedy}`);
  try {
    return await load();
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new InputError(`the ${backend} backend did not load (${cause.trim()}). ${remedy}`, { cause: error });
  }
}
