// Hono's template tag escapes every value that is not itself markup, so a user's text stays text.
import type { html } from "hono/html";

export type Markup = ReturnType<typeof html>;
