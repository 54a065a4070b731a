/**
 * The body of a request or a reply, or `undefined` if it is over `maxBytes`. A body that states its length is refused
 * unread, and any other as soon as it passes the limit. What is left unread is the caller's to cancel.
 */
export async function readBody(message: Request | Response, maxBytes: number): Promise<Uint8Array | undefined> {
  const stated = message.headers.get("content-length");
  if (stated === null) return readStream(message.body, maxBytes);
  if (Number(stated) > maxBytes) return undefined;
  const bytes = new Uint8Array(await message.arrayBuffer());
  return bytes.length > maxBytes ? undefined : bytes;
}

async function readStream(body: ReadableStream<Uint8Array> | null, maxBytes: number): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  // Cancelling a request's stream would close the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    length += chunk.length;
    if (length > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return joinChunks(chunks, length);
}

export function joinChunks(chunks: Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
