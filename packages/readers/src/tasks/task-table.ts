// A table whose lines a task turns into rows of its own.
import { type Cell, messageOf, type TaskRole, type TaskTable } from "@predgate/core";
import { addPlaces, findPlace, noPlaces } from "../columns/places.js";
import { type OpenedFile, openSource } from "../formats/open.js";
import { type Batch, cellText, isCellRanges } from "../formats/source.js";
import { looseName } from "../formats/words.js";
import { LIMITS, pastLimit } from "../limits.js";
import { findColumn, isUnnamed } from "../meaning/roles.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { readText, toCell } from "./cells.js";

/** A role in which any text that parses as a list or a mapping is one. */
const ANY_CELL: TaskRole = { of: "context", shape: "category", parse: (cell) => cell };

function readCell(column: Batch["columns"][number], row: number, semicolons = false): Cell {
  const cell = isCellRanges(column) ? cellText(column, row).trim() : toCell(column[row]);
  if (typeof cell !== "string") return cell;
  if (cell === "") return null;
  return semicolons && /^-?\d+,\d+$/.test(cell) ? cell.replace(",", ".") : readText(cell, ANY_CELL, false);
}

export async function openTaskTable(file: OpenedFile, names: string[], options: ReadOptions): Promise<TaskTable> {
  const known = new Set(names.map(looseName));
  const roleOf = (name: string): string | undefined => (known.has(looseName(name)) ? looseName(name) : undefined);
  const source = await openSource(file, roleOf, { records: options.records, mayLackRecords: true });
  let places = noPlaces();
  return {
    columns: source.columns.filter((name) => !isUnnamed(name)),
    find: (wanted) => wanted.map((name) => source.columns[findColumn(source, name, name) ?? -1]).find(Boolean),
    errorAt: (row, message) => errorAt(findPlace(places, row), message),
    async each(columns, visit) {
      places = noPlaces();
      for await (const batch of source.batches(columns.map((name) => source.columns.indexOf(name)))) {
        const first = places.length;
        if (batch.length > 0) addPlaces(places, batch);
        if (places.length > LIMITS.rows) throw pastLimit("rows", { file: source.name });
        let row = 0;
        const cellIn = (column: Batch["columns"][number]): Cell => readCell(column, row, source.semicolons);
        try {
          for (; row < batch.length; row++) visit(batch.columns.map(cellIn), first + row);
        } catch (error) {
          throw errorAt(findPlace(places, first + row), messageOf(error));
        }
        options.onProgress?.({ name: source.name, rows: places.length });
      }
    },
  };
}
