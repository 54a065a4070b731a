// Lends one of the edge's stores to a test outside workerd: each request is one call.
import { r2Store } from "@sentiglot/edge/stores/r2";
import { signedFetchStore } from "@sentiglot/edge/stores/signed-fetch";

export default {
  async fetch(request, env) {
    const { url, variables, method, key, maxBytes, aborted, ifTag, after, pageSize } = JSON.parse(
      new URL(request.url).searchParams.get("call"),
    );
    const store = url ? signedFetchStore(url, variables) : r2Store(env.MODELS);
    const bytes = new Uint8Array(await request.arrayBuffer());
    const reply = (result, body = null) => new Response(body, { headers: { result: JSON.stringify({ result }) } });
    try {
      if (method === "put") return reply(await store.put(key, bytes, { ifTag }));
      if (method === "delete") return reply(await store.delete(key));
      if (method === "list")
        return reply(null, JSON.stringify(await Array.fromAsync(store.list(key, { after, pageSize }))));
      const object = await store.get(key, { maxBytes, signal: aborted ? AbortSignal.abort() : undefined });
      return reply(object?.tag, object?.bytes);
    } catch ({ name, message }) {
      return Response.json({ name, message }, { status: 500 });
    }
  },
};
