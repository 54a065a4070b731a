// Credits the packages whose code is bundled into dist/.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import type { Metafile } from "esbuild";

export const NOTICES = "NOTICES.txt";

/** A package's licence file, or else the notice at the head of one of its `sources`. */
async function noticeOf(folder: string, sources: string[]): Promise<string> {
  const read = (path: string): Promise<string> => readFile(packageFile(path), "utf8");
  const { name, version, license } = JSON.parse(await read(join(folder, "package.json")));
  const file = (await readdir(packageFile(folder))).find((entry) => /^licen[cs]e/i.test(entry));
  let text = file && (await read(join(folder, file)));
  for (const source of sources) text ??= /^\/\*[^/]*Copyright.*?\*\//s.exec(await read(source))?.[0];
  return `== ${name} ${version}, ${license}\n\n${text?.trim() ?? ""}\n`;
}

export async function noticesFor(builds: Metafile[]): Promise<string> {
  const sources = builds.flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)));
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+\//.exec(path)?.[0] ?? []));
  const within = (folder: string): string[] => sources.filter((path) => path.startsWith(folder));
  return (await Promise.all([...folders].sort().map((folder) => noticeOf(folder, within(folder))))).join("\n");
}
