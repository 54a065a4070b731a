// The small JSON objects that `retrain` keeps in a store.

import { parseInput } from "@sentiglot/shared/core/errors";
import type { ObjectStore, PutOptions } from "@sentiglot/shared/store/object-store";
import { parseJson } from "@sentiglot/shared/tensors/safetensors";
import * as z from "zod";

const MAX_BYTES = 2 ** 28;

export const FORMAT = 1;
export const format = z.literal(FORMAT, { error: `this release reads format ${FORMAT} only; upgrade Sentiglot` });

export async function readJson<Schema extends z.ZodType>(
  store: ObjectStore,
  key: string,
  schema: Schema,
): Promise<z.output<Schema> | undefined> {
  const where = `${store.location}/${key}`;
  const object = await store.get(key, { maxBytes: MAX_BYTES });
  return object && parseInput(schema, parseJson(new TextDecoder().decode(object.bytes), where), where);
}

export function writeJson(store: ObjectStore, key: string, value: unknown, options?: PutOptions): Promise<boolean> {
  return store.put(key, Buffer.from(`${JSON.stringify(value)}\n`), options);
}
