// A measure may skip rows. Both sides are then compared on the rows that both scored.
import type { Column } from "../rows/column.js";
import { type Rows, rowsWhere, scoredCount, takeRows, withFields } from "../rows/rows.js";

const scoredIn = ({ measures, picked }: Rows, id: string, position: number): number =>
  measures[id] ? scoredCount(measures[id], picked[position]!) : 0;

/** How often a row is scored, on average over the runs. */
export const timesScored = (runs: Rows[], id: string, position: number): number =>
  runs.reduce((sum, run) => sum + scoredIn(run, id, position), 0) / runs.length;

function blankRows(column: Column, { picked }: Rows, positions: Int32Array): Column {
  const numbers = column.type === "lists" ? column.items : column;
  if (numbers.type !== "numbers" || positions.length === 0) return column;
  const values = numbers.values.slice();
  for (const position of positions) {
    const row = picked[position]!;
    if (column.type === "lists") values.fill(Number.NaN, column.offsets[row], column.offsets[row + 1]);
    else values[row] = Number.NaN;
  }
  return column.type === "lists" ? { ...column, items: { ...numbers, values } } : { ...numbers, values };
}

/** Paired sides, less each score that the other side lacks. `newlyScored` holds, by measure, what only the PR scored. */
export function keepSharedScores<Runs extends { base: Rows[]; head: Rows[] }>(sides: Runs) {
  const { base, head } = sides;
  const { length, measures } = base[0]!;
  const blanks = new Map<string, Int32Array>();
  const newlyScored = new Map<string, Rows[]>();
  for (const id of Object.keys(measures)) {
    const positions = rowsWhere(length, (at) => {
      const [before, after] = [timesScored(base, id, at), timesScored(head, id, at)];
      return before === 0 ? after > 0 : after < before;
    });
    if (positions.length > 0) blanks.set(id, positions);
    const fresh = positions.filter((at) => timesScored(base, id, at) === 0);
    if (fresh.length === 0) continue;
    const runs = head.map((run) => takeRows(run, fresh));
    newlyScored.set(id, runs);
  }
  const blank = (rows: Rows): Rows => {
    const own = [...blanks].map(([id, positions]) => [id, blankRows(rows.measures[id]!, rows, positions)]);
    return withFields(rows, { measures: { ...rows.measures, ...Object.fromEntries(own) } });
  };
  return {
    compared: blanks.size > 0 ? { ...sides, base: base.map(blank), head: head.map(blank) } : sides,
    newlyScored,
  };
}
