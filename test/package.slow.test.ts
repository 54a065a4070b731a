// The package as a user gets it, outside the checkout, where a missing dependency or file cannot hide. The tarball is
// entered by the steps of infra/Dockerfile, which are run directly, with no Docker engine.
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { folderStore } from "@sentiglot/ops/stores/folder";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { run, start, succeed } from "../harness/host/command.ts";
import { instructions } from "../harness/host/dockerfile.ts";
import { neededFiles } from "../harness/host/model-folder.ts";
import { copyOfSource, USER_ENV as env, INSTALL_MS, packedPackage } from "../harness/host/packed.ts";
import { findProgram, missing } from "../harness/host/programs.ts";
import { writeGeneratedTask } from "../harness/rows/generated-task.ts";
import { classifyAt } from "../harness/servers/traffic.ts";

const scratch = mkdtempSync(join(tmpdir(), "sentiglot-package-"));
afterAll(() => rmSync(scratch, { recursive: true }), INSTALL_MS);

const tool = (name) => packageFile(`node_modules/.bin/${name}`);

/** `npm start`'s address. Its whole process group is stopped with the test. */
async function npmStart(cwd, ...args) {
  const { child, printed, finished } = start(["npm", "start", "--", "--port", "0", ...args], {
    cwd,
    env,
    detached: true,
  });
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, "SIGTERM");
    await finished;
  });
  return (await printed(/http:\/\/[\w.]+:\d+(?=\D)/)).trim();
}

