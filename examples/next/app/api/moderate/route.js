import { join } from "node:path";
import { createModerator, InputError } from "sentiglot";

// Written so, the path tells Next.js to put the models in its output.
const models = join(process.cwd(), "node_modules/sentiglot/models");

// The library has no limit of its own, and this thread serves nobody else while it reads.
const MAX_CHARACTERS = 5_000;

let loading;

export async function POST(request) {
  const { text, lang } = (await request.json().catch(() => undefined)) ?? {};
  if (text?.length > MAX_CHARACTERS) return Response.json({ error: "the text is too long" }, { status: 413 });
  loading ??= createModerator({ models });
  const moderator = await loading;
  try {
    return Response.json(await moderator.moderate({ text, lang }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return Response.json({ error: error.message }, { status: 400 });
  }
}
