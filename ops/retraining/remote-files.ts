// Data in a bucket. Readers need to seek, and read a file more than once, so each object is copied to a temporary file.
import { mkdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { InputError } from "@sentiglot/shared/core/errors";
import { parseS3Address } from "@sentiglot/shared/store/s3-address";
import { holdTemporary, removeAbandoned, temporaryPath } from "@sentiglot/trainer/data/temporary";
import { writeError } from "@sentiglot/trainer/data/write";
import { isUrl } from "@sentiglot/trainer/host/url";

/** The most that Node writes in one go. */
const MAX_OBJECT_BYTES = 2 ** 31 - 1;

/** Either may be an `s3://` URL. */
export function resolveFile(folder: string, file: string): string {
  if (isUrl(file) || isAbsolute(file)) return file;
  if (!isUrl(folder)) return resolve(folder, file);
  const [, scheme, path, query] = /^([^/]*\/+)([^?]*)(.*)$/s.exec(folder) as string[];
  return scheme + posix.join(path, file) + query;
}

export interface LocalFiles {
  /** A path as it is, or that of a URL's copy. */
  fetch(file: string): Promise<string>;
  /** Puts the URLs back in a message that names copies. */
  explain(message: string): string;
  remove(): void;
}

export function localFiles(): LocalFiles {
  const copies = new Map<string, { path: string; location: string }>();
  const folder = temporaryPath(tmpdir());
  const remove = holdTemporary(folder);

  async function fetch(url: string): Promise<string> {
    if (!isUrl(url) || copies.has(url)) return copies.get(url)?.path ?? url;
    const address = parseS3Address(url);
    const { location, bucket } = address;
    const key = address.prefix.slice(0, -1);
    const { s3Store } = await import("../stores/s3.ts");
    const store = await s3Store({ ...address, location: `s3://${bucket}`, prefix: "" });
    const object = key && (await store.get(key, { maxBytes: MAX_OBJECT_BYTES }));
    if (!object) throw new InputError(`${location}: no such object. Name each file, not a prefix`);
    await removeAbandoned(tmpdir());
    // Its name tells its format.
    const path = join(folder, String(copies.size), posix.basename(key));
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
      .then(() => writeFile(path, object.bytes))
      .catch((error) => Promise.reject(writeError(`the copy of ${location} in ${tmpdir()}`, error)));
    copies.set(url, { path, location });
    return path;
  }

  const explain = (message: string): string =>
    [...copies.values()].reduce((text, { path, location }) => text.split(path).join(location), message);
  return { fetch, explain, remove };
}
