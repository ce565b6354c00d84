import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { isInputError, messageOf, quote } from "@predgate/core";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt } from "../place.js";

/** A file's content, decompressed. It can be read more than once. */
export interface Content {
  name: string;
  /** The first megabyte or so. */
  head: Buffer;
  /** Whether the head is all of the content. */
  isWhole: boolean;
  /** Set for a large file whose bytes on disk are the content, so that they can be read in any order. */
  path?: string;
  /** The size on disk. */
  size: number;
  chunks(): AsyncIterable<Buffer>;
}

/** The bytes that the files of one folder have given so far. */
export interface Budget {
  bytes: number;
}

const CHUNK = 2 ** 20;

function unreadable(error: unknown, path: string, file: string): Error {
  if (isInputError(error)) return error;
  const code = (error as NodeJS.ErrnoException).code ?? "";
  if (code.startsWith("Z_")) return errorAt({ file }, "the gzip data is damaged or cut short. Save the file again.");
  if (code !== "ENOENT" && code !== "ENOTDIR")
    return errorAt({ file }, `it cannot be read: ${quote(messageOf(error))}.`);
  if (!existsSync(`${path}.dvc`)) return errorAt({ file }, "there is no such file. Check the path.");
  return errorAt({ file }, `only its DVC pointer ${quote(`${file}.dvc`)} is here. Run \`dvc pull\` first.`);
}

/** Runs a file operation, and turns its failure into an `InputError`. */
export async function attempt<T>(path: string, name: string, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    throw unreadable(error, path, name);
  }
}

/** All the bytes in one buffer, or the first `enough` and a few more. */
export async function gather(chunks: AsyncIterable<Buffer>, file: string, enough = Infinity): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.bytesAtOnce) throw pastLimit("bytesAtOnce", { file });
    pieces.push(chunk);
    if (size >= enough) break;
  }
  return Buffer.concat(pieces);
}

export async function* cutIntoChunks(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK) yield bytes.subarray(start, start + CHUNK);
}

/** Opens a file or a pipe, and looks through gzip. */
export function openContent(path: string, name: string, budget?: Budget): Promise<Content> {
  async function* checked(chunks: AsyncIterable<Buffer>, spent: Budget = { bytes: 0 }): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of chunks) {
        spent.bytes += chunk.length;
        if (spent.bytes > LIMITS.bytes) throw pastLimit("bytes", { file: name });
        yield chunk;
      }
    } catch (error) {
      throw unreadable(error, path, name);
    }
  }
  async function describe(read: () => AsyncIterable<Buffer>, size: number): Promise<Content> {
    const head = await gather(read(), name, CHUNK);
    const isWhole = head.length < CHUNK;
    return { name, head, isWhole, size, chunks: () => checked(isWhole ? cutIntoChunks(head) : read(), budget) };
  }
  return attempt(path, name, async () => {
    const fromDisk = () => createReadStream(path, { highWaterMark: CHUNK });
    // A folder may have thousands of small parts, and a stream for each would take longer than reading them.
    const stats = statSync(path);
    let held: Buffer | undefined;
    if (!stats.isFile()) held = await gather(fromDisk(), name);
    else if (stats.size < CHUNK) held = readFileSync(path);
    const raw = held ? () => cutIntoChunks(held) : fromDisk;
    const stored = await describe(raw, stats.size);
    if (stored.head[0] !== 0x1f || stored.head[1] !== 0x8b) return { ...stored, path: held ? undefined : path };
    const { createGunzip } = await import("node:zlib");
    // The pipeline's error reaches the reader through the last stream, so the callback has nothing to do.
    const inflate = () => pipeline(Readable.from(raw()), createGunzip({ chunkSize: CHUNK }), () => {});
    return describe(inflate, stats.size);
  });
}
