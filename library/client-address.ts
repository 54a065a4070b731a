// Who is calling, from what each host hands to Hono beside the request.
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";

interface HostBindings extends Partial<HttpBindings> {
  /** Deno. */
  remoteAddr?: { hostname?: string };
  /** Bun. */
  requestIP?(request: Request): { address: string } | null;
  /** Lambda, behind a function URL or either kind of API Gateway. */
  requestContext?: { http?: { sourceIp: string }; identity?: { sourceIp: string } };
}

/** `header` is one that a proxy in front appends to. */
export function clientAddress(c: Context, header?: string): string | undefined {
  // A proxy appends the address that it saw. Any before that are the caller's own word.
  const forwarded = header && c.req.header(header)?.split(",").at(-1)?.trim();
  const host: HostBindings = c.env ?? {};
  return (
    forwarded ||
    host.incoming?.socket.remoteAddress ||
    host.remoteAddr?.hostname ||
    host.requestIP?.(c.req.raw)?.address ||
    (host.requestContext?.http ?? host.requestContext?.identity)?.sourceIp
  );
}
