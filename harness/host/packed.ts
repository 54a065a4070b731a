// The package as a user gets it. It is packed and installed once for a run of the tests, by the steps of infra/Dockerfile.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { lock } from "proper-lockfile";
import { succeed } from "./command.ts";
import { instructions } from "./dockerfile.ts";

export const INSTALL_MS = 900_000;

/** `npm test` puts the checkout's tools on the PATH, and a git hook names the checkout's repository. */
export const USER_ENV: Record<string, string | undefined> = {
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":"),
  GIT_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_WORK_TREE: undefined,
  NODE_ENV: undefined,
  npm_config_local_prefix: undefined,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

export interface Packed {
  /** Where it was built and packed. */
  source: string;
  /** Has it in its node_modules. */
  project: string;
  tarball: string;
}

/** The working tree as a fresh clone would have it. Building there leaves the checkout's dist/ to the other tests. */
export function copyOfSource(copy: string): string {
  const root = packageFile("");
  const generated = /(^|\/)node_modules$|^(\.git|\.tools|\.wrangler|\.dev\.vars|\.venv|\.test-build-.*|dist)$/;
  cpSync(root, copy, { recursive: true, filter: (path) => !generated.test(relative(root, path)) });
  return copy;
}

async function runStage(stage: string, cwd: string): Promise<void> {
  for (const step of instructions(stage, "RUN")) await succeed(["sh", "-c", step], { cwd, env: USER_ENV });
}

/** The first test file to ask does the work, and the others wait for it. */
export async function packedPackage(): Promise<Packed> {
  const folder = process.env.PACKED_FOLDER as string;
  const [source, project, done] = ["source", "project", "done"].map((name) => join(folder, name));
  const tarballName = (): string => readdirSync(source).find((file) => file.endsWith(".tgz")) as string;
  mkdirSync(folder, { recursive: true });
  const retries = { retries: INSTALL_MS / 1000, factor: 1, minTimeout: 1000 };
  const release = await lock(folder, { lockfilePath: join(folder, "lock"), stale: 120_000, retries });
  try {
    if (!existsSync(done)) {
      for (const left of [source, project]) rmSync(left, { recursive: true, force: true });
      await runStage("pack", copyOfSource(source));
      for (const name of [tarballName(), "package-lock.json"]) cpSync(join(source, name), join(project, name));
      await runStage("install", project);
      writeFileSync(done, "");
    }
  } finally {
    await release();
  }
  return { source, project, tarball: join(project, tarballName()) };
}

/**
 * A copy of one of the installed package's examples, with the package installed in it. It takes Vite and esbuild from
 * the checkout, and installs any other dependency only if it is told to.
 */
export async function exampleProject(name: string, { install = false } = {}): Promise<string> {
  const { project } = await packedPackage();
  const cwd = join(project, "../examples", name);
  rmSync(cwd, { recursive: true, force: true });
  cpSync(join(project, "node_modules/sentiglot/examples", name), cwd, { recursive: true });
  if (install) await succeed(["npm", "install", "--no-fund"], { cwd, env: USER_ENV });
  // Hard links, which tools that trace files take for files.
  await succeed(["cp", "-alf", join(project, "node_modules"), cwd]);
  return cwd;
}

export async function buildExample(cwd: string): Promise<void> {
  const PATH = `${USER_ENV.PATH}:${packageFile("node_modules/.bin")}`;
  await succeed(["npm", "run", "build"], { cwd, env: { ...USER_ENV, PATH, NEXT_TELEMETRY_DISABLED: "1" } });
}
