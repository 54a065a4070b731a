// The whole HTTP API as a Lambda function. Zip dist/, name the handler index.handler, and set SENTIGLOT_KEYS.
import { handle } from "hono/aws-lambda";
import { nodeAppOptions } from "sentiglot";
import { createApp } from "sentiglot/edge";

// The build copies the models beside the bundle, which is where Lambda starts it. A store's releases come before them.
const ready = nodeAppOptions({ models: "models", store: process.env.MODEL_STORE }).then((options) =>
  handle(createApp(options)),
);

export async function handler(event, context) {
  return (await ready)(event, context);
}
