// Keeps models in the browser's cache: each head by its address, and each part once, by its hash. A browser may have no
// such cache, or no room in it. Models then load all the same, from the network.
import { type Part, partsOf, splitFile } from "@sentiglot/shared/artifact/parts";

const NAME = "sentiglot";

/** A key must be an address. This one is never fetched. */
const PARTS = "https://sentiglot.invalid/_parts/";

export function partKey({ sha256 }: Part): string {
  return PARTS + sha256;
}

async function withCache<Result>(work: (cache: Cache) => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work(await caches.open(NAME));
  } catch {
    return undefined;
  }
}

export function readKept(key: string): Promise<Uint8Array | undefined> {
  return withCache(async (cache) => {
    const reply = await cache.match(key);
    return reply && new Uint8Array(await reply.arrayBuffer());
  });
}

export async function keep(key: string, bytes: Uint8Array): Promise<void> {
  await withCache((cache) => cache.put(key, new Response(bytes as Uint8Array<ArrayBuffer>)));
}

export async function isKept(key: string): Promise<boolean> {
  return (await withCache((cache) => cache.match(key))) !== undefined;
}

export async function discard(key: string): Promise<void> {
  await withCache((cache) => cache.delete(key));
}

/** The keys of the parts that the heads at these addresses name. */
async function partsNamedAt(urls: string[]): Promise<string[]> {
  return (await Promise.all(urls.map(readKept))).flatMap((head) => {
    try {
      return head ? partsOf(splitFile(head)).map(partKey) : [];
    } catch {
      return [];
    }
  });
}

/** Replaces heads, and removes the parts that only the old ones named. */
export async function keepHeads(heads: Map<string, Uint8Array>): Promise<void> {
  const before = await partsNamedAt([...heads.keys()]);
  for (const [url, head] of heads) await keep(url, head);
  await withCache(async (cache) => {
    const urls = (await cache.keys()).map(({ url }) => url).filter((url) => !url.startsWith(PARTS));
    const needed = new Set(await partsNamedAt(urls));
    for (const key of before) if (!needed.has(key)) await cache.delete(key);
  });
}
