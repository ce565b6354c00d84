import type { Gauge } from "../measure/gauge.js";
import { makeScope, measureChange, type Scope } from "../measure/scope.js";
import type { ComparedRows } from "../plugin.js";
import { type Column, takeColumn } from "../rows/column.js";
import { cellComparer } from "../rows/compare-cells.js";
import { holdsForPairs, type Rows, takeRows } from "../rows/rows.js";
import type { MoreColumns } from "../rows/side.js";
import { metricResults } from "./tables.js";

export interface Exploring {
  explore: boolean | string[];
  base?: MoreColumns;
  head?: MoreColumns;
}

function meanLosses(runs: Rows[], lossIn: (rows: Rows) => (position: number) => number): Float64Array {
  const losses = new Float64Array(runs[0]!.length);
  for (const run of runs) {
    const lossAt = lossIn(run);
    // A row that a measure skips has no loss.
    for (let row = 0; row < losses.length; row++) losses[row]! += (lossAt(row) || 0) / runs.length;
  }
  return losses;
}

/** The columns that may describe an example. A lone slice needs no search, since its table shows all there is. */
export function listDescribing({ unread, sliced = [] }: Omit<MoreColumns, "read">): string[] {
  const names = [...new Set([...unread, ...sliced])];
  return names.length > 1 ? names : unread;
}

function listSearchable({ explore, base, head }: Exploring): string[] {
  if (!explore || !base || !head) return [];
  if (explore !== true) return explore;
  const inBase = new Set(listDescribing(base));
  return listDescribing(head).filter((name) => inBase.has(name));
}

/** A column that differs between the sides comes from the model, and says nothing of the example. */
async function readDescribing(base: Rows, head: Rows, exploring: Exploring): Promise<Record<string, Column>> {
  const names = listSearchable(exploring);
  if (names.length === 0) return {};
  const [before, after] = await Promise.all([exploring.base!.read(names), exploring.head!.read(names)]);
  const equal = names.filter((name) => holdsForPairs(base, head, cellComparer(before[name]!, after[name]!)));
  return Object.fromEntries(
    equal.map((name) => [name, base.whole ? before[name]! : takeColumn(before[name]!, base.picked)]),
  );
}

/** What a plugin is shown of paired rows. Everything in it is a copy. */
export function shareRows(scope: Scope, gated: Gauge[], exploring: Exploring): ComparedRows {
  const { task, head } = scope;
  const base = scope.base!;
  const { length, weights, counts, groups } = head[0]!;
  return {
    length,
    weights: weights?.slice() ?? null,
    counts: counts?.slice() ?? null,
    groups: groups?.codes.slice() ?? null,
    losses(kind) {
      const isSmooth = kind === "smooth" && task.smoothLoss?.(base[0]!) && task.smoothLoss(head[0]!);
      const lossIn = (rows: Rows) => (isSmooth ? task.smoothLoss!(rows)! : task.loss(rows));
      return { base: meanLosses(base, lossIn), head: meanLosses(head, lossIn) };
    },
    measureLosses: () =>
      gated.flatMap(({ rowLoss }) =>
        rowLoss ? { base: meanLosses(base, rowLoss), head: meanLosses(head, rowLoss) } : [],
      ),
    hasColumns: listSearchable(exploring).length > 0,
    describingColumns: () => readDescribing(base[0]!, head[0]!, exploring),
    measure(positions) {
      const narrow = (runs: Rows[]): Rows[] => runs.map((run) => takeRows(run, positions));
      const part = makeScope(task, { base: narrow(base), head: narrow(head), paired: true });
      return metricResults(
        gated,
        gated.map((gauge) => measureChange(part, { gauge })),
      );
    },
  };
}
