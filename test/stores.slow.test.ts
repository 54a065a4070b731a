// The contract of `ObjectStore`, held against every implementation on a real server.
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { updateRelease } from "@sentiglot/ops/releasing/update-release";
import { folderStore } from "@sentiglot/ops/stores/folder";
import { openStore } from "@sentiglot/ops/stores/open-store";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { readRelease } from "@sentiglot/shared/store/release";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { scratchFile } from "../harness/host/files.ts";
import { missing } from "../harness/host/programs.ts";
import { type S3Server, startMinio, startSeaweed } from "../harness/servers/s3-servers.ts";
import { startWorkerd, type Workerd } from "../harness/servers/workerd.ts";

const ANY_SIZE = { maxBytes: 2 ** 25 };
const bytesOf = (text) => new TextEncoder().encode(text);
const textOf = (object) => object && new TextDecoder().decode(object.bytes);
const range = (length) => [...Array(length).keys()];

async function listed(store, folder, options?) {
  const keys = [];
  for await (const key of store.list(folder, options)) keys.push(key);
  return keys;
}

let workerd: Workerd;
beforeAll(async () => {
  workerd = await startWorkerd({ entry: "harness/workers/store-worker.ts", r2: true });
});
afterAll(() => workerd?.stop());

/** The R2 store, or with a `url` the signed-fetch store, running in workerd. */
function storeInWorkerd(address = {}) {
  async function call(fields, body?) {
    const query = new URLSearchParams({ call: JSON.stringify({ ...address, ...fields }) });
    const reply = await fetch(`${workerd.url}/?${query}`, { method: "POST", body });
    if (!reply.ok) throw Object.assign(new Error(), await reply.json());
    return { ...JSON.parse(reply.headers.get("result")), bytes: new Uint8Array(await reply.arrayBuffer()) };
  }
  return {
    location: "workerd",
    async get(key, { maxBytes, signal }) {
      const { result, bytes } = await call({ method: "get", key, maxBytes, aborted: signal?.aborted });
      return result && { tag: result, bytes };
    },
    put: async (key, bytes, options) => (await call({ method: "put", key, ...options }, bytes)).result,
    delete: async (key) => (await call({ method: "delete", key })).result,
    async *list(key, options) {
      yield* JSON.parse(textOf(await call({ method: "list", key, ...options })));
    },
  };
}

