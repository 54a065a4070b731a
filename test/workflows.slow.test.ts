// The GitHub workflows. Their shell steps run against a `docker` that only prints its arguments.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { succeed } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { findProgram, missing } from "../harness/host/programs.ts";

const cwd = packageFile("");

test.skipIf(["actionlint", "shellcheck"].some(missing))(
  "they pass actionlint, and infra's script shellcheck",
  async () => {
    const files = readdirSync(join(cwd, ".github/workflows")).map((name) => `.github/workflows/${name}`);
    const options = ["-config-file=.github/actionlint.yaml", `-shellcheck=${findProgram("shellcheck")}`];
    expect(await succeed([findProgram("actionlint"), ...options, ...files], { cwd })).toBe("");
    expect(await succeed([findProgram("shellcheck"), "infra/minio/set-up"], { cwd })).toBe("");
  },
);

/** The arguments of each call that a step makes to `docker`. */
async function dockerCalls(workflow, step, env) {
  const { jobs } = parse(readFileSync(join(cwd, `.github/workflows/${workflow}.yml`), "utf8"));
  const { run } = jobs[workflow].steps.find(({ name }) => name === step);
  const bin = scratchFolder();
  writeFileSync(join(bin, "docker"), "#!/bin/sh\nprintf '%s\\t' \"$@\"\necho\n", { mode: 0o755 });
  const output = await succeed(["bash", "-e", "-c", run], {
    env: { ...env, PATH: bin + delimiter + process.env.PATH },
  });
  return output
    .trim()
    .split("\n")
    .map((call) => call.trim().split("\t"));
}

test.each([
  ["", []],
  ["my data", ["--data-dir=my data"]],
])("the nightly run passes each store whole, and the data folder %j", async (DATA, dataDir) => {
  const stores = ["s3://eu?endpoint=https://eu.example.com&region=auto", "s3://us/*"];
  const env = { IMAGE: "image", RECIPE: "r.toml", MODEL: "m", BACKEND: "cuda", DATA, STORES: stores.join("  ") };
  const [call] = await dockerCalls("retrain", "Retrain", env);
  expect(call.slice(call.indexOf("image") + 1)).toEqual([
    ...["retrain", "r.toml", "--name=m", "--backend=cuda", ...dataDir],
    ...stores.map((store) => `--store=${store}`),
  ]);
});

test("a version's tag pushes the image that the manifests name", async () => {
  const { images } = parse(readFileSync(join(cwd, "infra/kubernetes/kustomization.yaml"), "utf8"));
  const { newName, newTag } = images.find(({ name }) => name === "sentiglot-gpu");
  const { version } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  const calls = await dockerCalls("image", "Push", { IMAGE: newName, TARGET: "gpu", GITHUB_REF_NAME: `v${version}` });
  expect(calls[0].slice(0, 2)).toEqual(["login", "registry.example.com"]);
  expect(calls.at(-1)).toEqual(["push", `${newName}:${newTag}`]);
});
