// From a model file to answers over HTTP: `publish` to MinIO, the Worker in workerd, and a second release under load.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readWholeFile } from "@sentiglot/trainer/host/model-files";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { startMinio } from "../harness/servers/s3-servers.ts";
import { classifyAt, releaseUnderLoad } from "../harness/servers/traffic.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";
import { anotherVersion } from "./inputs.ts";

export interface LoopResult {
  /** The version that answered every scored row. */
  version: string;
  correct: number;
  /** Replies by version, while the second was published. */
  answered: Record<string, number>;
  failures: string[];
}

const CONNECTIONS = 16;

/** Each row is one request that has only its `text`: no language hint and no translation. */
export async function serveAndScore(
  modelPath: string,
  rows: { text: string; label: string }[],
  scratch: string,
): Promise<LoopResult> {
  const minio = await startMinio();
  const store = `${minio.url}/loop`;
  async function publish(path: string): Promise<string> {
    const command = [...SENTIGLOT, "publish", path, "--name", "sentiment", "--new-labels", "--store", store, "--json"];
    return JSON.parse(await succeed(command, { env: minio.variables })).version;
  }

  try {
    const version = await publish(modelPath);
    const variables = { ...minio.variables, SENTIGLOT_STORE: store, SENTIGLOT_REFRESH_SECONDS: "1" };
    const { url, stop } = await startWorkerd({ variables });
    try {
      await waitUntilReady(url);
      let correct = 0;
      for (const { text, label } of rows) {
        const reply = await classifyAt(url, { text });
        if (reply.model.version !== version) throw new Error(`${reply.model.version} answered, not ${version}`);
        if (reply.label === label) correct++;
      }

      const next = join(scratch, "next.safetensors");
      await writeFile(next, await anotherVersion(await readWholeFile(modelPath)));
      const requests = rows.map(({ text }) => ({ text }));
      const { replies, failures } = await releaseUnderLoad(url, requests, CONNECTIONS, () => publish(next));
      const answered: Record<string, number> = {};
      for (const { reply } of replies) answered[reply.model.version] = (answered[reply.model.version] ?? 0) + 1;
      return { version, correct, answered, failures };
    } finally {
      await stop();
    }
  } finally {
    await minio.stop();
  }
}

/** As a load balancer would. On a busy machine the first load can outlast one request's wait for it. */
async function waitUntilReady(url: string): Promise<void> {
  for (let tries = 0; tries < 10 && !(await fetch(`${url}/readyz`)).ok; tries++);
}
