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

export function modelFolder(name: string): string {
  return `models/${checkModelName(name)}/`;
}

/** Immutable: the version is a hash of the bytes. */
export function modelKey(name: string, version: string): string {
  return `${modelFolder(name)}${version}.safetensors`;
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
