import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";

/** The path of a program in `.tools/bin` or on the PATH. */
export function findProgram(name: string): string | undefined {
  const folders = [packageFile(".tools/bin"), ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** The path of a program that .ci/install-hosts installs. */
export function hostProgram(name: "node" | "deno" | "bun"): string {
  return packageFile(`.tools/hosts/bin/${name}`);
}

/** For `describe.skipIf`. It says that the tests are skipped, and in CI it throws instead. */
export function missing(name: string): boolean {
  return missingUnless(name, findProgram(name) !== undefined);
}

/** As `missing`, for what is not a program. */
export function missingUnless(name: string, isPresent: boolean): boolean {
  if (isPresent) return false;
  if (process.env.CI) throw new Error(`${name} is not installed, and CI skips nothing; .ci/run installs it`);
  process.stderr.write(`Skipped the tests that need ${name}, which is not installed; .ci/run installs it.\n`);
  return true;
}
