// The rows behind a metric: those that changed between the sides, and the worst of one side.
import { numberOf } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import type { ChangedRow, Evaluation, Gate, WorstRow } from "../result.js";
import { type Column, cellAt } from "../rows/column.js";
import { largest } from "../rows/largest.js";
import { remember } from "../rows/memo.js";
import { nameRow, type Rows, rowsWhere, takeRows } from "../rows/rows.js";
import { findLead, type Lead, measureHarm } from "./row-harm.js";

const MOST_CHANGED = 5000;
/** Better rows have this many places, and any that the worse ones leave. */
const BETTER_PLACES = 1000;
const MOST_WORST = 20;
/** Text is never cut, so the list ends early once it holds this many characters. */
const MOST_TEXT = 10_000_000;

/** The columns that `show` names. They are read only if there is a row to show. */
export type ShownColumns = () => Promise<Record<string, Column>>;

function showCells(columns: [string, Column][], row: number): Pick<ChangedRow, "shown"> {
  const cells = columns.map(([name, column]) => [name, cellAt(column, row)] as const);
  const texts = cells.map(([name, cell]) => [name, Number.isNaN(cell) ? "" : String(cell)]);
  return texts.length > 0 ? { shown: Object.fromEntries(texts) } : {};
}

const emptyList = (): number[] => [];

/** The largest of some rows. True classes take turns, the one with most rows first, so that none is crowded out. */
function choose(rows: Rows, positions: number[], most: number, size: (position: number) => number): number[] {
  const [truth] = rows.file.truth;
  const byClass = new Map<number, number[]>();
  if (truth?.type !== "categories") byClass.set(0, positions);
  else for (const at of positions) remember(byClass, truth.codes[rows.picked[at]!], emptyList).push(at);
  const ranked = [...byClass.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((own) =>
      largest(own.length, MOST_CHANGED, (index) => size(own[index]!)).map((index, turn) => ({ at: own[index]!, turn })),
    );
  return ranked
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ at }) => at);
}

/** Whether a row is in the gate's slice, if it has one. */
function sliceTest(rows: Rows, gate?: Gate): (position: number) => boolean {
  const tests = Object.entries(rows.slices()).map(([name, { values, codes }]) => {
    const wanted = values.findIndex((value) => `${name}=${value}` === gate?.slice);
    return (position: number) => codes[position] === wanted;
  });
  return (position) => gate?.slice === undefined || tests.some((test) => test(position));
}

/** Sorts the rows by what they did to the lead's metric. `blamed` are the worse rows that its own gate counts. */
function sortOut(scope: Scope, { gate, gauge, label }: Lead, flipAt: (position: number) => number) {
  const { task } = scope;
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  const overall = measureHarm(scope, gauge);
  const harm = label === undefined ? overall : measureHarm(scope, gauge, label);
  const isInSlice = sliceTest(head, gate);
  const hasLost = gauge.rowLoss ? undefined : task.lostSomething?.(base, head);
  // A label is right or wrong. One that stays wrong counts only where nothing else can explain a drop.
  const byFlips = task.hasSingleLabels && gauge.countsClasses;
  const onlyFlips = byFlips && label === undefined && rowsWhere(head.length, (at) => flipAt(at) > 0).length > 0;
  const found = { blamed: emptyList(), worse: emptyList(), mixed: emptyList(), better: emptyList() };
  for (let at = 0; at < head.length; at++) {
    const grown = byFlips ? flipAt(at) || (onlyFlips ? 0 : Math.max(0, harm(at))) : harm(at) || overall(at);
    if (grown > 0) found[harm(at) > 0 && isInSlice(at) ? "blamed" : "worse"].push(at);
    else if (hasLost?.(at)) found.mixed.push(at);
    else if (grown < 0) found.better.push(at);
  }
  const [before, after] = byFlips ? [task.smoothLoss?.(base), task.smoothLoss?.(head)] : [];
  const size = (at: number): number =>
    Math.abs(before && after ? after(at) - before(at) : byFlips ? 1 : harm(at) || overall(at));
  return { ...found, size, byFlips };
}

/** A row's own value on each side: of every measure, and of the lead's metric where a single row has one. */
function valueReader({ task, base, head }: Scope, { gauge: lead }: Lead): (position: number) => ChangedRow["values"] {
  const hasOwnValue = lead.addsUp && !lead.countsClasses && task.id !== "regression";
  const gauges = task.gauges.filter((gauge) => gauge.rowLoss || (gauge === lead && hasOwnValue));
  return (position) => {
    if (gauges.length === 0) return undefined;
    const sides = [base![0]!, head[0]!].map((rows) => takeRows(rows, Int32Array.of(position)));
    return Object.fromEntries(gauges.map((gauge) => [gauge.id, sides.map((row) => numberOf(gauge.value(row)))]));
  };
}

