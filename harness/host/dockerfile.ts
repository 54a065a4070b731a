// Reads infra/Dockerfile, so that its steps can be run with no Docker engine.
import { readFileSync } from "node:fs";
import { packageFile } from "@sentiglot/trainer/host/package-files";

/** The arguments of each instruction of that kind in a stage, in order. */
export function instructions(stage: string, kind: string): string[] {
  const stages = readFileSync(packageFile("infra/Dockerfile"), "utf8")
    .replaceAll("\\\n", "")
    .split(/^FROM \S+ AS /m);
  const lines = stages.find((text) => text.startsWith(`${stage}\n`))?.split("\n");
  if (!lines) throw new Error(`infra/Dockerfile has no stage ${stage}`);
  return lines.filter((line) => line.startsWith(`${kind} `)).map((line) => line.slice(kind.length + 1));
}
