// The project that `init` writes.
import { existsSync, readFileSync } from "node:fs";
import { lstat, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { DEFAULT_POLICY } from "@sentiglot/edge/policy/default-policy";
import { InputError } from "@sentiglot/shared/core/errors";
import { quoteAll } from "@sentiglot/trainer/data/messages";
import { writeError, writeWhole } from "@sentiglot/trainer/data/write";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { create as createTar } from "tar";

/** Leaves room in a hostname's label of 63 for the region that wrangler appends. */
const MAX_NAME = 50;

/** Writes every file or none, and gives their paths within `folder`. */
export async function writeProject(folder: string): Promise<string[]> {
  if (folder === "") throw new InputError("the folder is an empty string");
  const files = await projectFiles(workerName(folder));
  const paths = Object.keys(files);
  const found = await Promise.all(paths.map((path) => lstat(join(folder, path)).catch(() => undefined)));
  const taken = paths.filter((_, at) => found[at]);
  if (taken.length) throw new InputError(`${folder} already has ${quoteAll(taken)}. Name another folder`);

  const written: string[] = [];
  for (const path of paths) {
    const target = join(folder, path);
    try {
      await mkdir(dirname(target), { recursive: true }).catch((error) => {
        throw writeError(target, error);
      });
      await writeWhole(target, [files[path]]);
      written.push(target);
    } catch (error) {
      await Promise.all(written.map((file) => rm(file, { force: true })));
      throw error;
    }
  }
  return paths;
}

/** The folder's name, as far as Cloudflare and npm both allow it. */
export function workerName(folder: string): string {
  const words = basename(resolve(folder))
    .toLowerCase()
    .slice(0, MAX_NAME)
    .match(/[a-z\d]+/g);
  return words?.join("-") ?? "sentiglot-worker";
}

async function projectFiles(name: string): Promise<Record<string, string | Uint8Array>> {
  const read = (path: string): string => readFileSync(packageFile(path), "utf8");
  const own = JSON.parse(read("package.json"));
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const tarball = `vendor/sentiglot-${own.version}.tgz`;
  return {
    [tarball]: await packSelf(own.files),
    "package.json": json({
      name,
      private: true,
      type: "module",
      scripts: {
        start: "wrangler dev --var SENTIGLOT_PUBLIC:true",
        retrain: "sentiglot retrain recipe.toml --name reviews",
      },
      dependencies: { sentiglot: `file:${tarball}` },
      devDependencies: { wrangler: own.devDependencies.wrangler },
    }),
    "worker.js": read("cli/template/worker.js"),
    "wrangler.toml": read("wrangler.toml")
      .replace(/^name = .*/m, `name = "${name}"`)
      .replace(/^main = .*/m, 'main = "worker.js"')
      .replace(/^directory = .*/m, 'directory = "node_modules/sentiglot/models"'),
    "policy.json": json({ format: 1, policies: { default: DEFAULT_POLICY } }),
    "recipe.toml": read("cli/template/recipe.toml"),
    "data/reviews.csv": read("examples/reviews.csv"),
    "README.md": read("cli/template/README.md"),
    // npm leaves a file named .gitignore out of a package.
    ".gitignore": read("cli/template/gitignore"),
  };
}

/** The project gets the very Sentiglot that wrote it, whether that came from a tarball, a git URL or a checkout. */
async function packSelf(files: string[]): Promise<Uint8Array> {
  if (!existsSync(packageFile("dist/worker.js"))) throw new Error("the package is not built: run npm run build");
  const options = { cwd: packageFile(""), prefix: "package", gzip: true, portable: true, follow: true };
  return createTar(options, ["package.json", "LICENSE", ...files]).concat();
}
