// Where things lie in a store. Deployed Workers read these keys, so they never change.
import { InputError } from "../core/errors.ts";

const MODEL_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

/** A name is one segment of a key, a URL or a path, and needs no escaping in any of them. */
export function isModelName(name: string): boolean {
  return MODEL_NAME.test(name);
}

export function checkModelName(name: string): string {
  if (isModelName(name)) return name;
  throw new InputError(
    `${JSON.stringify(name)} is not a model name: use up to 64 ASCII letters, digits, ".", "_" and "-", starting with a letter or digit`,
  );
}

export const MODELS_FOLDER = "models/";

export function modelFolder(name: string): string {
  return `${MODELS_FOLDER}${checkModelName(name)}/`;
}

/** A version's head. Immutable: the version is a hash of the bytes. */
export function modelKey(name: string, version: string): string {
  return `${modelFolder(name)}${version}.safetensors`;
}

/** No model's name starts with an underscore. */
const PARTS = "_parts/";
export const PARTS_FOLDER: string = MODELS_FOLDER + PARTS;

/** What a part is called among the bundled models. */
export function partName(sha256: string): string {
  return PARTS + sha256;
}

export function partKey(sha256: string, copy = 0): string {
  return `${PARTS_FOLDER}${sha256}${copy > 0 ? `.${copy}` : ""}.safetensors`;
}

/** The mark that a pruner puts on a part's key before it deletes the part. It stays for ever. */
export function retiredKey(key: string): string {
  return key.replace(/safetensors$/, "retired");
}

export function releaseKey(name: string): string {
  return `${modelFolder(name)}release.json`;
}

/** The records of `retrain`'s runs. Nothing under it holds a text. */
export function runFolder(name: string): string {
  return `runs/${checkModelName(name)}/`;
}

export function checkpointFolder(name: string): string {
  return `${runFolder(name)}checkpoints/`;
}

/** The rows that were set aside at the first release. */
export function gateKey(name: string): string {
  return `gates/${checkModelName(name)}.json`;
}
