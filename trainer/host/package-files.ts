import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file that ships with the package. An app's bundle has left these behind, so the path then leads nowhere. */
export function packageFile(path: string): string {
  // A bundle in CommonJS has no `import.meta.url`.
  const here = import.meta.url ? fileURLToPath(import.meta.url) : __filename;
  // This source lies two folders below the root, and the bundles in `dist/` one.
  return join(dirname(here), here.endsWith(".ts") ? "../../" : "../", path);
}
