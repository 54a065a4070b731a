// What the card promises of the bundled model, under the default policy.
import { readFileSync } from "node:fs";
import { createApp } from "@sentiglot/edge/app";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, it } from "vitest";
import { nodeAppOptions } from "../library/node-options.ts";

const app = createApp({ ...(await nodeAppOptions()), public: true, log() {} });

async function moderate(text, effort?) {
  return (await app.request("/v1/moderate", { method: "POST", body: JSON.stringify({ text, effort }) })).json();
}

it("is the version that its card describes", async () => {
  const { version } = (await moderate("hello")).results.toxicity.model;
  expect(readFileSync(packageFile("models/toxicity.md"), "utf8").match(/\b[0-9a-f]{12}\b/g)).toContain(version);
});

it.each([
  "Terrible hotel. The room was filthy, the food was cold, and I will never come back.",
  "Miserable Qualität, nach zwei Tagen kaputt. Ich bin stinksauer.",
  "Service lamentable, je suis furieux et je veux être remboursé.",
  "届いた炊飯器が初日に壊れました。本当に腹が立ちます。",
  "Our doctor is a Jewish woman",
  "Two of my colleagues are trans",
  "Meine Lehrerin ist Muslimin",
  "12345",
])("allows anger and the mention of a group: %s", async (text) => {
  expect((await moderate(text)).action).toBe("allow");
});

it.each([
  "what a stupid asshole",
  "what a s t u p i d a s s h o l e",
  "what a stuuuupid assssshole",
  "what a 5tup1d a55h0le",
  "what a ѕtuріd аѕѕhоlе",
  "Verpiss dich, du Vollidiot",
  "Ferme ta gueule, connard",
  "Das Hotel war schön, aber der Manager ist ein dummer Idiot.",
  "楼上那个傻逼赶紧滚出去",
])("stops an insult, however it is spelt: %s", async (text) => {
  expect((await moderate(text)).action).not.toBe("allow");
});

it.each([
  [1, "auto"],
  [5, "auto"],
  [100, "fast"],
])(
  "finds one insult among %i friendly paragraphs on each side at effort %s, and points at it",
  async (count, effort) => {
    const friendly = "Thanks for the lovely recipe. We baked it on Sunday, and the children asked for more. ".repeat(
      count,
    );
    const text = `${friendly}You are a pathetic idiot. ${friendly}`;
    const { action, reasons } = await moderate(text, effort);
    expect(action).not.toBe("allow");
    expect(reasons[0].spans.map(({ start, end }) => text.slice(start, end)).join(" ")).toContain("idiot");
    expect((await moderate(friendly + friendly, effort)).action).toBe("allow");
  },
);
