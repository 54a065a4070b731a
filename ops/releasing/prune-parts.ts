// Deletes the parts that no head in a store names. A delete has no condition, and a pruner may stall for any time before
// it makes one, so each side first writes what it means to do, and then reads what the other has written:
//
//   publisher: writes the head  → looks for the mark → relies on the part only if there is none
//   pruner:    writes the mark  → lists the heads    → deletes the part only if none names it
//
// At least one sees the other. A mark is never removed, so a publisher that finds one uses the part's next key.
import { headVersion } from "@sentiglot/shared/artifact/model-file";
import { MAX_MODEL_BYTES, partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { InputError } from "@sentiglot/shared/core/errors";
import { MODELS_FOLDER, modelFolder, PARTS_FOLDER, retiredKey } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { listKeys } from "../stores/for-each-key.ts";

const PART_FILE = /\/[0-9a-f]{64}(\.\d+)?\.safetensors$/;
const HEAD_FILE = /\/([0-9a-f]{12})\.safetensors$/;

/** The heads of `name` are read first, since they often account for every part. */
export async function pruneParts(store: ObjectStore, name: string): Promise<void> {
  let unneeded = (await listKeys(store, PARTS_FOLDER)).filter((key) => PART_FILE.test(key));
  const read = new Set<string>();

  async function spareNeeded(): Promise<void> {
    const isOwn = (key: string): number => Number(key.startsWith(modelFolder(name)));
    const keys = unneeded.length > 0 ? await listKeys(store, MODELS_FOLDER) : [];
    for (const key of keys.sort((a, b) => isOwn(b) - isOwn(a))) {
      const version = HEAD_FILE.exec(key)?.[1];
      if (!version || read.has(key) || unneeded.length === 0) continue;
      try {
        const head = await store.get(key, { maxBytes: MAX_MODEL_BYTES });
        if (!head) continue;
        if ((await headVersion(head.bytes)) !== version) throw new InputError(`${key} is damaged`);
        const needed = partsOf(splitFile(head.bytes));
        unneeded = unneeded.filter((part) => !needed.some(({ sha256 }) => part.includes(sha256)));
        read.add(key);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        // A head that cannot be read may need any of them.
        unneeded = [];
      }
    }
  }

  await spareNeeded();
  await Promise.all(unneeded.map((key) => store.put(retiredKey(key), Buffer.from("retired\n"), { ifTag: null })));
  await spareNeeded();
  await Promise.all(unneeded.map((key) => store.delete(key)));
}
