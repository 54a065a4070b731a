// The examples, from the packed package, on each host that is not a browser. All must answer as `serve` does.
import { once } from "node:events";
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { run, start, succeed } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { buildExample, exampleProject, INSTALL_MS, packedPackage, USER_ENV } from "../harness/host/packed.ts";
import { hostProgram, missing, missingUnless } from "../harness/host/programs.ts";
import { SECRET, WITH_SECRET } from "../harness/servers/app.ts";
import { freePorts, startMinio } from "../harness/servers/s3-servers.ts";
import { type Answers, answersOf, postTo, sameAs, TEXTS, withServe } from "../harness/servers/served-answers.ts";

const env = { ...USER_ENV, SENTIGLOT_KEYS: SECRET, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
const lacks = (name) => missingUnless(name, existsSync(hostProgram(name)));

let project: string;
let served: Answers;
let servedAtAuto: Answers;
beforeAll(async () => {
  ({ project } = await packedPackage());
  await withServe(async (origin) => {
    served = await answersOf(postTo(origin));
    servedAtAuto = await answersOf(postTo(origin), "auto");
  });
  expect(served.moderated[1]).toMatchObject({ results: { toxicity: { effort: "full" }, harms: { effort: "full" } } });
}, INSTALL_MS);

/** Starts a server that listens on `PORT`, until the test ends. */
async function startServer(command: (port: number) => string[], options) {
  const [port] = await freePorts(1);
  const { child, finished } = start(command(port), { ...options, env: { ...env, ...options.env, PORT: `${port}` } });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await finished;
  });
  const origin = `http://127.0.0.1:${port}`;
  await Promise.race([
    vi.waitFor(() => child.exitCode ?? fetch(origin), { timeout: 100_000, interval: 200 }),
    finished,
  ]);
  if (child.exitCode !== null) throw new Error((await finished).stderr);
  return origin;
}

for (const [name, args] of [
  ["deno", (port) => `serve --allow-read --allow-env --host 127.0.0.1 --port ${port} server.mjs`],
  ["bun", () => "--no-install server.mjs"],
] as const) {
  test.skipIf(lacks(name))(`${name} serves the app, and tells visitors apart`, async () => {
    const cwd = join(project, name);
    cpSync(join(project, "node_modules/sentiglot/examples/server.mjs"), join(cwd, "server.mjs"));
    const command = (port) => [hostProgram(name), ...args(port).split(" ")];
    const limited = { SENTIGLOT_PUBLIC: "true", SENTIGLOT_RATE_LIMIT: "1", DENO_DIR: scratchFolder() };
    const origin = await startServer(command, { cwd, env: limited });
    expect(await answersOf(postTo(origin, WITH_SECRET))).toEqual(sameAs(served));

    const statuses = [];
    for (const from of ["127.0.0.2", "127.0.0.2", "127.0.0.3"]) statuses.push(await statusFrom(from, origin));
    expect(statuses).toEqual([200, 429, 200]);
  });
}

async function statusFrom(localAddress: string, origin: string): Promise<number> {
  const sent = request(`${origin}/v1/classify`, { method: "POST", localAddress, agent: false }).end('{"text": "good"}');
  return (await once(sent, "response"))[0].resume().statusCode;
}