/** The paired rows that changed the metric in the headline. */
export async function findChangedRows(scope: Scope, gates: Gate[], read: ShownColumns): Promise<Partial<Evaluation>> {
  const { task } = scope;
  const [base, head] = [scope.base![0]!, scope.head[0]!];
  const lead = findLead(scope, gates);
  if (!lead) return {};
  const { gate, gauge } = lead;
  const [before, after] = [task.loss(base), task.loss(head)];
  const flipAt = (position: number): number => after(position) - before(position);
  const { blamed, worse, mixed, better, size, byFlips } = sortOut(scope, lead, flipAt);
  const count = (positions: Iterable<number>): number =>
    [...positions].reduce((sum, at) => sum + (head.counts?.[at] ?? 1), 0);
  const counts = { worse: count(blamed) + count(worse), mixed: count(mixed), better: count(better) };
  const countFlips = (sign: number): number => count(rowsWhere(head.length, (at) => flipAt(at) === sign));
  const flips = task.hasSingleLabels
    ? { broken: countFlips(1), fixed: countFlips(-1) }
    : { broken: counts.worse, fixed: counts.better };

  const isFlip = task.hasSingleLabels ? byFlips : task.countsFlips;
  const listed: [position: number, change: ChangedRow["change"]][] = [];
  const add = (positions: number[], change: ChangedRow["change"], places: number): void => {
    for (const at of choose(head, positions, places - listed.length, size)) listed.push([at, change]);
  };
  const worsePlaces = MOST_CHANGED - Math.min(better.length, BETTER_PLACES);
  for (const positions of [blamed, worse]) add(positions, isFlip ? "broken" : "worse", worsePlaces);
  add(mixed, "mixed", worsePlaces);
  add(better, isFlip ? "fixed" : "better", MOST_CHANGED);

  const columns = listed.length > 0 ? Object.entries(await read()) : [];
  const slices = Object.entries(head.slices());
  const valuesAt = valueReader(scope, lead);
  const [lossBefore, lossAfter] = [gauge.rowLoss?.(base) ?? before, gauge.rowLoss?.(head) ?? after];
  const changedRows: ChangedRow[] = [];
  let characters = 0;
  for (const [at, change] of listed) {
    const was = task.show(base, at, { metric: gauge.id, other: head });
    const is = task.show(head, at, { metric: gauge.id, other: base });
    const row = { id: nameRow(head, at), change, base: was.head, loss: lossAfter(at) - lossBefore(at) } as ChangedRow;
    Object.assign(row, is, showCells(columns, head.picked[at]!));
    if (was.marks?.head) row.marks = { ...is.marks, base: was.marks.head };
    if (is.score !== undefined) row.baseScore = was.score;
    if (byFlips && flipAt(at) === 0) row.change = "worse";
    const values = valuesAt(at);
    if (values) row.values = values;
    if (slices.length > 0)
      row.slices = Object.fromEntries(slices.map(([name, { values, codes }]) => [name, values[codes[at]!]!]));
    changedRows.push(row);
    characters += [row.text, row.truth, row.base, row.head, ...Object.values(row.shown ?? {})].join("").length;
    if (characters > MOST_TEXT) break;
  }
  const part = { ...(gate?.class !== undefined && { class: gate.class }), ...(gate?.slice && { slice: gate.slice }) };
  return {
    flips: task.countsFlips ? flips : null,
    rowsFollow: { metric: gauge.id, ...part, ...counts },
    changedRows,
    changedRowsOmitted: blamed.length + worse.length + mixed.length + better.length - changedRows.length,
  };
}

/** The rows of one side with the largest loss on the metric in the headline. */
export async function findWorstRows(scope: Scope, gates: Gate[], read: ShownColumns): Promise<WorstRow[]> {
  const { task } = scope;
  const rows = scope.head[0]!;
  const { gauge, label } = findLead(scope, gates) ?? {};
  const lossAt = gauge?.rowLoss?.(rows) ?? task.loss(rows, gauge && { metric: gauge.id, label });
  // A row has nothing wrong with it at a loss of 0, at a score of 1, or at the best score of a longer scale.
  let perfect = gauge?.rowLoss && gauge.better === "higher" ? -1 : 0;
  for (let at = 0; at < rows.length; at++) if (lossAt(at) < perfect) perfect = lossAt(at);
  const worst = largest(rows.length, MOST_WORST, (at) => (lossAt(at) > perfect ? lossAt(at) : Number.NaN));
  const columns = worst.length > 0 ? Object.entries(await read()) : [];
  return worst.map((at) => ({
    id: nameRow(rows, at),
    ...task.show(rows, at, { metric: gauge?.id }),
    ...showCells(columns, rows.picked[at]!),
    ...(gauge?.rowLoss && { values: { [gauge.id]: [null, numberOf(gauge.value(takeRows(rows, Int32Array.of(at))))] } }),
    loss: lossAt(at) || 0,
  }));
}
