import { stat } from "node:fs/promises";
import { canonicalLabel } from "@predgate/core";
import { asText } from "../columns/column.js";
import { openSource } from "../formats/open.js";
import { cellText, isCellRanges, type RowSource } from "../formats/source.js";

const OPENING_ROWS = 200;

/** The first cells of each column, as text. It is a cheap way to rule a column out. */
export async function readOpeningRows(source: RowSource, indexes: number[]): Promise<string[][]> {
  if (indexes.length === 0) return [];
  for await (const { columns, length } of source.batches(indexes)) {
    if (length === 0) continue;
    const rows = Array.from({ length: Math.min(length, OPENING_ROWS) }, (_, row) => row);
    return columns.map((cells) => rows.map((row) => (isCellRanges(cells) ? cellText(cells, row) : asText(cells[row]))));
  }
  return indexes.map(() => []);
}

/** The columns whose opening cells differ in another file of the same rows. A pipe or a small file gets no look. */
export async function listChangedColumns(own: RowSource, file: { path: string; name: string }): Promise<string[]> {
  if (own.stores || (await stat(file.path)).size < 2 ** 20) return [];
  const other = await openSource(file);
  const names = other.stores ? [] : own.columns.filter((name) => other.columns.includes(name));
  const indexesIn = ({ columns }: RowSource) => names.map((name) => columns.indexOf(name));
  const [ours, theirs] = [await readOpeningRows(own, indexesIn(own)), await readOpeningRows(other, indexesIn(other))];
  const isSame = ours.map((cells, at) => cells.every((cell, row) => cell === (theirs[at]![row] ?? cell)));
  const rowsLineUp = ours.some((cells, at) => isSame[at] && new Set(cells).size > 1);
  return names.filter((_, at) => rowsLineUp && !isSame[at]);
}

/** A test for a cell that is one of these labels, in any case. true and false stand for 1 and 0. */
export function labelTest(labels: string[]): (cell: string) => boolean {
  const simplify = (cell: string) => {
    const label = canonicalLabel(cell).toLowerCase();
    return label.replace(/^true$/, "1").replace(/^false$/, "0");
  };
  const known = new Set(labels.map(simplify));
  return (cell) => known.has(simplify(cell));
}
