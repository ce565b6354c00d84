// A look at the start of a file, for telling what kind it is.
import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import type { FileGlance } from "@predgate/core";
import { ignoreBadInput } from "@predgate/core/internal";
import { parseLiteral } from "./columns/literal.js";
import { readObjects } from "./formats/json-objects.js";
import { openFile } from "./formats/open.js";
import { peekRows } from "./formats/peek.js";
import { looseName } from "./formats/words.js";
import { roleFinder, usualRole } from "./meaning/roles.js";
import { type Opened, readOpening } from "./tasks/task-file.js";

const FIRST_ROWS = 5000;
const MOST_ROWS = 200_000;

function parseIfWritten(cell: unknown): unknown {
  if (typeof cell !== "string" || !/^\s*(?:[[({]|set\(\))/.test(cell)) return cell;
  try {
    return parseLiteral(cell);
  } catch {
    return cell;
  }
}

async function readStart(file: Opened): Promise<Pick<FileGlance, "opening" | "lines" | "entries">> {
  const { content } = await openFile(file);
  if (!content) {
    const entries = (await readdir(file.path)).sort().map((entry) => posix.join(file.name, entry));
    return { opening: "", lines: [], entries };
  }
  const opening = readOpening(content);
  const lines = opening.split(/\r?\n/);
  const isCut = !content.isWhole || content.head.length > Buffer.byteLength(opening) + 3;
  return { opening, lines: isCut || lines.at(-1) === "" ? lines.slice(0, -1) : lines, entries: null };
}

/** The settings that say where a file's rows and columns are. */
interface Places {
  records?: string;
  "label-column"?: string;
  "prediction-column"?: string;
}

/** A file that is no table may still be a task's own layout. If it is neither, reading it later says why. */
export async function glanceAt(file: { path: string; name: string }, places: Places = {}): Promise<FileGlance> {
  const peek = async (limit: number) =>
    (await peekRows(file, { records: places.records, limit, roleOf: roleFinder({}) }).catch(ignoreBadInput)) ?? {
      columns: [],
      rows: [],
    };
  const start = (await readStart(file).catch(ignoreBadInput)) ?? { opening: "", lines: [], entries: null };
  const { columns, rows } = await peek(FIRST_ROWS);
  const find: FileGlance["find"] = (names, role) =>
    names.flatMap((name) => columns.filter((column) => looseName(column) === looseName(name)))[0] ??
    columns.find((column) => role !== undefined && usualRole(column) === role);
  return {
    name: file.name,
    ...start,
    columns,
    rows,
    find,
    cells(names, role) {
      const named = role === "label" || role === "prediction" ? places[`${role}-column`] : undefined;
      const column = find(named === undefined ? names : [named, ...names], role);
      return column === undefined ? [] : rows.map((row) => parseIfWritten(row[column]));
    },
    async readRows(records) {
      if (records === undefined) return (await peek(MOST_ROWS)).rows;
      const read = openFile(file).then(({ content }) => content && readObjects(content, records));
      return (await read.catch(ignoreBadInput)) ?? [];
    },
  };
}
