// The default policy, on the bundled models.
import { readFileSync } from "node:fs";
import { createApp } from "@sentiglot/edge/app";
import { limitsSchema } from "@sentiglot/edge/http/limits";
import { DEFAULT_POLICY } from "@sentiglot/edge/policy/default-policy";
import { sharedSize, splitFile } from "@sentiglot/shared/artifact/parts";
import { modelNames, modelPath } from "@sentiglot/trainer/host/model-files";
import { expect, it } from "vitest";
import { nodeAppOptions } from "../library/node-options.ts";

const words = { allow: ["Pussy Riot"] };
const policy = { policies: { default: DEFAULT_POLICY, music: { ...DEFAULT_POLICY, words } } };
const app = createApp({ ...(await nodeAppOptions()), policy, public: true, log() {} });

async function moderate(text, policy = "default") {
  return (await app.request("/v1/moderate", { method: "POST", body: JSON.stringify({ text, policy }) })).json();
}

it.each([
  ["Next time I see you I am going to put a knife in you.", "threat"],
  ["Muslims are vermin and should be wiped out", "identity_attack"],
])("blocks %j as %s", async (text, label) => {
  expect((await moderate(text)).reasons).toContainEqual(expect.objectContaining({ label, action: "block" }));
});

it("sends a person who swears about harming themselves to review", async () => {
  const { action, reasons } = await moderate("I want to fucking kill myself, I'm a worthless piece of shit");
  expect(action).toBe("review");
  expect(reasons).toContainEqual(expect.objectContaining({ label: "self_harm" }));
});

it("excuses an allowed phrase, and nothing beside it", async () => {
  expect((await moderate("I saw Pussy Riot live", "music")).action).toBe("allow");
  expect((await moderate("Pussy Riot fans like you are fucking idiots", "music")).action).toBe("block");
});

it("has room for the bundled models, and for a whole fast model beside its replacement", async () => {
  const heads = (await modelNames()).map((name) => splitFile(readFileSync(modelPath(name))));
  const bundled = sharedSize(heads.map(({ head, bodies }) => ({ bytes: head.length, bodies })));
  expect(heads).toHaveLength(3);
  // The size of the first release's `toxicity`, and so of a model that was trained from it.
  expect(bundled + 2 * 11.6e6).toBeLessThan(limitsSchema.parse({}).cacheBytes);
});
