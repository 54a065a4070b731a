import { stat } from "node:fs/promises";
import { InputError } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { parseS3Address } from "@sentiglot/shared/store/s3-address";
import { isUrl } from "@sentiglot/trainer/host/url";

/** Opens `s3://bucket/prefix`, or a folder, which must exist unless the caller is about to `create` it by writing. */
export async function openStore(url: string, { create = false }: { create?: boolean } = {}): Promise<ObjectStore> {
  if (isUrl(url)) {
    const address = parseS3Address(url);
    return (await import("./s3.ts")).s3Store(address);
  }
  if (url === "") throw new InputError("the store is an empty string: give s3://BUCKET/PREFIX or a folder");
  const found = await stat(url).catch(() => undefined);
  if (found && !found.isDirectory()) throw new InputError(`${url}: a store must be a folder, and this is a file`);
  if (!found && !create) throw new InputError(`${url}: no such folder`);
  return (await import("./folder.ts")).folderStore(url);
}
