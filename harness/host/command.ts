// Runs programs as a user would, the CLI among them.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { packageFile } from "@sentiglot/trainer/host/package-files";

export interface CommandOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Shows standard error as it comes. */
  echo?: boolean;
  /** Gives the program a process group of its own, so that what it starts can be stopped with it. */
  detached?: boolean;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  finished: Promise<Finished>;
  /** The first match in standard output. Rejects if the program ends without one. */
  printed(pattern: RegExp): Promise<string>;
}

export const TSX: string[] = [
  process.execPath,
  "--import",
  pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href,
];

/** The CLI: the build that a run of the tests has made, or else from source. */
export const SENTIGLOT: string[] = process.env.BUILT_CLI
  ? [process.execPath, process.env.BUILT_CLI]
  : [...TSX, packageFile("cli/main.ts")];

export function start([program, ...args]: string[], { cwd, env, echo, detached }: CommandOptions = {}): Running {
  // Nothing here may reach the store or the account of whoever runs it.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(AWS|SENTIGLOT)_/.test(name));
  const child = spawn(program, args, {
    cwd,
    detached,
    env: { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: "true", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  if (echo) child.stderr.pipe(process.stderr);
  const finished = once(child, "close").then(([code]) => ({ code, ...output }));

  async function printed(pattern: RegExp): Promise<string> {
    for (let ended = false; ; ) {
      const match = pattern.exec(output.stdout);
      if (match) return match[0];
      if (ended) throw new Error(`${program} ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      ended = !Array.isArray(await Promise.race([once(child.stdout, "data"), finished]));
    }
  }
  return { child, finished, printed };
}

export function run(command: string[], options?: CommandOptions): Promise<Finished> {
  return start(command, options).finished;
}

/** Standard output, or an error with all that the program said. */
export async function succeed(command: string[], options?: CommandOptions): Promise<string> {
  const { code, stdout, stderr } = await run(command, options);
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
