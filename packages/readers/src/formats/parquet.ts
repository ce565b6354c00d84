import { isInputError, messageOf, quote } from "@predgate/core";
import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type RowGroup,
} from "hyparquet";
import { type Content, gather } from "../bytes/file.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt } from "../place.js";
import { checkPages, codecsFor } from "./parquet-pages.js";
import { EXACT_TIMES, findConversion, findRangeIndex } from "./parquet-values.js";
import type { Batch, RowSource } from "./source.js";

const BATCH_ROWS = 2 ** 16;

async function toAsyncBuffer({ path, name, chunks }: Content): Promise<AsyncBuffer> {
  if (path) return asyncBufferFromFile(path);
  const bytes = await gather(chunks(), name);
  return { byteLength: bytes.length, slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer };
}

/** Cuts columns whose pages end at different rows into pieces of equal length. */
function* aligned(columns: ArrayLike<unknown>[][]): Generator<ArrayLike<unknown>[]> {
  const cursors = columns.map((pages) => ({ pages, start: 0 }));
  while (cursors[0]?.pages[0]) {
    const length = cursors.reduce((least, { pages, start }) => Math.min(least, pages[0]!.length - start), BATCH_ROWS);
    yield cursors.map((cursor) => {
      const page = cursor.pages[0] as unknown[];
      const piece = page.slice(cursor.start, cursor.start + length);
      cursor.start = (cursor.start + length) % page.length;
      if (cursor.start === 0) cursor.pages.shift();
      return piece;
    });
  }
}

async function readGroup(file: AsyncBuffer, metadata: FileMetaData, group: RowGroup, column: string, name: string) {
  const chunks = group.columns.map((chunk) => chunk.meta_data!).filter((chunk) => chunk.path_in_schema[0] === column);
  const compressors = await codecsFor(chunks);
  for (const chunk of chunks) {
    if (chunk.total_uncompressed_size > LIMITS.bytesAtOnce) throw pastLimit("bytesAtOnce", { file: name, column });
    if (chunk.num_values > LIMITS.rows) throw pastLimit("rows", { file: name, column }, "Smaller row groups may do.");
    await checkPages(file, metadata, chunk, compressors);
  }
  const pages: ArrayLike<unknown>[] = [];
  await parquetRead({
    file,
    metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
    columns: [column],
    utf8: false,
    compressors,
    parsers: EXACT_TIMES,
    onChunk: ({ columnData }) => pages.push(columnData),
  });
  if (pages.reduce((sum, page) => sum + page.length, 0) !== Number(group.num_rows))
    throw new Error("a column is not as long as its row group");
  return {
    pages: pages.filter((page) => page.length > 0),
    size: chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0),
  };
}

/** Parquet, one row group at a time, and only the columns that are asked for. */
export async function openParquet(content: Content): Promise<RowSource> {
  const { name } = content;
  async function decoding<T>(step: () => Promise<T>): Promise<T> {
    try {
      return await step();
    } catch (error) {
      if (isInputError(error)) throw error;
      const message = `the Parquet data is damaged, cut short or of an unknown kind (${quote(messageOf(error))}).`;
      throw errorAt({ file: name }, `${message} Save the file again.`);
    }
  }
  const file = await decoding(() => toAsyncBuffer(content));
  const metadata = await decoding(() => parquetMetadataAsync(file));
  const fields = await decoding(async () => {
    const rows = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
    if (rows !== metadata.num_rows) throw new Error("the row groups do not add up to its rows");
    if (rows > LIMITS.rows) throw pastLimit("rows", { file: name });
    return parquetSchema(metadata).children.map((node) => {
      const column = String(node.element.name);
      return { column, convert: findConversion(node, metadata, { file: name, column }) };
    });
  });
  const columns = fields.map(({ column }) => column);
  const range = findRangeIndex(metadata);
  if (range && !columns.includes(range.name)) columns.push(range.name);

  async function* batches(wanted: number[]): AsyncGenerator<Batch> {
    let bytes = 0;
    let before = 0n;
    for (const group of metadata.row_groups.filter(({ num_rows }) => num_rows > 0)) {
      const read: ArrayLike<unknown>[][] = [];
      for (const index of wanted) {
        if (index === fields.length) {
          read.push([Array.from({ length: Number(group.num_rows) }, (_, row) => range!.at(before + BigInt(row)))]);
          continue;
        }
        const { pages, size } = await decoding(() => readGroup(file, metadata, group, columns[index]!, name));
        bytes += size;
        if (bytes > LIMITS.bytes) throw pastLimit("bytes", { file: name });
        const { convert } = fields[index]!;
        read.push(convert ? await decoding(async () => pages.map((page) => Array.from(page, convert))) : pages);
      }
      before += group.num_rows;
      for (const columns of aligned(read))
        yield { file: name, length: columns[0]!.length, expected: Number(metadata.num_rows), columns };
    }
  }
  return { name, columns, stores: "columns", batches };
}
