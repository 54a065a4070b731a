// The whole HTTP API on Deno or Bun. Set SENTIGLOT_KEYS, and then:
//   deno serve --allow-read --allow-env --host 127.0.0.1 server.mjs
//   bun server.mjs
import { nodeAppOptions } from "sentiglot";
import { createApp } from "sentiglot/edge";

const app = createApp(await nodeAppOptions({ store: process.env.MODEL_STORE }));

export default { fetch: app.fetch, hostname: process.env.HOST ?? "127.0.0.1" };
