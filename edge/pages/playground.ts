import type { Hono } from "hono";
import page from "../../dist/playground/page.js";

/** The page is the same for everyone, and needs no key. It finds the API beside its own address. */
export function addPlayground(app: Hono): void {
  app.get("/", (c) =>
    c.html(page.html, 200, {
      "Content-Security-Policy": page.contentSecurityPolicy,
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-cache",
    }),
  );
}