function conforms({ open, broken = {} }) {
  let store: ObjectStore;
  beforeAll(async () => {
    store = await open();
  });
  const freshKey = () => `tests/${randomUUID()}/object.json`;

  test("has nothing under a key that was never written", async () => {
    expect(await store.get(freshKey(), ANY_SIZE)).toBeUndefined();
  });

  test.each([0, 1, 3 * 2 ** 20 + 1])("gives back %i bytes as they were", async (size) => {
    const key = freshKey();
    const bytes = randomBytes(size + 2).subarray(1, -1);
    expect(await store.put(key, bytes)).toBe(true);
    expect(Buffer.compare((await store.get(key, ANY_SIZE)).bytes, bytes)).toBe(0);
  });

  test("refuses an object over the size limit, and takes one at it", async () => {
    const key = freshKey();
    await store.put(key, bytesOf("12345"));
    expect(textOf(await store.get(key, { maxBytes: 5 }))).toBe("12345");
    const refusal = { name: "InputError", message: expect.stringMatching(/object\.json.*over the limit of 4/) };
    await expect(store.get(key, { maxBytes: 4 })).rejects.toMatchObject(refusal);
  });

  test("rejects a read that was aborted", async () => {
    const key = freshKey();
    await store.put(key, bytesOf("here"));
    await expect(store.get(key, { ...ANY_SIZE, signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
  });

  test("creates only what is absent, and replaces only what is unchanged", async () => {
    const key = freshKey();
    expect(await store.put(key, bytesOf("one"), { ifTag: null })).toBe(true);
    expect(await store.put(key, bytesOf("two"), { ifTag: null })).toBe(false);
    const first = await store.get(key, ANY_SIZE);
    expect(textOf(first)).toBe("one");
    expect(await store.put(key, bytesOf("two"), { ifTag: first.tag })).toBe(true);
    expect(await store.put(key, bytesOf("six"), { ifTag: first.tag })).toBe(false);
    const second = await store.get(key, ANY_SIZE);
    expect(textOf(second)).toBe("two");
    expect(second.tag).not.toBe(first.tag);
    expect(await store.put(key, bytesOf("ten"))).toBe(true);
    expect(textOf(await store.get(key, ANY_SIZE))).toBe("ten");
  });

  test("lets one of eight racing writers win, to create and to replace", async () => {
    const key = freshKey();
    for (const round of ["create", "replace"]) {
      const ifTag = (await store.get(key, ANY_SIZE))?.tag ?? null;
      const won = await Promise.all(range(8).map((writer) => store.put(key, bytesOf(round + writer), { ifTag })));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(textOf(await store.get(key, ANY_SIZE))).toBe(round + won.indexOf(true));
    }
  });

  test("never shows a part of a write", async () => {
    const key = freshKey();
    const filled = (value) => new Uint8Array(200_000).fill(value);
    await store.put(key, filled(0));
    for (const value of [1, 2, 3]) {
      const [, ...reads] = await Promise.all([
        store.put(key, filled(value)),
        ...range(3).map(() => store.get(key, ANY_SIZE)),
      ]);
      for (const { bytes } of reads) expect(Buffer.compare(bytes, filled(bytes[0]))).toBe(0);
    }
  });

  test("lists a folder at any depth, without its neighbours or what was deleted", async () => {
    const root = randomUUID();
    const keys = ["a/1.json", "a/b/2.json", "a/gone.json", "ab/3.json"].map((key) => `${root}/${key}`);
    for (const key of keys) await store.put(key, bytesOf(key));
    await store.delete(keys[2]);
    await store.delete(keys[2]);
    expect(await store.get(keys[2], ANY_SIZE)).toBeUndefined();
    expect(await listed(store, `${root}/a/`)).toEqual(keys.slice(0, 2));
    expect(await listed(store, `${root}/none/`)).toEqual([]);
  });

  test("lists in order from after any key, in pages of any size", async () => {
    const root = `${randomUUID()}/`;
    const keys = ["_/_/1", "_/r1/1", "de/_/1.b", "de/_/10.a", "de/_/2", "de/r1/1", "deu/_/1"].map((key) => root + key);
    for (const key of keys.toReversed()) await store.put(key, new Uint8Array());
    for (const pageSize of [undefined, 2]) {
      for (const start of [undefined, "_0", "de/_/1.b", "de/_/11", "de/_0", "de0", "z"]) {
        for (const folder of start?.startsWith("de/_/") ? [root, `${root}de/_/`] : [root]) {
          const after = start && root + start;
          const expected = keys.filter((key) => key.startsWith(folder) && key > (after ?? ""));
          expect(await listed(store, folder, { after, pageSize }), start).toEqual(expected);
        }
      }
    }
  });

  test("lists more than S3's page of 1,000", async () => {
    const root = randomUUID();
    const keys = range(1008).map((index) => `${root}/${index}.json`);
    for (let at = 0; at < keys.length; at += 16) {
      await Promise.all(keys.slice(at, at + 16).map((key) => store.put(key, new Uint8Array())));
    }
    expect(await listed(store, `${root}/`)).toEqual(keys.sort());
  });

  test("loses none of several releases made at once", async () => {
    const name = randomUUID();
    const versions = range(3).map((index) => String(index).repeat(12));
    await Promise.all(
      versions.map((version) =>
        updateRelease(store, name, () => ({ action: "publish", version, state: { stable: version } })),
      ),
    );
    const { generation, stable, history } = (await readRelease(store, name)).release;
    expect(history.map(({ version }) => version).sort()).toEqual(versions);
    expect({ generation, stable }).toEqual({ generation: 3, stable: history[2].version });
  });

  for (const [fault, openBroken] of Object.entries(broken)) {
    test(`reports ${fault} as a failure, and not as absence`, async () => {
      await expect((await openBroken()).get(freshKey(), ANY_SIZE)).rejects.toMatchObject({ name: "StoreError" });
    });
  }
}

describe("a folder", () => {
  const root = mkdtempSync(join(tmpdir(), "sentiglot-store-"));
  afterAll(() => rmSync(root, { recursive: true }));
  conforms({ open: () => openStore(root), broken: { "a missing folder": () => folderStore(join(root, "missing")) } });
});

describe("the R2 binding", () => conforms({ open: storeInWorkerd }));

for (const [program, start] of Object.entries({ minio: startMinio, weed: startSeaweed })) {
  describe.skipIf(missing(program))(program, () => {
    let server: S3Server;
    beforeAll(async () => {
      server = await start();
    });
    afterAll(() => {
      vi.unstubAllEnvs();
      return server?.stop();
    });

    const clients = {
      "the AWS SDK": (url, variables) => {
        for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
        return openStore(url);
      },
      "signed fetch": (url, variables) => storeInWorkerd({ url, variables }),
    };
    const prefixed = () => `${server.url}/a team+co & 团队/live`;

    describe.each(Object.entries(clients))("through %s", (_, client) => {
      conforms({
        open: () => client(prefixed(), server.variables),
        broken: {
          "a missing bucket": () => client("s3://no-such-bucket", server.variables),
          "a wrong secret": () => client(server.url, { ...server.variables, AWS_SECRET_ACCESS_KEY: "mistyped" }),
        },
      });
    });

    test("?endpoint=, ?region= and ?profile= win over the variables", async () => {
      const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret, AWS_ENDPOINT_URL: endpoint } = server.variables;
      const profiles = scratchFile("credentials", `[eu]\naws_access_key_id=${id}\naws_secret_access_key=${secret}\n`);
      const store = await clients["the AWS SDK"](`${server.url}?endpoint=${endpoint}&region=us-east-1&profile=eu`, {
        AWS_SHARED_CREDENTIALS_FILE: profiles,
        AWS_CONFIG_FILE: scratchFile("config", ""),
        AWS_ACCESS_KEY_ID: "another",
        AWS_SECRET_ACCESS_KEY: "another",
        AWS_ENDPOINT_URL: `${endpoint}/elsewhere`,
      });
      expect(await store.get("absent", ANY_SIZE)).toBeUndefined();
      const mistyped = await openStore(`${server.url}?endpoint=${endpoint}&region=us-east-1&profile=ue`);
      await expect(mistyped.get("absent", ANY_SIZE)).rejects.toThrow("[ue]");
    });

    test("the edge reads what the trainer wrote, under the same prefix only", async () => {
      await (await clients["the AWS SDK"](`${prefixed()}/`, server.variables)).put("shared.json", bytesOf("hello"));
      const read = (url) => clients["signed fetch"](url, server.variables).get("shared.json", ANY_SIZE);
      expect(textOf(await read(prefixed()))).toBe("hello");
      expect(await read(server.url)).toBeUndefined();
    });
  });
}
