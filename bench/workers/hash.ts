// The least that any Worker must do before it trusts a model: read its head and its parts, and hash them.
type Assets = { fetch: typeof fetch };

async function readAndHash(assets: Assets, name: string): Promise<ArrayBuffer> {
  const reply = await assets.fetch(`https://assets.invalid/${name}.safetensors`);
  if (!reply.ok) throw new Error(`${name}: HTTP ${reply.status}`);
  const bytes = await reply.arrayBuffer();
  await crypto.subtle.digest("SHA-256", bytes);
  return bytes;
}

export default {
  async fetch(request: Request, { ASSETS }: { ASSETS: Assets }): Promise<Response> {
    await request.arrayBuffer();
    const head = await readAndHash(ASSETS, "sentiment");
    const header = new TextDecoder().decode(new Uint8Array(head, 8, new DataView(head).getUint32(0, true)));
    const parts: string[] = JSON.parse(header).__metadata__.bodies?.match(/[0-9a-f]{64}/g) ?? [];
    await Promise.all(parts.map((sha256) => readAndHash(ASSETS, `_parts/${sha256}`)));
    return Response.json(parts);
  },
};
