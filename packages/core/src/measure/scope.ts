import { InputError } from "../error.js";
import type { Measured } from "../plugin.js";
import type { Change } from "../result.js";
import type { Column } from "../rows/column.js";
import { cellComparer, nearComparer, rowComparer } from "../rows/compare-cells.js";
import { type Memo, remember } from "../rows/memo.js";
import { groupRows, holdsForPairs, type Rows, takeRows } from "../rows/rows.js";
import { formatCount, quote } from "../wording.js";
import type { BoundTask, Measurable } from "./bound-task.js";
import { type Draw, type Gauge, numberOf, type Target, whyUndefined } from "./gauge.js";
import { weightedMean } from "./sum.js";
import { classesInTruth, plainTotals, totalsFor } from "./totals.js";

/** The rows that a metric is measured on: all of them, or one slice. */
export interface Scope extends Measurable {
  task: BoundTask;
  /** Its share of the evaluation's rows, and so of the work that intervals may take. */
  share: number;
  /** For a slice, the rows that it was cut from. */
  within?: Scope;
  memo: Memo;
}

export function makeScope(task: BoundTask, { base, head, paired }: Measurable, share = 1): Scope {
  return { task, base, head, paired, share, memo: new Map() };
}

/** The first run of each side, in the sets that are resampled together. */
export function drawsIn(scope: Scope): Draw[] {
  const draw = (base: Rows | null, head: Rows | null): Draw => ({ base, head, memo: new Map() });
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  return remember(scope.memo, "draws", () =>
    scope.paired ? [draw(base, head)] : [draw(base, null), draw(null, head)],
  );
}

/** The mean over the runs, which is undefined if any run is. */
function measureSide({ gauge, label }: Target, runs: Rows[]): Measured {
  if (runs.length === 1) return gauge.value(runs[0]!, label);
  const values = runs.map((run) => gauge.value(run, label));
  const missing = values.findIndex((value) => numberOf(value) === null);
  return missing < 0 ? weightedMean(values as number[]) : values[missing]!;
}

/** A change in a metric of more than this share is no rounding of its inputs. */
const MOST_ROUNDING = 1e-3;

/** Whether the numbers that a metric reads differ between the sides, but only by being saved in another precision. */
function isResaved({ base, head, paired, memo }: Scope, { id, rowLoss }: Gauge): boolean {
  const columnsOf = ({ file, measures }: Rows): Column[] => (rowLoss ? [measures[id]!] : file.output);
  const holds = (compare: typeof nearComparer): boolean =>
    head.every((rows, run) =>
      holdsForPairs(base![run]!, rows, rowComparer(columnsOf(base![run]!), columnsOf(rows), compare)),
    );
  const key = rowLoss ? `resaved ${id}` : "resaved";
  return remember(
    memo,
    key,
    () => paired && base!.length === head.length && holds(nearComparer) && !holds(cellComparer),
  );
}

/** Both sides' values, without an interval. */
export function measureChange(scope: Scope, target: Target): Change {
  const after = measureSide(target, scope.head);
  const before = scope.base && measureSide(target, scope.base);
  const [base, own] = [numberOf(before), numberOf(after)];
  const isClose =
    base !== null && own !== null && own !== base && Math.abs(own - base) <= MOST_ROUNDING * Math.abs(base);
  const head = isClose && isResaved(scope, target.gauge) ? base : own;
  const change: Change = { base, head, delta: head !== null && base !== null ? head - base : null, interval: null };
  if (head === null) change.reason = whyUndefined(after);
  else if (scope.base && base === null) change.reason = whyUndefined(before);
  return change;
}

/** The classes that have true rows on either side. */
export function trueClasses({ task: { classes }, base, head, memo }: Scope): number[] {
  if (!classes) return [];
  const inTruth = (rows: Rows): number[] => classesInTruth(totalsFor(classes.ledger, rows));
  const firstRuns = base ? [head[0]!, base[0]!] : [head[0]!];
  return remember(memo, "classes", () => [...new Set(firstRuns.flatMap(inTruth))].sort((a, b) => a - b));
}

/** How often the truth of some rows holds a class, with counts expanded and weights left out. */
export function classSupport({ classes }: BoundTask, rows: Rows, label: number): number {
  const book = plainTotals(classes!.ledger, rows);
  return book.support[book.place(label)]!;
}

const MOST_SLICES = 100_000;

/** The positions of each value that a slice column has in these rows. */
export function positionsByValue(rows: Rows, column: string): Map<string, Int32Array> {
  const categories = Object.hasOwn(rows.slices(), column) ? rows.slices()[column]! : undefined;
  if (!categories) throw new InputError(`A gate names the slice ${quote(column)}, but that column was not read.`);
  if (categories.values.length > MOST_SLICES) {
    const size = `${formatCount(categories.values.length)} values, and the limit is ${formatCount(MOST_SLICES)}`;
    throw new InputError(`The slice column ${quote(column)} has ${size}. Slice by a column that groups rows.`);
  }
  const groups = groupRows(categories).map((positions, code) => [categories.values[code]!, positions] as const);
  return new Map(groups.filter(([, positions]) => positions.length > 0));
}

/** One scope for each value that the column has on either side, in the order of the values. */
export function slicesIn(scope: Scope, column: string): Map<string, Scope> {
  return remember(scope.memo, `slices of ${column}`, () => {
    const { task, base, head, paired } = scope;
    const runs = [...(base ?? []), ...head];
    const shared = paired ? positionsByValue(runs[0]!, column) : null;
    const groups = runs.map((run) => shared ?? positionsByValue(run, column));
    const values = [...new Set(groups.flatMap((positions) => [...positions.keys()]))].sort();
    const slice = (value: string): Scope => {
      const taken = runs.map((run, index) => takeRows(run, groups[index]!.get(value) ?? new Int32Array()));
      const share = taken[0]!.length / runs[0]!.length;
      const sides = { base: base && taken.splice(0, base.length), head: taken, paired };
      return { ...makeScope(task, sides, share), within: scope };
    };
    return new Map(values.map((value) => [value, slice(value)]));
  });
}
