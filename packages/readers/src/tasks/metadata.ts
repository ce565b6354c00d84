// Tables that say more of each row that a task has gathered: its own files, and the setting `metadata`.
import { isDeepStrictEqual } from "node:util";
import { type Cell, formatCount, plural, quote } from "@predgate/core";
import { asText } from "../columns/column.js";
import type { HeldTable } from "../formats/held.js";
import { openFile } from "../formats/open.js";
import { listColumnNames, looksLikeId } from "../meaning/roles.js";
import type { FileRef, ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import type { RoleTable } from "./role-rows.js";
import { openTaskTable } from "./task-table.js";

/** An id without its folder, its extension, its case, or the `.0` of a whole number. */
const stemOf = (key: string): string => key.replace(/^.*[\\/]|\.[a-z]\w*$|(?<=^\d+)\.0+$/gi, "").toLowerCase();

/** Finds each id's line. A table may name files where the ids are their stems, or the reverse. */
function indexLines(lines: Cell[][], key: number, file: string): (id: string) => Cell[] | undefined {
  const byId = new Map<string, Cell[]>();
  const byStem = new Map<string, Cell[] | undefined>();
  for (const line of lines) {
    const id = asText(line[key]);
    if (byId.has(id)) throw errorAt({ file }, `the id ${quote(id)} is repeated. Keep one line for each id.`);
    byId.set(id, line);
    byStem.set(stemOf(id), byStem.has(stemOf(id)) ? undefined : line);
  }
  return (id) => byId.get(id) ?? byStem.get(id) ?? byStem.get(stemOf(id));
}

/** Every column but the id, of a table that the task read one role of. */
async function readRest(
  { file, rows, idColumn }: RoleTable,
  ids: string[],
  options: ReadOptions,
): Promise<[name: string, cells: Cell[]][]> {
  const table = await openTaskTable(file, [idColumn, ...listColumnNames(options)], options);
  const names = table.columns.filter((name) => name !== idColumn);
  const lines = new Map<string, Cell[]>();
  await table.each(names, (cells, row) => void lines.set(rows[row]!.id, cells));
  const all = [...lines.values()];
  // A row that the table lacks takes the values that all its lines share, such as the split or the model's name.
  const shared = names.map((_, index) =>
    all.every((line) => line[index] === all[0]![index]) ? all[0]?.[index] : null,
  );
  return names.map((name, index) => [name, ids.map((id) => (lines.get(id) ?? shared)[index] ?? null)]);
}

/** Adds such a table's columns to the rows' own, and gives the name that the role's column then has. */
export async function joinTable(
  columns: HeldTable["columns"],
  table: RoleTable,
  ids: string[],
  options: ReadOptions,
): Promise<string> {
  let { roleColumn } = table;
  for (const [name, cells] of await readRest(table, ids, options)) {
    const known = columns.get(name) ?? [];
    const merged = cells.map((cell, row) => cell ?? known[row] ?? null);
    const agree = known.every((cell, row) => cell === null || isDeepStrictEqual(cell, merged[row]));
    // Where the two files disagree under one name, the second is numbered as pandas would.
    columns.set(agree ? name : `${name}.1`, agree ? merged : cells);
    if (!agree && name === roleColumn) roleColumn = `${name}.1`;
  }
  return roleColumn;
}

/** The rows' columns with those of the table, which may have further lines. Rows with no ids are joined by position. */
export async function joinMetadata(
  held: HeldTable,
  ids: string[] | undefined,
  metadata: FileRef,
  options: ReadOptions,
): Promise<HeldTable> {
  const opened = await openFile(metadata);
  const file = opened.name;
  const table = await openTaskTable(opened, ["id", "sample_weight", ...listColumnNames(options)], {});
  const lines: Cell[][] = [];
  await table.each(table.columns, (cells) => void lines.push(cells));

  let found = lines;
  let key: string | undefined;
  if (ids) {
    const [first = ""] = table.columns;
    const holdsIds = (name: string, at: number): boolean =>
      looksLikeId(name) && lines.some((line) => stemOf(asText(line[at])) === stemOf(ids[0]!));
    key = table.find([options.idColumn ?? "id"]) ?? table.columns.find(holdsIds) ?? table.find(["file_name"]) ?? first;
    const findLine = indexLines(lines, table.columns.indexOf(key), file);
    found = ids.map((id, row) => {
      const line = findLine(asText(held.columns.get(key!)?.[row] ?? id));
      if (line) return line;
      throw errorAt(
        { file, column: key },
        `no line has the id ${quote(id)}. Add one, or name the ids with \`id-column\`.`,
      );
    });
  } else if (lines.length !== held.length) {
    const sizes = `it has ${plural(lines.length, "row")}, and the test set ${formatCount(held.length)}`;
    throw errorAt({ file }, `${sizes}. Rows with no ids are joined by position, so the lengths must be equal.`);
  }
  const added = table.columns.map((name, index) => [name, found.map((line) => line[index]!)] as const);
  return { ...held, name: file, columns: new Map([...held.columns, ...added.filter(([name]) => name !== key)]) };
}
