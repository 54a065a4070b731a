// What the installed `serve` answers to a handful of texts, which every other host must answer too.
import { expect } from "vitest";
import { start } from "../host/command.ts";
import { packedPackage, USER_ENV } from "../host/packed.ts";

export const TEXTS: string[] = [
  "The kettle came early and works well.",
  "🙂🙂 Nice photos. You are a moron.",
  "Das Essen war leider nicht gut",
  "荷物が届くまで三週間かかった",
];

export interface Answers {
  classified: unknown[];
  moderated: unknown[];
}

export type Post = (path: string, body: object) => Promise<unknown>;

export function postTo(origin: string, headers: Record<string, string> = {}): Post {
  return async (path, body) => {
    const reply = await fetch(origin + path, { method: "POST", headers, body: JSON.stringify(body) });
    return reply.ok ? reply.json() : `HTTP ${reply.status}: ${await reply.text()}`;
  };
}

export async function answersOf(post: Post, effort = "full"): Promise<Answers> {
  const answers: Answers = { classified: [], moderated: [] };
  for (const text of TEXTS) {
    answers.classified.push(await post("/v1/classify", { text, effort }));
    answers.moderated.push(await post("/v1/moderate", { text, effort }));
  }
  return answers;
}

/** Runs `work` on the installed `serve`. */
export async function withServe<Result>(work: (origin: string) => Promise<Result>): Promise<Result> {
  const options = { cwd: (await packedPackage()).project, env: { ...USER_ENV, SENTIGLOT_THREADS: "1" } };
  const { child, printed, finished } = start(["node_modules/.bin/sentiglot", "serve", "--port", "0"], options);
  try {
    return await work((await printed(/http:\S+\n/)).trim());
  } finally {
    child.kill("SIGKILL");
    await finished;
  }
}

/** Matches the same answer with each number within 0.0005, wherever its models were found. */
export function sameAs(answer: unknown): unknown {
  if (typeof answer === "number") return expect.closeTo(answer, 3);
  if (Array.isArray(answer)) return answer.map(sameAs);
  if (typeof answer !== "object" || answer === null) return answer;
  return Object.fromEntries(
    Object.entries(answer).map(([key, value]) => [key, key === "source" ? expect.any(String) : sameAs(value)]),
  );
}
