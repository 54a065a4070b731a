// The Worker with the policy that its variable POLICY holds.
import { env } from "cloudflare:workers";
import { createWorker } from "@sentiglot/edge/worker";

export default createWorker({ policy: JSON.parse(env.POLICY) });
