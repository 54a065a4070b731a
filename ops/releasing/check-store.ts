import { randomUUID } from "node:crypto";
import { InputError } from "@sentiglot/shared/core/errors";
import { type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";

/**
 * Proves, on a small object under `probes/` that it then deletes, that a store honours conditional puts. Some servers
 * accept the headers and write anyway, and two publishers at once would then lose a release in silence.
 * Such a store is an `InputError`. One that cannot be reached is a `StoreError`.
 */
export async function checkStore(store: ObjectStore): Promise<void> {
  const key = `probes/${randomUUID()}`;

  /** Judges by what is there afterwards, since a put that was sent twice reports a lost race. */
  async function tagAfter(content: string, ifTag: string | null): Promise<string | undefined> {
    await store.put(key, Buffer.from(content), { ifTag });
    const object = await store.get(key, { maxBytes: 1024 });
    return object && Buffer.from(object.bytes).toString() === content ? object.tag : undefined;
  }
  function unfit(fault: string): InputError {
    return new InputError(
      `${store.location} ${fault}, so releases are not safe there. Use a store with conditional puts, such as S3, R2, MinIO or SeaweedFS`,
    );
  }

  const first = await tagAfter("first", null);
  if (first === undefined) throw new StoreError(`${store.location}/${key}: what was written could not be read back`);
  try {
    if (await tagAfter("again", null)) throw unfit("ignores conditional puts (If-None-Match)");
    if (!(await tagAfter("second", first))) throw unfit("refuses a conditional put that should succeed (If-Match)");
    if (await tagAfter("stale", first)) throw unfit("ignores conditional puts (If-Match)");
  } finally {
    // A probe that is left behind does no harm, and must not hide the verdict.
    await store.delete(key).catch(() => {});
  }
}
