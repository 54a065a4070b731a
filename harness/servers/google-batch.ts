// Google's HTTP batches, laid out as its Python client writes them. Its Node client sends none.

export const BATCH_HEADERS = { "Content-Type": 'multipart/mixed; boundary="===============42=="' };

export interface BatchPart {
  json: unknown;
  path?: string;
  id?: string;
}

export function batchBody(parts: BatchPart[]): string {
  const lines = parts.flatMap(({ json, path = "/v1alpha1/comments:analyze?alt=json", id }, at) => [
    "--===============42==",
    "Content-Type: application/http",
    "MIME-Version: 1.0",
    "Content-Transfer-Encoding: binary",
    `Content-ID: <base + ${id ?? at + 1}>`,
    "",
    `POST ${path} HTTP/1.1`,
    "Content-Type: application/json",
    "",
    JSON.stringify(json),
  ]);
  return [...lines, "--===============42==--", ""].join("\n");
}

/** It takes only what the Python client does: an id in brackets, a status with its reason, and CRLF. */
export function batchReplies(text: string) {
  const part = /^Content-ID: <response-base \+ (.*)>\r\n\r\nHTTP\/1\.1 (\d{3}) \w.*\r\n(?:.+\r\n)+\r\n(.*)\r\n--/gm;
  return [...text.matchAll(part)].map(([, id, status, json]) => ({ id, status: +status, body: JSON.parse(json) }));
}
