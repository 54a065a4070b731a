// Google's batches: whole HTTP messages as the parts of a `multipart/mixed` body (RFC 2046). Google's Python client ends
// its lines in a bare LF, where the RFC and parsers that keep to it want CRLF.
import { ApiError } from "../../http/api-error.ts";

export interface InnerRequest {
  /** Its `Content-ID`, without the angle brackets. */
  id?: string;
  /** The first line, such as `POST /v1alpha1/comments:analyze?key=K HTTP/1.1`. */
  line: string;
  /** By lower-case name. */
  headers: Map<string, string>;
  body: string;
}

export interface InnerReply {
  id?: string;
  status: number;
  json: unknown;
}

/** A fixed one will do: a boundary counts only at the start of a line, and neither JSON nor an id holds a line break. */
const BOUNDARY = "batch_sentiglot";
export const REPLY_TYPE = `multipart/mixed; boundary=${BOUNDARY}`;

const REASONS: Record<number, string> = {
  200: "OK",
  400: "Bad Request",
  404: "Not Found",
  429: "Too Many Requests",
};

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

/** The parts as they were sent, for `readPart`. A body that was cut short is refused. */
export function splitParts(bytes: Uint8Array, contentType: string | null): string[] {
  const [, quoted, bare] = /^multipart\/mixed\s*;.*?\bboundary=(?:"([^"]+)"|([^\s;"]+))/i.exec(contentType ?? "") ?? [];
  const boundary = quoted ?? bare;
  if (!boundary) throw invalid("a batch's Content-Type is multipart/mixed, with a boundary");
  // Its length, at most 70 by the RFC, bounds the time that each comparison takes.
  if (boundary.length > 256) throw invalid("the boundary is too long");
  const [, ...parts] = `\n${decode(bytes)}`.split(`\n--${boundary}`);
  const count = parts.findIndex((part) => part.startsWith("--"));
  if (count < 0) throw invalid("the batch does not end with its closing boundary");
  if (count === 0) throw invalid("the batch has no parts");
  return parts.slice(0, count);
}

export function readPart(part: string): InnerRequest {
  const outer = readMessage(part);
  const id = outer.headers.get("content-id")?.replace(/^<|>$/g, "");
  if (id !== undefined && !/^[ -~]*$/.test(id)) throw invalid("a Content-ID may hold only printable ASCII");
  return { id, ...readMessage(outer.body) };
}

export function writeParts(replies: InnerReply[]): string {
  const lines = replies.flatMap(({ id, status, json }) => {
    const body = JSON.stringify(json);
    return [
      `--${BOUNDARY}`,
      "Content-Type: application/http",
      ...(id === undefined ? [] : [`Content-ID: <response-${id}>`]),
      "",
      `HTTP/1.1 ${status} ${REASONS[status] ?? "Error"}`,
      "Content-Type: application/json; charset=UTF-8",
      `Content-Length: ${new TextEncoder().encode(body).length}`,
      "",
      body,
    ];
  });
  return [...lines, `--${BOUNDARY}--`, ""].join("\r\n");
}

/** A first line, headers that may be folded, an empty line, and the rest. */
function readMessage(text: string): InnerRequest {
  const gap = /\n\r?\n/.exec(text);
  const [line, ...fields] = text
    .slice(0, gap?.index)
    .replace(/\r?\n(?=[ \t])/g, "")
    .split("\n");
  const headers = new Map<string, string>();
  for (const field of fields) {
    const colon = field.indexOf(":");
    if (colon > 0) headers.set(field.slice(0, colon).toLowerCase(), field.slice(colon + 1).trim());
  }
  return { line: line.trim(), headers, body: gap ? text.slice(gap.index + gap[0].length) : "" };
}

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalid("the batch is not in UTF-8");
  }
}

function invalid(message: string): ApiError {
  return new ApiError("invalid_request", message);
}
