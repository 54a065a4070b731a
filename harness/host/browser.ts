import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./programs.ts";

/** The machine's own Chromium. No name resolves, so that neither it nor a page reaches past loopback. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
