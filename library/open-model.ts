// What `--model` means: a file, or a name, which is looked up in `--store` if that is given and else among the bundled.
import { readdir, readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { wholeFile } from "@sentiglot/shared/artifact/model-file";
import { MAX_MODEL_BYTES, MAX_WHOLE_BYTES } from "@sentiglot/shared/artifact/parts";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { DEFAULT_MODEL, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { InputError } from "@sentiglot/shared/core/errors";
import { isModelName, modelKey } from "@sentiglot/shared/store/keys";
import { StoreError } from "@sentiglot/shared/store/object-store";
import { readPart } from "@sentiglot/shared/store/parts";
import { readRelease } from "@sentiglot/shared/store/release";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { readWholeFile } from "@sentiglot/trainer/host/model-files";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { isUrl } from "@sentiglot/trainer/host/url";

export interface ModelOptions {
  model?: string;
  store?: string;
}

export interface FoundModel extends Omit<NamedModel, "classifier"> {
  bytes: Uint8Array;
  /** The file or object, for messages. */
  where: string;
  /** The version that a release says these bytes are. */
  version?: string;
}

const EXTENSION = ".safetensors";

/** The most that Node reads in one go. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** Finds and loads a model, or throws an `InputError` that names the file and the cause. */
export async function openModel(options: ModelOptions): Promise<NamedModel> {
  const [found] = await Promise.all([findModel(options), startWasmOnNode()]);
  return loadModel(found);
}

export async function loadModel({ name, source, bytes, where, version }: FoundModel): Promise<NamedModel> {
  await startWasmOnNode();
  try {
    return { name, source, classifier: await loadClassifier(bytes, { version }) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
}

/** A model's bytes, once they are known to load. */
export async function checkedBytes(model: string): Promise<Uint8Array> {
  const found = await findModel({ model });
  (await loadModel(found)).classifier.dispose();
  return found.bytes;
}

/** A model's whole file, not yet checked. One that is to be served is held to the edge's limits. */
export async function findModel(
  { model = DEFAULT_MODEL, store }: ModelOptions,
  { toServe = false }: { toServe?: boolean } = {},
): Promise<FoundModel> {
  const readWhole = (path: string): Promise<Uint8Array> =>
    toServe
      ? read(path, MAX_WHOLE_BYTES, () => readWholeFile(path, MAX_MODEL_BYTES))
      : read(path, MAX_FILE_BYTES, readWholeFile);
  if (isUrl(model)) throw new InputError(`${model}: a URL, not a model's file or name. Download it first`);
  if (await meansFile(model)) {
    return { name: basename(model, EXTENSION), source: "file", where: model, bytes: await readWhole(model) };
  }
  if (store !== undefined) return findInStore(model, store);
  const names = await bundledNames();
  if (!names.includes(model)) {
    throw new InputError(`${model}: no such file, and no such bundled model (there are: ${names.join(", ")})`);
  }
  return { name: model, source: "bundled", where: bundledPath(model), bytes: await readWhole(bundledPath(model)) };
}

export async function meansFile(model: string): Promise<boolean> {
  if (!isModelName(model) || model.endsWith(EXTENSION)) return true;
  return (await stat(model).catch(() => undefined))?.isFile() ?? false;
}

export async function bundledNames(): Promise<string[]> {
  const files = await readdir(packageFile("models"));
  return files.filter((file) => file.endsWith(EXTENSION)).map((file) => basename(file, EXTENSION));
}

/** One file of the bundled models as it lies: a head, or a part. */
export function readBundled(name: string, maxBytes: number): Promise<Uint8Array> {
  return read(bundledPath(name), maxBytes, readFile);
}

function bundledPath(name: string): string {
  return packageFile(`models/${name}${EXTENSION}`);
}

async function read(
  path: string,
  maxBytes: number,
  reader: (path: string) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  try {
    checkSize(path, (await stat(path)).size, maxBytes);
    return await reader(path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    const causes: Record<string, string> = { ENOENT: "no such file", EISDIR: "a folder, not a model file" };
    throw new InputError(`${path}: ${causes[code] ?? message}`);
  }
}

async function findInStore(name: string, url: string): Promise<FoundModel> {
  const store = await openStore(url);
  const version = (await readRelease(store, name))?.release.stable;
  if (!version) throw new InputError(`${store.location} has no release of "${name}"`);
  const key = modelKey(name, version);
  const where = `${store.location}/${key}`;
  const object = await store.get(key, { maxBytes: MAX_MODEL_BYTES });
  if (!object) throw new StoreError(`${where}: the release names this file, but it is missing`);
  const bytes = await wholeFile(object.bytes, (part) => readPart(store, part)).catch((error) => {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  });
  return { name, source: "store", where, version, bytes };
}
