// The bodies that this isolate or thread has loaded. Each is held once, until its last model is disposed.
import { type BodyParts, bodyId, type PartedFile, tensorsOfBody } from "../artifact/parts.ts";
import type { LoadedBody } from "../families/network/network.ts";
import type { StoredTensors } from "../tensors/tensors.ts";

const loaded = new Map<string, { body: LoadedBody; users: number }>();

export function isLoaded(parts: BodyParts): boolean {
  return loaded.has(bodyId(parts));
}

/** The file needs the body's parts only if no other model has it. The result's `dispose` gives up this model's share. */
export function shareBody<Body extends LoadedBody>(
  file: PartedFile,
  parts: BodyParts,
  load: (tensors: StoredTensors) => Body,
): Body {
  const id = bodyId(parts);
  const shared = loaded.get(id) ?? { body: load(tensorsOfBody(file, parts)), users: 0 };
  loaded.set(id, shared);
  shared.users++;
  return { ...(shared.body as Body), dispose: releaser(id, shared) };
}

/** Apart from `shareBody`, so that no closure can reach the file. */
function releaser(id: string, shared: { body: LoadedBody; users: number }): () => void {
  return () => {
    if (--shared.users > 0) return;
    loaded.delete(id);
    shared.body.dispose();
  };
}
