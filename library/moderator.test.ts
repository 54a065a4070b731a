import { join } from "node:path";
import { createApp } from "@sentiglot/edge/app";
import { publish } from "@sentiglot/ops/releasing/publish";
import { folderStore } from "@sentiglot/ops/stores/folder";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { expect, it, vi } from "vitest";
import { scratchFile, scratchFolder } from "../harness/host/files.ts";
import { writeModelFolder } from "../harness/host/model-folder.ts";
import { tinyScreeningFile } from "../harness/models/convolution-models.ts";
import { tinyModel } from "../harness/models/models.ts";
import { tinyTransformerFile } from "../harness/models/transformer-models.ts";
import { testApp } from "../harness/servers/app.ts";
import { createModerator, InputError, load, nodeAppOptions } from "./index.ts";

const file = tinyTransformerFile(tinyScreeningFile());
const rule = { model: "mine", label: file.manifest.labels[1], review: 0, regions: { eu: { block: 0 } } };
const policy = { policies: { default: { rules: [rule] }, quick: { rules: [rule], effort: "fast" } } };

async function modelFolder(): Promise<string> {
  const folder = scratchFolder();
  await writeModelFolder(folder, { mine: await writeModelFile(file) });
  return folder;
}

it("gives the server's reply, from the same policy file, region and folder of models", async () => {
  const options = { policy: scratchFile("policy.json", JSON.stringify(policy)), models: await modelFolder() };
  const moderator = await createModerator({ ...options, region: "eu" });
  const { post } = testApp({ ...(await nodeAppOptions(options)), region: "eu", public: true });
  for (const asked of [{}, { policy: "quick" }, { explain: true, effort: "full" as const }]) {
    const input = { text: "good day. bad night", lang: "en" };
    const verdict = await moderator.moderate(input, asked);
    expect(verdict.action).toBe("block");
    expect(verdict).toEqual((await post("/v1/moderate", { ...input, ...asked })).body);
  }
});

it("takes a model from those given, then the store, then the folder", async () => {
  const [models, store] = [await modelFolder(), scratchFolder()];
  const sourceWith = async (options) =>
    (await (await createModerator({ policy, store, ...options })).moderate("good")).results.mine.model.source;
  expect(await sourceWith({ models })).toBe("bundled");
  await publish(await writeModelFile(file), { store: folderStore(store), name: "mine" });
  expect(await sourceWith({ models })).toBe("store");
  expect(await sourceWith({ models: { mine: join(models, "mine.safetensors") } })).toBe("file");
});

it("takes a text that is over the limit of the server", async () => {
  const moderator = await createModerator({ policy, models: await modelFolder() });
  expect((await moderator.moderate(`good${" ".repeat(50_000)}day`)).results.mine.effort).toBe("full");
});

it("says so when the default policy goes without harms", async () => {
  const [models, warn] = [scratchFolder(), vi.spyOn(console, "warn").mockImplementation(() => {})];
  await writeModelFolder(models, { toxicity: await tinyModel({ labels: ["ok", "toxic"] }) });
  const moderator = await createModerator({ models });
  for (const text of ["good", "bad"])
    expect(Object.keys((await moderator.moderate(text)).results)).toEqual(["toxicity"]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("no model is named harms")]]);
});

it("refuses bad options and texts, by name", async () => {
  const models = await modelFolder();
  const moderator = await createModerator({ policy, models });
  const withRule = (change) => ({ models, policy: { policies: { default: { rules: [{ ...rule, ...change }] } } } });
  for (const [attempt, cause] of [
    [() => createModerator(withRule({ review: 2 })), "policy.policies.default.rules.0.review"],
    [() => createModerator(withRule({ label: "spam" })), 'model mine has no label "spam"'],
    [() => createModerator(withRule({ model: "other" })), "no model is named other"],
    [() => createModerator({ models: [models] }), "models: expected a folder"],
    [() => createModerator({ models: scratchFolder() }), "is not a folder with models in it"],
    [() => load("mine", { models: "nowhere" }), "models: nowhere is not a folder"],
    [() => moderator.moderate(""), "text is empty"],
    [() => moderator.moderate(7), "text: is missing"],
    [() => moderator.moderate("good", { effort: "most" }), "effort"],
    [() => moderator.moderate("good", { policy: "other" }), "no policy has that name"],
    [async () => createApp({ public: true }), "options: startRuntime: is missing"],
  ]) {
    await expect(attempt()).rejects.toSatisfy((error) => error instanceof InputError && error.message.includes(cause));
  }
  moderator.dispose();
  await expect(moderator.moderate("good")).rejects.toThrow("disposed");
});
