// Not Node's own TextDecoder, which in Node 20 garbles Korean Windows text (CP949) without an error.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { InputError } from "@sentiglot/shared/core/errors";
import type { Bytes } from "./bytes.ts";
import { quote } from "./messages.ts";

const EXAMPLES = "windows-1252, utf-16le, shift_jis, gb18030, …";

/** Bytes as text in which every line ends with LF. As on the Web, a byte-order mark overrules `label`. */
export async function* decode({ file, signature, chunks }: Bytes, label = "utf-8"): AsyncGenerator<string> {
  const encoding = getBOMEncoding(signature) ?? normalizeEncoding(label);
  if (!encoding || encoding === "replacement")
    throw new InputError(`--encoding: ${quote(label)} is not known. Some that are: ${EXAMPLES}`);
  const decoder = new TextDecoder(encoding, { fatal: true });
  let afterCr = false;
  try {
    for await (const chunk of chunks) {
      const text = decoder.decode(chunk, { stream: true });
      yield (afterCr && text[0] === "\n" ? text.slice(1) : text).replace(/\r\n?/g, "\n");
      if (text) afterCr = text.endsWith("\r");
    }
    decoder.decode();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file}: the bytes are not ${encoding.toUpperCase()}. Name a text's encoding with --encoding (${EXAMPLES}). ` +
        "Unpack an archive, and save any other file as CSV in UTF-8 or as xlsx without a password",
    );
  }
}
