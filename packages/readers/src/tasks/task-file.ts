import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { TaskFile } from "@predgate/core";
import { attempt, type Content, openContent } from "../bytes/file.js";
import { CR, countLines, LF, markLength, requireUtf8 } from "../bytes/text.js";
import { isBinary } from "../formats/open.js";

import { LIMITS, pastLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { openTaskTable } from "./task-table.js";

/** The content with line feeds, where its lines end in carriage returns alone. */
function withLineFeeds(content: Content): Content {
  if (content.head.includes(LF) || !content.head.includes(CR)) return content;
  const convert = (bytes: Buffer) => Buffer.from(bytes.map((byte) => (byte === CR ? LF : byte)));
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of content.chunks()) yield convert(chunk);
  }
  return { ...content, head: convert(content.head), chunks };
}

async function* readBlocks({ name: file, head, chunks }: Content): AsyncGenerator<Uint8Array> {
  let skip = markLength(head);
  let line = 1;
  let waiting: Buffer[] = [];
  let size = 0;
  function finishBlock(end: Buffer): Buffer {
    const block = Buffer.concat([...waiting, end]).subarray(skip);
    requireUtf8(block, file, line);
    line += countLines(block, block.length);
    skip = 0;
    return block;
  }
  for await (const chunk of chunks()) {
    const end = chunk.lastIndexOf(LF) + 1;
    if (end > 0) {
      yield finishBlock(chunk.subarray(0, end));
      [waiting, size] = [[], 0];
    }
    waiting.push(chunk.subarray(end));
    size += chunk.length - end;
    if (size > LIMITS.bytesAtOnce) throw pastLimit("bytesAtOnce", { file, line });
  }
  if (size > 0) yield finishBlock(Buffer.alloc(0));
}

const asText = (content?: Content): Content | undefined =>
  content && !isBinary(content) ? withLineFeeds(content) : undefined;

/** The first 64 KiB of a text file, less a character that the end cuts in two. Parquet, NumPy and a folder have none. */
export function readOpening(content: Content | undefined): string {
  const text = asText(content);
  return text ? new TextDecoder().decode(text.head.subarray(0, 2 ** 16), { stream: true }) : "";
}

/** A file, or a folder, which has no `content`. */
export type Opened = { path: string; name: string; content?: Content };

/** The files directly in a folder. They may be empty. Names that start with a dot are left out. */
async function listFiles({ path, name }: Opened, offer: (file: Opened) => TaskFile): ReturnType<TaskFile["entries"]> {
  const entries = await attempt(path, name, () => readdir(path, { withFileTypes: true }));
  const budget = { bytes: 0 };
  const files = entries.filter((entry) => !entry.name.startsWith(".")).sort((a, b) => (a.name < b.name ? -1 : 1));
  const opener = (entry: Dirent) => async (): Promise<TaskFile> => {
    const file = { path: join(path, entry.name), name: `${name.replace(/\/$/, "")}/${entry.name}` };
    if (entry.isFile()) return offer({ ...file, content: await openContent(file.path, file.name, budget) });
    throw errorAt(
      { file: file.name },
      "this is a folder or a symbolic link, which is never followed. Put the file here.",
    );
  };
  return new Map(files.map((entry) => [entry.name, opener(entry)]));
}

/** A file as a task's `gather` is given it. */
export function toTaskFile(
  file: Opened,
  options: ReadOptions,
  readRows: (file: Opened, role: string) => ReturnType<TaskFile["rows"]>,
): TaskFile {
  const { name, content } = file;
  const text = asText(content);
  return {
    name,
    opening: readOpening(content),
    blocks() {
      if (text) return readBlocks(text);
      throw errorAt({ file: name }, "this is not a text file, as the task needs here. Save both files in one layout.");
    },
    rows: (role) => readRows(file, role),
    table: (names) => openTaskTable(file, names, options),
    entries: async () => (content ? null : listFiles(file, (inner) => toTaskFile(inner, options, readRows))),
    errorAt: (line, message) => errorAt({ file: name, line }, message),
  };
}
