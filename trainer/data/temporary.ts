// Hidden files and folders for work in progress. Each one's name says which process made it, so that what `kill -9` leaves
// can be told from what is still being written.
import { createHash, randomBytes } from "node:crypto";
import { readFileSync, readlinkSync, rmSync } from "node:fs";
import { lstat, readdir, rm, utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";

const NAME = /^\.sentiglot-([0-9a-f]{12})-(\d+)-[0-9a-f]{12}\.tmp$/;
const TOUCH_EVERY_MS = 60_000;
const ABANDONED_AFTER_MS = 24 * 3_600_000;

/** Where this process's id means something. Containers may share a host name and a folder, and not their ids. */
const PID_SCOPE = createHash("sha256").update(hostname()).update(linuxPidScope()).digest("hex").slice(0, 12);

function linuxPidScope(): string {
  try {
    return readFileSync("/proc/sys/kernel/random/boot_id", "utf8") + readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

export function temporaryPath(folder: string): string {
  return join(folder, `.sentiglot-${PID_SCOPE}-${process.pid}-${randomBytes(6).toString("hex")}.tmp`);
}

/** For long work: shows other machines that `path` is in use. It is removed by the function returned, or at exit. */
export function holdTemporary(path: string): () => void {
  const remove = (): void => rmSync(path, { recursive: true, force: true });
  const unhook = onExit(remove);
  const touching = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), TOUCH_EVERY_MS).unref();
  return () => {
    clearInterval(touching);
    unhook();
    remove();
  };
}

/** Removes what killed processes left in a folder. It never fails: the next writer tries again. */
export async function removeAbandoned(folder: string, names?: string[]): Promise<void> {
  for (const name of names ?? (await readdir(folder).catch(() => []))) {
    const [, scope, pid] = NAME.exec(name) ?? [];
    if (!scope) continue;
    const path = join(folder, name);
    // This process's own id may have been a killed one's, as it is each time that a container starts.
    const canAsk = scope === PID_SCOPE && Number(pid) !== process.pid;
    const abandoned = canAsk ? !isRunning(Number(pid)) : await isUntouched(path);
    if (abandoned) await rm(path, { recursive: true, force: true }).catch(() => {});
  }
}

export async function isUntouched(path: string): Promise<boolean> {
  const found = await lstat(path).catch(() => undefined);
  return found !== undefined && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