async function trainsPredictsAndServes(cwd) {
  const sentiglot = join(cwd, "node_modules/.bin/sentiglot");
  const json = async (...args) => JSON.parse(await succeed([sentiglot, ...args, "--json"], { cwd, env }));
  const { recipe, test: rows } = await writeGeneratedTask(cwd);
  const { version } = await json("train", recipe, "--out", "mine.safetensors");
  const [{ text, label }] = rows;
  expect(await json("predict", text, "--model", "mine.safetensors")).toMatchObject({ label, model: { version } });
  await json("publish", "mine.safetensors", "--name", "mine", "--store", "store");

  const { child, printed } = start([sentiglot, "serve", "--port", "0", "--store", "store"], { cwd, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const url = (await printed(/http:\S+\n/)).trim();
  expect(await classifyAt(url, { text, model: "mine" })).toMatchObject({ label, model: { version, source: "store" } });
  expect((await classifyAt(url, { text })).model).toMatchObject({ name: "sentiment", source: "bundled" });
  // Large enough to be scored on a thread.
  const large = await classifyAt(url, { text: `${text} `.repeat(Math.ceil(8192 / text.length)), model: "mine" });
  expect(large.model.version).toBe(version);
}

describe("from npm pack", () => {
  let cwd: string;
  let source: string;
  let tarball: string;
  beforeAll(async () => {
    ({ project: cwd, source, tarball } = await packedPackage());
  }, INSTALL_MS);

  test("after npm ci, npm start serves the API and the playground with no key", async () => {
    const url = await npmStart(source);
    expect(await classifyAt(url, { text: "good", effort: "full" })).toMatchObject({ model: { source: "bundled" } });
    expect(await (await fetch(url)).text()).toContain("<title>Sentiglot playground</title>");
  });

  test("it trains, predicts and serves", () => trainsPredictsAndServes(cwd), INSTALL_MS);

  test("it holds the files that it opens by path: replayed rows, the gate's rows and the Parquet thread", {
    timeout: INSTALL_MS,
  }, async () => {
    const json = async (line) =>
      JSON.parse(await succeed(["node_modules/.bin/sentiglot", ...line.split(" "), "--json"], { cwd, env }));
    // Enough of two labels that the model's own rows are replayed.
    for (const name of ["toxicity", "sentiment"]) {
      const rows = readFileSync(packageFile(`ops/gate/rows/${name}.tsv`), "utf8").split("\n");
      writeFileSync(join(cwd, "rows.tsv"), rows.filter((_, i) => i % 7 === 0).join("\n"));
      expect(await json(`train rows.tsv --from ${name} --out ${name}-2.safetensors`)).toHaveProperty("version");
    }

    const correction = { text: "What a filthy bass line, mate.", label: "ok" };
    await writeFeedback(folderStore(join(cwd, "nightly")), "toxicity", "1", correction);
    expect(await json("retrain --name toxicity --store nightly")).toMatchObject({
      status: "released",
      gate: { source: "bundled" },
    });

    const columnData = [{ name: "text", data: [correction.text], type: "STRING" }];
    writeFileSync(join(cwd, "in.parquet"), Buffer.from(parquetWriteBuffer({ columnData })));
    expect(await json("predict --input in.parquet --model toxicity --store nightly")).toMatchObject({ label: "ok" });
  });

  test.skipIf(missing("tini"))("both images' entry runs it, as a user that is not root", async () => {
    const entryOf = (stage) => ["ENTRYPOINT", "USER"].map((kind) => instructions(stage, kind).at(-1));
    const [entry, user] = entryOf("gpu");
    expect(entryOf("cpu")).toEqual([entry, user]);
    expect(user).toMatch(/^[1-9]\d*:[1-9]\d*$/);

    const [uid, gid] = user.split(":");
    chmodSync(dirname(cwd), 0o755);
    cpSync(findProgram("tini"), join(cwd, "node_modules/.bin/tini"));
    const become = process.getuid() === 0 ? ["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--clear-groups"] : [];
    const variables = instructions("gpu", "ENV").join(" ").replaceAll("/opt/sentiglot", cwd);
    const image = [...become, "sh", "-c", `${variables} exec "$@"`, "sh", ...JSON.parse(entry)];
    expect(JSON.parse(await succeed([...image, "predict", "good", "--json"], { cwd, env }))).toHaveProperty("scores");
    // The CronJob's failure policy goes by the exit code.
    expect((await run([...image, "no-such-verb"], { cwd, env })).code).toBe(2);
  });

  test("installed, it has at most 150 MB, all at the versions of the lock file", async () => {
    const kibibytes = Number.parseInt(await succeed(["du", "-sk", "node_modules"], { cwd }), 10);
    expect(kibibytes * 1024).toBeLessThanOrEqual(150e6);

    const versions = (path) =>
      Object.entries(JSON.parse(readFileSync(path, "utf8")).packages).map(
        ([folder, { version }]) => `${folder.split("node_modules/").at(-1)}@${version}`,
      );
    const locked = versions(packageFile("package-lock.json"));
    const installed = versions(join(cwd, "node_modules/.package-lock.json"));
    expect(installed.filter((name) => !locked.includes(name))).toEqual([expect.stringMatching(/^sentiglot@/)]);
    // These are bundled, so no later release of theirs can drop a Node that this one supports.
    expect(installed.filter((name) => /^@(tensorflow|aws-sdk|smithy)\//.test(name))).toEqual([]);
  });

  test("the GPU image installs every optional peer, at a version that the package accepts", () => {
    const { peerDependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
    const install = instructions("backends", "RUN").find((step) => step.startsWith("npm install"));
    const peers = Object.entries(peerDependencies).map(([name, range]) => `${name}@${range}`);
    expect(
      install
        .split(/\s+/)
        .filter((word) => word.includes("@"))
        .sort(),
    ).toEqual(peers.sort());
  });

  test("it passes publint, and holds recipes but no source", async () => {
    await succeed([tool("publint"), tarball, "--strict"], { cwd, env });
    const installed = (path) => existsSync(join(cwd, "node_modules/sentiglot", path));
    expect(["trainer/recipes/nlpcc-attention.toml", "cli/main.ts", "test"].map(installed)).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("its exports have types, and share one runtime", async () => {
    writeFileSync(
      join(cwd, "use.ts"),
      `import { load, nodeAppOptions } from "sentiglot";
      import { createClient } from "sentiglot/client";
      import { type ClassifyReply, createApp } from "sentiglot/edge";
      import type * as web from "sentiglot/web";
      import type * as inWorker from "sentiglot/web/worker";
      import type { createWorker } from "sentiglot/worker";

      const classifier = await load();
      const app = createApp({ ...(await nodeAppOptions()), public: true });
      const client = createClient({ url: "http://app.invalid", fetch: app.request });
      const reply: ClassifyReply = await client.classify({ text: "good" });
      console.log(reply.scores.positive === classifier.classify({ text: "good" }).scores.positive);

      // Each line is an error only if the type behind it resolved, and did not become any.
      export function misuse(create: typeof createWorker, here: typeof web, there: typeof inWorker): void {
        // @ts-expect-error
        classifier.classify({ text: "good" }).label satisfies number;
        // @ts-expect-error
        reply.model.source satisfies number;
        // @ts-expect-error
        client.moderate({ txt: "a misspelt field" });
        // @ts-expect-error
        create({ store: "a string" });
        // @ts-expect-error
        here.createModerator({ models: "/" }).then((moderator) => moderator.moderate("good", { effort: "most" }));
        // @ts-expect-error
        there.load("/").then((model) => model.classify("good").label);
      }`,
    );
    await succeed([tool("tsc"), "use.ts", "--strict", "--module", "nodenext", "--target", "es2023", "--skipLibCheck"], {
      cwd,
      env,
    });
    expect(await succeed([process.execPath, "use.js"], { cwd, env })).toBe("true\n");
  });

  test("init writes a project that installs, runs in workerd, retrains and passes the dry run", {
    timeout: INSTALL_MS,
  }, async () => {
    const project = { cwd: join(scratch, "My Comments"), env };
    await succeed([join(cwd, "node_modules/.bin/sentiglot"), "init", project.cwd], { cwd, env });
    await succeed(["npm", "install"], project);

    // The project's own policy answers, and not the default one.
    const file = join(project.cwd, "policy.json");
    const policy = JSON.parse(readFileSync(file, "utf8"));
    policy.policies.mine = { rules: [{ model: "sentiment", label: "positive", block: 0 }] };
    writeFileSync(file, JSON.stringify(policy));
    const url = await npmStart(project.cwd, "--ip", "127.0.0.1", "--inspector-port", "0");
    const reply = await fetch(`${url}/v1/moderate`, { method: "POST", body: '{"text": "good", "policy": "mine"}' });
    expect(await reply.json()).toMatchObject({
      action: "block",
      results: { sentiment: { model: { source: "bundled" } } },
    });

    await succeed(["npm", "run", "retrain", "--", "--store", "store"], project);
    expect(existsSync(join(project.cwd, "store/models/reviews/release.json"))).toBe(true);
    expect(await succeed(["npx", "wrangler", "deploy", "--env", "eu", "--dry-run"], project)).toContain("env.MODELS");
  });
});

test.skipIf(missing("git"))(
  "from a git URL, it trains, predicts, serves and inits",
  async () => {
    const cwd = copyOfSource(join(scratch, "repository"));
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    for (const args of ["init -q", "add -A", "commit -q --no-verify -m source"])
      await succeed([...git, ...args.split(" ")], { cwd, env });
    const user = { cwd: join(scratch, "from-git"), env };
    mkdirSync(user.cwd);
    await succeed(["npm", "install", "--prefix", ".", `git+${pathToFileURL(cwd)}`], user);
    await trainsPredictsAndServes(user.cwd);

    const { files } = JSON.parse(await succeed(["node_modules/.bin/sentiglot", "init", "project", "--json"], user));
    const vendored = await succeed(
      [
        "tar",
        "tzf",
        join(
          "project",
          files.find((file) => file.endsWith(".tgz")),
        ),
      ],
      user,
    );
    expect(vendored.split("\n")).toEqual(
      expect.arrayContaining([
        "package/dist/worker.js",
        ...(await neededFiles(packageFile("models"))).map((path) => join("package", relative(packageFile(""), path))),
      ]),
    );
  },
  INSTALL_MS,
);
