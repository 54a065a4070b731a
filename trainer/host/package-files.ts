import { fileURLToPath } from "node:url";

/** This source lies two folders below the root, and the bundles in `dist/` one. */
const ROOT = new URL(import.meta.url.endsWith(".ts") ? "../../" : "../", import.meta.url);

/** A file that ships with the package. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, ROOT));
}
