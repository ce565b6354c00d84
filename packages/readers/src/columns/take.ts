import { takeColumn, takeIds, take as takeItems } from "@predgate/core/internal";
import type { FileColumn } from "./column.js";

function takeFrom(column: FileColumn, rows: Int32Array): FileColumn {
  const at = (row: number) => column.at(rows[row]!);
  if (column.kind === "ids") return { ...column, at, ids: takeIds(column.ids, rows) };
  if (column.kind === "cells") {
    const missing = column.missing && takeItems(column.missing, rows);
    return { ...column, at, packed: takeColumn(column.packed, rows), missing };
  }
  if (column.kind === "numbers") {
    const vectors = column.vectors.map((vector) => takeItems(vector, rows));
    const fault = column.fault && { ...column.fault, row: rows.indexOf(column.fault.row) };
    return { ...column, at, vectors, fault };
  }
  const codes = takeItems(column.codes, rows);
  const renumbered = new Int32Array(column.values.length).fill(-1);
  const values: string[] = [];
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row]!;
    if (renumbered[code]! < 0) renumbered[code] = values.push(column.values[code]!) - 1;
    codes[row] = renumbered[code]!;
  }
  return { ...column, at, values, codes };
}

/** The given rows of a column, in that order. Each still knows its place, and unused text values are gone. */
export function take<T extends FileColumn>(column: T, rows: Int32Array): T {
  return takeFrom(column, rows) as T;
}

/** Replaces each code, in place, with `mapping[code]`. */
export function recode(codes: Int32Array, mapping: ArrayLike<number>): Int32Array {
  const table = Int32Array.from(mapping);
  for (let row = 0; row < codes.length; row++) codes[row] = table[codes[row]!]!;
  return codes;
}
