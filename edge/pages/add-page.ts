import type { Hono } from "hono";

/** A page is the same for everyone, and needs no key. It finds the API beside its own address. */
export function addPage(app: Hono, path: string, page: { html: string; contentSecurityPolicy: string }): void {
  app.get(path, (c) =>
    c.html(page.html, 200, {
      "Content-Security-Policy": page.contentSecurityPolicy,
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-cache",
    }),
  );
}
