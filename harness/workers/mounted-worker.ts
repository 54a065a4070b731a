// Someone's own Worker, with Sentiglot under a path.
import { env } from "cloudflare:workers";
import { createApp } from "@sentiglot/edge/app";
import { workerOptions } from "@sentiglot/edge/worker";
import { Hono } from "hono";

export default new Hono().route("/nlp", createApp(workerOptions(env)));
