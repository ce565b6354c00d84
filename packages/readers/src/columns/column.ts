import type { Column, Ids } from "@predgate/core";
import type { CellRanges } from "../formats/source.js";
import type { Place } from "../place.js";

/** A column's name, and the place of each of its cells. */
interface Origin {
  name: string;
  at(row: number): Place;
  /** A comma in a number is known to be a decimal comma. */
  semicolons?: boolean;
  /** A point before three digits may separate thousands. */
  pointsMayGroup?: boolean;
}

/** What a collector is told of the column that it reads. */
export interface ColumnInfo extends Origin {
  /** A guess at its final length. */
  expected?(): number;
}

/** Row `i` holds `values[codes[i]]`, as the file spells it. An empty or null cell is "". */
export interface TextColumn extends Origin {
  kind: "text";
  values: string[];
  codes: Int32Array;
}

/** One array for each position of a vector cell, so just one for plain numbers. What is not a number is NaN. */
export interface NumberColumn extends Origin {
  kind: "numbers";
  vectors: Float64Array[];
  /** What is wrong with the first cell that became NaN. */
  fault?: { row: number; message: string };
}

export interface IdColumn extends Origin {
  kind: "ids";
  ids: Ids;
}

/** A role of a task, packed in the shape that the task gave. */
export interface RoleColumn extends Origin {
  kind: "cells";
  packed: Column;
  /** 1 for each row whose prediction is missing. */
  missing?: Uint8Array;
}

/** Labels or regression values: which, only the whole column can tell. */
export type OutcomeColumn = TextColumn | NumberColumn;

export type FileColumn = TextColumn | NumberColumn | IdColumn | RoleColumn;

/** Takes a column batch by batch. Cells are judged later, since a row that `ignore-label` drops may hold anything. */
export interface Collector<T extends FileColumn = FileColumn> {
  addCells(cells: CellRanges, length: number): void;
  addValues(values: ArrayLike<unknown>, length: number): void;
  finish(): T;
}

/** A typed value as text. Lists and objects become JSON. */
export function asText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  const plain = ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  return JSON.stringify(plain, (_, item) => (typeof item === "bigint" ? Number(item) : item));
}
