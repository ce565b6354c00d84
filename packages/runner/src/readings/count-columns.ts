// Unread columns that may count the rows.
import type { ClassPredictions } from "@predgate/core";
import type { ClassSide } from "./side.js";

/** The names that a warehouse or a data frame gives to a count. */
export const COUNT_NAME = /^(n|cnt|count|rows|n_?rows|num_?rows|row_?count|freq|frequency|count(_star)?\(.*\))$/i;

/** A file of more rows than this is taken to hold examples. */
const MOST_GROUPED_ROWS = 100_000;

/** What tells a row of counts from the others: its labels, and whatever else the query grouped by. */
function describeRow({ labels, truth, predicted, slices = {}, splits, runs }: ClassPredictions, row: number): string {
  const groups = [splits, runs, ...Object.values(slices)].map((column) => column?.values[column.codes[row]!]);
  return JSON.stringify([labels[truth[row]!], labels[predicted![row]!], ...groups]);
}

function areDistinct(file: ClassPredictions): boolean {
  const seen = new Set<string>();
  for (let row = 0; row < file.length; row++) if (seen.add(describeRow(file, row)).size === row) return false;
  return true;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** Where no two rows are alike, any column of whole numbers may be the count. Otherwise its name must say so. */
function listCandidates({ predictions: file, opened }: ClassSide): string[] {
  if (file.ids || file.guessedIds || file.counts || !file.predicted || file.length > MOST_GROUPED_ROWS) return [];
  return areDistinct(file) ? opened.more.unread : opened.more.unread.filter((name) => COUNT_NAME.test(name));
}

/** The unread columns that may be counts. Each maps the description of a row to the total of such rows. */
export async function readCountColumns(side: ClassSide): Promise<Map<string, Map<string, number>>> {
  const found = new Map<string, Map<string, number>>();
  for (const [name, column] of Object.entries(await side.opened.more.read(listCandidates(side)))) {
    if (column.type !== "numbers" || !column.values.every(isCount)) continue;
    const totals = new Map<string, number>();
    for (const [row, count] of column.values.entries()) {
      const description = describeRow(side.predictions, row);
      totals.set(description, (totals.get(description) ?? 0) + count);
    }
    found.set(name, totals);
  }
  return found;
}
