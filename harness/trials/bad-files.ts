// `publish` of a file that is cut, corrupt or too large.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { publish } from "@sentiglot/ops/releasing/publish";
import { tinyModel } from "../models/models.ts";
import { storesOf, type Trial } from "./rig.ts";

const NAME = "bad-files";

export const badFilesTrial: Trial = async (rig, full) => {
  const bytes = await tinyModel();
  await publish(bytes, { name: NAME, store: storesOf(rig.regions) });
  const flipped = (at: number): Uint8Array => bytes.with(at, bytes[at] ^ 1);
  const files = [bytes.subarray(0, -1), flipped(bytes.length - 1), await tinyModel({ spareRows: 700_000 })];
  if (full)
    files.push(bytes.subarray(0, 0), bytes.subarray(0, 100), flipped(0), flipped(12), flipped(bytes.length - 999));

  let writes = 0;
  for (const { proxy } of rig.regions) {
    proxy.handle = (exchange) => {
      if (exchange.method !== "GET") writes++;
      exchange.pass();
    };
  }
  for (const file of files) {
    await writeFile(join(rig.folder, "bad.safetensors"), file);
    const { code, stderr } = await rig.sentiglot(["publish", "bad.safetensors", "--name", NAME]).finished;
    assert.deepEqual([code, stderr.includes("bad.safetensors: ")], [2, true], stderr);
  }
  for (const { proxy } of rig.regions) proxy.handle = undefined;
  assert.equal(writes, 0);
  return [`${files.length} files: exit 2 each time, and ${writes} writes reached a store`];
};
