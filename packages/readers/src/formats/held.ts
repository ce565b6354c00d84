import type { Cell } from "@predgate/core";
import type { RowSource } from "./source.js";

/** Columns that are already in memory. They are plain data, and so can pass between threads. */
export interface HeldTable {
  name: string;
  length: number;
  columns: Map<string, Cell[]>;
}

const NO_COLUMNS =
  " The task reads its files in a layout of its own, so name a table of further columns with `metadata`.";

/** It ends in a column with no name, so that there is always one to read. */
export function openHeld({ name, length, columns }: HeldTable): RowSource {
  const names = [...columns.keys(), ""];
  const cellsIn = (column: string): Cell[] => Array.from({ length }, (_, row) => columns.get(column)?.[row] ?? null);
  return {
    name,
    columns: names,
    stores: "columns",
    explain: () => NO_COLUMNS,
    async *batches(wanted, { others } = {}) {
      const hashed = names.filter((column) => others?.wants(column, "rows"));
      const cells = wanted.map((index) => cellsIn(names[index]!));
      yield { file: name, length, columns: cells, others: hashed.map((column) => [column, cellsIn(column)]) };
    },
  };
}
