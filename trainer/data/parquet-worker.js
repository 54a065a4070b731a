// The thread that unpacks Parquet. It posts the metadata, then answers each row group's number with its rows.
// JavaScript, since Node runs a thread's file as it is, from source as from dist/.
import { isUtf8 } from "node:buffer";
import { parentPort, workerData } from "node:worker_threads";
import { crc32 } from "node:zlib";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { compressors } from "hyparquet-compressors";

/** The library's own decoding would put U+FFFD for bytes that are not UTF-8. */
const stringFromBytes = (bytes) => (bytes && isUtf8(bytes) ? Buffer.from(bytes).toString() : bytes);

/** The library trusts a page's header, and checks no checksum. */
async function checkPages({ meta_data: column }) {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const buffer = await file.slice(start, start + Number(column.total_compressed_size));
  const reader = { view: new DataView(buffer), offset: 0 };
  let left = Number(column.num_values);
  while (left > 0) {
    const { crc, compressed_page_size: size, data_page_header, data_page_header_v2 } = parquetHeader(reader);
    const page = new Uint8Array(buffer, reader.offset, size);
    if (crc !== undefined && crc32(page) !== crc >>> 0) throw new Error("a page does not match its checksum");
    left -= (data_page_header ?? data_page_header_v2 ?? { num_values: 0 }).num_values;
    reader.offset += size;
  }
  if (left !== 0) throw new Error("a column's pages do not add up");
}

const file = typeof workerData === "string" ? await asyncBufferFromFile(workerData) : workerData;
const metadata = await parquetMetadataAsync(file);
parentPort.postMessage(metadata);
parentPort.on("message", async (number) => {
  const group = metadata.row_groups[number];
  for (const column of group.columns) await checkPages(column);
  const settings = { file, compressors, utf8: false, parsers: { stringFromBytes } };
  const only = { ...metadata, row_groups: [group], num_rows: group.num_rows };
  parentPort.postMessage(await parquetReadObjects({ ...settings, metadata: only }));
});