describe.skipIf(lacks("node"))("an esbuild bundle for Lambda, alone in a folder, on a current Node", () => {
  let example: string;
  beforeAll(async () => {
    example = await exampleProject("lambda");
    await buildExample(example);
  }, INSTALL_MS);

  /** As a function URL calls it. */
  const INVOKE = `
    const { handler } = await import("./index.js");
    for (const [rawPath, body] of JSON.parse(process.argv[1])) {
      const http = { method: "POST", path: rawPath, sourceIp: "192.0.2.1" };
      const headers = { host: "function.invalid", authorization: "Bearer ${SECRET}" };
      const event = { version: "2.0", rawPath, rawQueryString: "", headers, body: JSON.stringify(body), requestContext: { http } };
      console.log((await handler(event, {})).body);
    }`;

  async function invoke(cwd: string, variables = {}): Promise<Answers> {
    const calls = ["classify", "moderate"].flatMap((verb) =>
      TEXTS.map((text) => [`/v1/${verb}`, { text, effort: "full" }]),
    );
    const command = [hostProgram("node"), "--input-type=module", "-e", INVOKE, JSON.stringify(calls)];
    const lines = (await succeed(command, { cwd, env: { ...env, ...variables } })).trim().split("\n");
    const replies = lines.map((line) => JSON.parse(line));
    return { classified: replies.slice(0, TEXTS.length), moderated: replies.slice(TEXTS.length) };
  }

  function deployed(): string {
    const cwd = join(scratchFolder(), "task");
    cpSync(join(example, "dist"), cwd, { recursive: true });
    return cwd;
  }

  test("answers with the package's models", async () => {
    expect(await invoke(deployed())).toEqual(sameAs(served));
  });

  test.skipIf(missing("minio"))("takes a release from S3, which the installed command has published", async () => {
    const { url, variables, stop } = await startMinio();
    onTestFinished(stop);
    const publish = `publish node_modules/sentiglot/models/sentiment.safetensors --name sentiment --store ${url}`;
    await succeed(["node_modules/.bin/sentiglot", ...publish.split(" ")], {
      cwd: project,
      env: { ...env, ...variables },
    });
    const answers = await invoke(deployed(), { ...variables, MODEL_STORE: url });
    expect(answers).toEqual(sameAs(served));
    expect(answers.classified[0]).toMatchObject({ model: { source: "store" } });
  });

  test("with its models left behind, fails at once and names the option", async () => {
    const cwd = deployed();
    rmSync(join(cwd, "models"), { recursive: true });
    await expect(invoke(cwd)).rejects.toThrow("models: models is not a folder with models in it");

    writeFileSync(join(example, "bare.mjs"), 'import { nodeAppOptions } from "sentiglot"; nodeAppOptions();');
    const esbuild = [packageFile("node_modules/.bin/esbuild"), "bare.mjs", "--bundle", "--platform=node"];
    await succeed([...esbuild, `--outfile=${cwd}/bare.js`], { cwd: example });
    expect((await run([hostProgram("node"), "bare.js"], { cwd })).stderr).toContain("InputError: models: is missing");
  });
});

test("Next.js's standalone output, alone in a folder, moderates", { timeout: INSTALL_MS }, async () => {
  const example = await exampleProject("next", { install: true });
  await buildExample(example);
  const cwd = scratchFolder();
  cpSync(join(example, ".next/standalone"), cwd, { recursive: true, verbatimSymlinks: true });
  rmSync(example, { recursive: true });

  const post = postTo(
    await startServer(() => [process.execPath, "server.js"], { cwd, env: { HOSTNAME: "127.0.0.1" } }),
  );
  const verdicts = await Promise.all(TEXTS.map((text) => post("/api/moderate", { text })));
  expect(verdicts).toEqual(sameAs(servedAtAuto.moderated));
  expect(await post("/api/moderate", { text: "" })).toBe('HTTP 400: {"error":"text is empty"}');
});

test.skipIf(missing("python3"))("the Python caller slices by UTF-16 offsets", async () => {
  const [text, { action, reasons }] = [TEXTS[1], servedAtAuto.moderated[1]];
  const words = reasons.flatMap(({ spans = [] }) => spans.map(({ start, end }) => text.slice(start, end)));
  expect(words).not.toEqual([]);
  const script = "node_modules/sentiglot/examples/moderate.py";
  const options = { cwd: project, env: { no_proxy: "127.0.0.1", PYTHONUTF8: "1" } };
  const printed = await withServe((origin) => succeed(["python3", script, origin, text], options));
  expect(JSON.parse(printed)).toEqual({ action, words });
});
