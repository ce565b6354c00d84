// What is said of one listed row.
import type { BoundTask } from "../measure/bound-task.js";
import { type Gauge, numberOf } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import { HIT, indexIn, kindIn, MISS, SUM } from "../measure/slots.js";
import type { ChangedRow } from "../result.js";
import { type Column, cellAt } from "../rows/column.js";
import { nameRow, type Rows, takeRows } from "../rows/rows.js";

/** The columns that `show` names. They are read only if there is a row to show. */
export type ShownColumns = () => Promise<Record<string, Column>>;

/** The classes whose tallies differ between the sides. Where none do, the true ones. */
export function listClasses({ classes }: BoundTask, head: Rows, position: number, base?: Rows): number[] {
  if (!classes) return [];
  const changes = new Map<number, number>();
  classes.ledger.visit(head, position, (slot, amount) => changes.set(slot, (changes.get(slot) ?? 0) + amount));
  let slots = [...changes.keys()].filter((slot) => kindIn(slot) === HIT || kindIn(slot) === MISS);
  if (base) {
    classes.ledger.visit(base, position, (slot, amount) => changes.set(slot, (changes.get(slot) ?? 0) - amount));
    const changed = [...changes.keys()].filter((slot) => kindIn(slot) !== SUM && changes.get(slot) !== 0);
    if (changed.length > 0) slots = changed;
  }
  return [...new Set(slots.map(indexIn))];
}

/** Describes the rows of a scope, with their own value of each measure, and of `lead` where a single row has one. */
export async function rowDescriber({ task, ...sides }: Scope, lead: Gauge | undefined, read: ShownColumns) {
  const [base, head] = [sides.base?.[0], sides.head[0]!];
  const columns = Object.entries(await read());
  const slices = Object.entries(head.slices());
  // A regression's rows show their errors, and have no value of a metric such as R².
  const hasOwnValue = lead?.addsUp && !lead.countsClasses && task.countsFlips;
  const valued = task.gauges.filter((gauge) => gauge.rowLoss || (gauge.id === lead?.id && hasOwnValue));
  // Fields are set one by one, since spreading them into each of 5,000 rows takes several times as long.
  return (at: number): Omit<ChangedRow, "change" | "base"> => {
    const row: Omit<ChangedRow, "change"> = { id: nameRow(head, at) } as ChangedRow;
    Object.assign(row, task.show(head, at, { metric: lead?.id, other: base }));
    if (base) {
      const { head: output, marks, score } = task.show(base, at, { metric: lead?.id, other: head });
      row.base = output;
      if (marks?.head) row.marks = { ...row.marks, base: marks.head };
      if (score !== undefined) row.baseScore = score;
    }
    if (task.classes && !task.hasSingleLabels)
      row.classes = listClasses(task, head, at, base).map((label) => task.classes!.labels[label]!);
    if (valued.length > 0) {
      const alone = [base, head].map((rows) => rows && takeRows(rows, Int32Array.of(at)));
      const values = valued.map((gauge) => [gauge.id, alone.map((one) => (one ? numberOf(gauge.value(one)) : null))]);
      row.values = Object.fromEntries(values);
    }
    if (slices.length > 0)
      row.slices = Object.fromEntries(slices.map(([name, { values, codes }]) => [name, values[codes[at]!]!]));
    const cells = columns.map(([name, column]) => [name, cellAt(column, head.picked[at]!)] as const);
    if (cells.length > 0)
      row.shown = Object.fromEntries(cells.map(([name, cell]) => [name, Number.isNaN(cell) ? "" : String(cell)]));
    return row;
  };
}
