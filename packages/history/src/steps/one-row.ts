import { matchIds } from "@predgate/core";
import type { Prepared, Rows } from "@predgate/core/internal";
import type { RowStep } from "../types.js";
import { cellDescriber, positionsInWhole, rowLosses } from "./outcomes.js";

/** Where there are no ids, a row is named `row 12` or `12`, counting from 1. */
function findRow(rows: Rows, id: string): number {
  const ids = rows.ids();
  const bytes = Buffer.from(id);
  if (ids) return matchIds({ bytes, offsets: Uint32Array.of(0, bytes.length) }, ids)[0]!;
  const number = Number(/^(?:row )?(\d+)$/.exec(id)?.[1] ?? 0);
  return number <= rows.length ? number - 1 : -1;
}

/** As in a result, a row breaks when its loss grows. A regression's rows all move, so none is said to. */
function findChange(prepared: Prepared, inWhole: number): RowStep["change"] {
  const { task, base, head, paired } = prepared.compared;
  const position = base && paired && task.countsFlips ? positionsInWhole(prepared).indexOf(inWhole) : -1;
  if (position < 0) return null;
  const growth = rowLosses(task, head)[position]! - rowLosses(task, base!)[position]!;
  if (growth > 0) return "broken";
  return growth < 0 ? "fixed" : null;
}

/** What a version says of one row. `null` if it lacks the row. */
export function traceRow(prepared: Prepared, id: string, quoted: boolean): Omit<RowStep, "commit" | "step"> | null {
  const { whole } = prepared;
  const position = findRow(whole.head[0]!, id);
  return position < 0 ? null : { ...cellDescriber(whole, quoted)(position), change: findChange(prepared, position) };
}
