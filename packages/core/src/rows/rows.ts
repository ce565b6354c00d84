import { type Column, take } from "./column.js";
import { type Ids, idAt, takeIds } from "./ids.js";
import { type Memo, once } from "./memo.js";
import type { AnyPredictions, Categories } from "./predictions.js";
import type { Sample } from "./sample.js";

/** One side's file as its task reads it. A task may add fields of its own. */
export interface RowFile {
  /** The columns that must be equal on both sides. */
  truth: Column[];
  /** Hashes of the columns that `input-column` names. They must be equal too. */
  inputs?: Column[];
  /** The columns that the model made. */
  output: Column[];
}

/** Some rows of one side: one run, one split, perhaps one slice. The task's columns are never copied. */
export interface Rows {
  length: number;
  file: RowFile;
  /** By the measure's id. Like `file`, these hold all the rows of the file. */
  measures: Record<string, Column>;
  /** For each row here, its row in the file. The fields below are by position here. */
  picked: Int32Array;
  /** Whether these are all the rows of the file, in order. */
  whole: boolean;
  /** Each row's sample weight times its count. `null` when all weigh 1. */
  weights: Float64Array | null;
  counts: Float64Array | null;
  groups: Categories | null;
  ids(): Ids | null;
  slices(): Record<string, Categories>;
  memo: Memo;
}

export function allPositions(length: number): Int32Array {
  const positions = new Int32Array(length);
  for (let row = 0; row < length; row++) positions[row] = row;
  return positions;
}

/** Each row's sample weight times its count. */
export function rowWeights({ weights, counts }: AnyPredictions): Float64Array | null {
  return weights && counts ? weights.map((weight, row) => weight * counts[row]!) : (weights ?? counts ?? null);
}

/** `positions` counts up from 0, at least as far as the file has rows. Both sides share it. */
export function allRows(predictions: AnyPredictions, file: RowFile, ids: Ids | null, positions: Int32Array): Rows {
  const { length, slices = {}, measures = {} } = predictions;
  return {
    length,
    file,
    measures,
    picked: positions.subarray(0, length),
    whole: true,
    weights: rowWeights(predictions),
    counts: predictions.counts ?? null,
    groups: predictions.groups ?? null,
    ids: () => ids,
    slices: () => slices,
    memo: new Map(),
  };
}

/** The same rows with some fields replaced, and nothing remembered. */
export function withFields(rows: Rows, fields: Partial<Rows>): Rows {
  return { ...rows, ...fields, memo: new Map() };
}

const takeCategories = ({ values, codes }: Categories, positions: Int32Array): Categories => ({
  values,
  codes: take(codes, positions),
});

/** The rows at these positions, in that order. Ids and slices are copied only if they are asked for. */
export function takeRows(rows: Rows, positions: Int32Array): Rows {
  const { weights, counts, groups, ids, slices } = rows;
  return withFields(rows, {
    length: positions.length,
    picked: rows.whole ? positions : take(rows.picked, positions),
    whole: false,
    weights: weights && take(weights, positions),
    counts: counts && take(counts, positions),
    groups: groups && takeCategories(groups, positions),
    ids: once(() => ids() && takeIds(ids()!, positions)),
    slices: once(() =>
      Object.fromEntries(Object.entries(slices()).map(([name, column]) => [name, takeCategories(column, positions)])),
    ),
  });
}

/** A row's id, or `row 12` (counting from 1) where there are no ids. */
export function rowName({ ids }: Pick<Sample, "ids">, row: number): string {
  return ids ? idAt(ids, row) : `row ${row + 1}`;
}

/** Rows that pair by id may be in any order, so a hidden id gives way to the row's place in its own file. */
export function nameRow(rows: Rows, position: number): string {
  const ids = rows.ids();
  return rowName({ ids }, ids?.hides === "all" ? rows.picked[position]! : position);
}

/** How many rows a sample stands for, with counts expanded. */
export function rowCount({ counts, length }: Pick<Sample, "counts" | "length">): number {
  return counts ? counts.reduce((sum, count) => sum + count, 0) : length;
}

/** The same for the rows at some positions. */
export function countAt({ counts }: Rows, positions: Int32Array | number[]): number {
  let sum = 0;
  for (const position of positions) sum += counts ? counts[position]! : 1;
  return sum;
}

/** The positions for which `keep` holds. */
export function rowsWhere(length: number, keep: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let kept = 0;
  for (let row = 0; row < length; row++) if (keep(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** Whether a test of two rows of the files holds at every position of paired rows. */
export function holdsForPairs(
  { picked: a }: Rows,
  { picked: b }: Rows,
  test: (a: number, b: number) => boolean,
): boolean {
  for (let position = 0; position < a.length; position++) if (!test(a[position]!, b[position]!)) return false;
  return true;
}

/** The positions of each value, by its code. */
export function groupRows({ values, codes }: Categories): Int32Array[] {
  const starts = new Int32Array(values.length + 1);
  for (let row = 0; row < codes.length; row++) starts[codes[row]! + 1]!++;
  for (let code = 0; code < values.length; code++) starts[code + 1]! += starts[code]!;
  const rows = new Int32Array(codes.length);
  const groups = values.map((_, code) => rows.subarray(starts[code], starts[code + 1]));
  for (let row = 0; row < codes.length; row++) rows[starts[codes[row]!]!++] = row;
  return groups;
}

/** How many numbers a row holds in a measure's column: none if it was skipped, and several with repeats. */
export function scoredCount(column: Column, row: number): number {
  if (column.type === "numbers") return Number.isNaN(column.values[row]) ? 0 : 1;
  if (column.type !== "lists") return 0;
  let count = 0;
  for (let at = column.offsets[row]!; at < column.offsets[row + 1]!; at++) count += scoredCount(column.items, at);
  return count;
}
