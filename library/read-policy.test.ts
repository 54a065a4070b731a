import { expect, test } from "vitest";
import { scratchFile } from "../harness/host/files.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { readPolicy } from "./read-policy.ts";

const POLICY = `{
  "policies": { "default": { "rules": [
    { "model": "a", "label": "Ärger 😡", "review": 0.5 },
    { "model": "a", "label": "b",
      "review": 0.25 }
  ] } }
}
`;
const read = (content) => readPolicy(scratchFile("policy.json", content), { store: memoryStore() });

test.each([POLICY, `\ufeff${POLICY.replaceAll("\n", "\r\n")}\r\n`])("it is read as it was saved (%#)", async (text) => {
  expect(await read(text)).toMatchObject(JSON.parse(POLICY));
});

test.each([
  [POLICY.replace("0.25", '0.25, "review": null'), ", line 5: policies.default.rules.1.review is given twice"],
  [POLICY.replace("0.25", "0.25,"), ", line 5: not JSON"],
  [POLICY.replace("0.5", "NaN").replaceAll("\n", "\r"), ", line 3: not JSON"],
  [`// Ours\n${POLICY}`, ", line 1: not JSON"],
  [POLICY + POLICY, ", line 8: not JSON"],
  [POLICY.slice(0, -3), ": the JSON is empty, or ends too soon"],
  ["", ": the JSON is empty"],
  [Buffer.from(`\ufeff${POLICY}`, "utf16le"), ": not UTF-8"],
])("case %# is refused", async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(`policy.json${message}`),
  });
});
