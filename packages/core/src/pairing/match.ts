import type { Column } from "../rows/column.js";
import { nearComparer, nearlyEqual, rowComparer, type SameCell } from "../rows/compare-cells.js";
import { fingerprint } from "../rows/fingerprint.js";
import { idsLineUp, matchIds } from "../rows/ids.js";
import { allPositions, groupRows, holdsForPairs, type Rows, rowCount, rowsWhere, takeRows } from "../rows/rows.js";

/** Compares the truth at a position of `a` with one of `b`. A row's inputs, weight and count are part of its truth. */
export function compareTruth(a: Rows, b: Rows): SameCell {
  const sameLabels = rowComparer(a.file.truth, b.file.truth, nearComparer);
  const sameInputs = a.file.inputs && rowComparer(a.file.inputs, b.file.inputs!);
  const sameCells: SameCell = sameInputs ? (x, y) => sameLabels(x, y) && sameInputs(x, y) : sameLabels;
  if (!a.weights && !b.weights && a.whole && b.whole) return sameCells;
  if (!a.weights && !b.weights) return (rowA, rowB) => sameCells(a.picked[rowA]!, b.picked[rowB]!);
  return (rowA, rowB) =>
    sameCells(a.picked[rowA]!, b.picked[rowB]!) &&
    nearlyEqual(a.weights?.[rowA] ?? 1, b.weights?.[rowB] ?? 1) &&
    (a.counts?.[rowA] ?? 1) === (b.counts?.[rowB] ?? 1);
}

/** Whether both hold the same truth, and the same ids if both have them, in the same order. */
export function linesUp(a: Rows, b: Rows): boolean {
  const [first, second] = [a.ids(), b.ids()];
  if (a.length !== b.length || (first && second && !idsLineUp(first, second))) return false;
  const sameTruth = compareTruth(a, b);
  for (let row = 0; row < a.length; row++) if (!sameTruth(row, row)) return false;
  return Boolean(first && second) || !Object.keys(a.slices()).some((column) => showsReordering(a, b, column));
}

/** For rows with no ids: whether `head` begins with the rows of `base`, of which this share may have another truth. */
export function beginsWith(head: Rows, base: Rows, relabelled: number): boolean {
  if (head.length < base.length) return false;
  const opening = takeRows(head, allPositions(base.length));
  if (linesUp(base, opening)) return true;
  // The same tally in another order is a shuffle.
  if (relabelled === 0 || sameTally(base, opening)) return false;
  const sameTruth = compareTruth(base, opening);
  return rowsWhere(base.length, (row) => !sameTruth(row, row)).length <= relabelled * base.length;
}

/** A file sorted by its truth lines up with any other, but a slice column can show the same rows in another order. */
function showsReordering(a: Rows, b: Rows, column: string): boolean {
  const [first, second] = [a.slices()[column]!, b.slices()[column]];
  if (!second || first.codes.every((code, row) => first.values[code] === second.values[second.codes[row]!]))
    return false;
  const others = new Map(groupRows(second).map((rows, code) => [second.values[code], rows]));
  return groupRows(first).every((rows, code) =>
    sameTally(takeRows(a, rows), takeRows(b, others.get(first.values[code]) ?? new Int32Array())),
  );
}

/** Whether both hold as many rows of each true value, ids aside. */
export function sameTally(a: Rows, b: Rows): boolean {
  const tally = (rows: Rows) => fingerprint(rows, null, [...rows.file.truth, ...(rows.file.inputs ?? [])]);
  return rowCount(a) === rowCount(b) && tally(a) === tally(b);
}

/** For each row of `wanted`, the position in `within` that has its id, or −1. `null` unless both have ids. */
export function matchRows(wanted: Rows, within: Rows): Int32Array | null {
  const [own, others] = [wanted.ids(), within.ids()];
  return own && others && matchIds(own, others);
}

/** The model's columns, then the measures. */
export const outputColumns = ({ file, measures }: Rows): Column[] => [...file.output, ...Object.values(measures)];

/** Whether paired rows hold the same outputs, perhaps saved in another precision. */
export function sameOutputs(a: Rows, b: Rows): boolean {
  return holdsForPairs(a, b, rowComparer(outputColumns(a), outputColumns(b), nearComparer));
}
