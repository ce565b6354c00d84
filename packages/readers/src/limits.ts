import { formatCount, type InputError } from "@predgate/core";
import { errorAt, type Place } from "./place.js";

/** The most that one file or folder may hold. Past a limit, reading stops with an `InputError` that names it. */
export const LIMITS = Object.freeze({
  /** Bytes after decompression. */
  bytes: 8 * 2 ** 30,
  /** Bytes held in one piece: all ids, a `.npy` array, one column of a Parquet row group, a pipe. */
  bytesAtOnce: 2 ** 30,
  rows: 50_000_000,
  columns: 200_000,
  /** Distinct values of a label, prediction, slice or run column. */
  classes: 100_000,
  /** Rows times classes. */
  scores: 250_000_000,
  /** Rows times the columns that are compared without being measured. */
  unreadCells: 500_000_000,
  /** Bytes in one label, id or slice value. */
  cellBytes: 4096,
  /** Bytes in one line or JSON record, unused columns included. */
  rowBytes: 32 * 2 ** 20,
  /** Bytes of text in one column of a task, such as its answers. */
  textBytes: 2 ** 30,
  /** Items in all the lists of one column of a task. */
  listItems: 250_000_000,
  /** Distinct labels, tags or document ids in one column of a task. */
  distinctItems: 16_000_000,
  /** Levels of lists and objects within a row. Many more would overflow the stack. */
  nesting: 200,
  /** Rows times columns of a curve or training log. */
  tableCells: 5_000_000,
});

const AGGREGATE = "Count equal rows where the data lives, and pass the counts with `count-column`.";

const WORDING: Record<keyof typeof LIMITS, [what: string, fix: string]> = {
  bytes: ["bytes after decompression", "Save only the columns that are evaluated."],
  bytesAtOnce: ["bytes held in one piece", "Use shorter ids, smaller row groups or a plain CSV file."],
  rows: ["rows", AGGREGATE],
  columns: ["columns", "Save one row for each example."],
  classes: ["distinct values (classes)", "It looks like a column of ids."],
  scores: ["scores (rows times classes)", "Save the predicted label without the scores."],
  unreadCells: ["cells in columns that nothing measures", "Name some of them in `ignore-column`."],
  cellBytes: ["bytes in a cell", "Check that this is the column you meant."],
  rowBytes: ["bytes in a row", "Look for a quote or bracket that is never closed, and save one example a line."],
  textBytes: ["bytes of text in a column", "Evaluate a sample of the rows, or leave out a column that is only shown."],
  listItems: ["items in a column of lists", "Evaluate a sample of the rows, or save shorter lists."],
  distinctItems: ["distinct items in a column", "Evaluate a sample of the rows, or save shorter lists."],
  nesting: ["levels of nesting", "Save flat rows."],
  tableCells: ["cells in a curve or log", "Keep one row for each epoch or evaluation step."],
};

/** The words for input past a limit, without its place. */
export function describeLimit(limit: keyof typeof LIMITS): string {
  const [what, fix] = WORDING[limit];
  return `past the limit of ${formatCount(LIMITS[limit])} ${what}. ${fix}`;
}

/** The refusal for input past a limit. */
export function pastLimit(limit: keyof typeof LIMITS, place: Place, advice = ""): InputError {
  return errorAt(place, `${describeLimit(limit)} ${advice}`.trimEnd());
}
