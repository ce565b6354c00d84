// The rows behind a metric: those that changed between the sides, and the worst of one side.
import type { Scope } from "../measure/scope.js";
import type { ChangedRow, Evaluation, WorstRow } from "../result.js";
import { largest } from "../rows/largest.js";
import { remember } from "../rows/memo.js";
import type { Rows } from "../rows/rows.js";
import { listClasses, rowDescriber, type ShownColumns } from "./row-details.js";
import { type Lead, sortRows } from "./row-harm.js";

const MOST_CHANGED = 5000;
/** Better rows have this many places, and any that the worse ones leave. */
const BETTER_PLACES = 1000;
const MOST_WORST = 20;
/** Text is never cut, so the list ends early once it holds this many characters. */
const MOST_TEXT = 10_000_000;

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

type Changes = [change: ChangedRow["change"], positions: number[]][];

/** How many rows changed in all, for each choice that the listed rows give the page's filters. */
function countAll({ task, base, head }: Scope, changes: Changes, listed: ChangedRow[]): Evaluation["changedRowTotals"] {
  const positions = changes.flatMap(([, own]) => own);
  const count = (offered: string[], namesAt: (position: number) => string[]): [string, number][] => {
    const counts = new Map(offered.map((name) => [name, 0]));
    if (counts.size === 0) return [];
    for (const at of positions)
      for (const name of namesAt(at)) if (counts.has(name)) counts.set(name, counts.get(name)! + 1);
    return [...counts];
  };
  const slices = Object.entries(head[0]!.slices());
  const ofChange = (change: string) =>
    changes.reduce((sum, [each, own]) => sum + (each === change ? own.length : 0), 0);
  return {
    changes: [...new Set(listed.map(({ change }) => change))].map((change) => [change, ofChange(change)]),
    classes: count(
      listed.flatMap(({ classes, truth }) => classes ?? (task.hasSingleLabels ? String(truth) : [])),
      (at) => listClasses(task, head[0]!, at, base![0]),
    ),
    slices: count(
      listed.flatMap((row) => slices.map(([name]) => `${name}=${row.slices![name]}`)),
      (at) => slices.map(([name, { values, codes }]) => `${name}=${values[codes[at]!]}`),
    ),
  };
}

/** The paired rows that changed the metric in the headline. */
export async function findChangedRows(scope: Scope, lead: Lead, read: ShownColumns): Promise<Partial<Evaluation>> {
  const { task } = scope;
  const head = scope.head[0]!;
  const { gauge, class: label, slice } = lead;
  const { blamed, worse, mixed, better, flips, areFlips, size, lossAt } = sortRows(scope, lead);
  const count = (positions: number[]): number => positions.reduce((sum, at) => sum + (head.counts?.[at] ?? 1), 0);
  const counts = { worse: count(blamed) + count(worse), mixed: count(mixed), better: count(better) };
  const [down, up] = areFlips ? (["broken", "fixed"] as const) : (["worse", "better"] as const);
  const changes: Changes = [
    [down, blamed],
    [down, worse],
    ["mixed", mixed],
    [up, better],
  ];
  const total = blamed.length + worse.length + mixed.length + better.length;

  const describe = await rowDescriber(scope, gauge, total > 0 ? read : async () => ({}));
  const changedRows: ChangedRow[] = [];
  let characters = 0;
  for (const [change, positions] of changes) {
    const places = MOST_CHANGED - changedRows.length - (change === up ? 0 : Math.min(better.length, BETTER_PLACES));
    for (const at of choose(head, positions, places, size)) {
      if (characters > MOST_TEXT) break;
      const row = Object.assign(describe(at), { change, loss: lossAt(at) }) as ChangedRow;
      characters += [row.text, row.truth, row.base, row.head, ...Object.values(row.shown ?? {})].join("").length;
      changedRows.push(row);
    }
  }
  const part = { ...(label !== undefined && { class: label }), ...(slice && { slice }) };
  return {
    flips: task.countsFlips ? (flips ?? { broken: counts.worse, fixed: counts.better }) : null,
    rowsFollow: { metric: gauge.id, ...part, ...counts },
    changedRows,
    changedRowsOmitted: total - changedRows.length,
    ...(total > changedRows.length && { changedRowTotals: countAll(scope, changes, changedRows) }),
  };
}

/** The rows of one side with the largest loss on the metric in the headline. */
export async function findWorstRows(
  scope: Scope,
  { gauge, label }: Partial<Lead>,
  read: ShownColumns,
): Promise<WorstRow[]> {
  const { task } = scope;
  const rows = scope.head[0]!;
  const lossAt = gauge?.rowLoss?.(rows) ?? task.loss(rows, gauge && { metric: gauge.id, label });
  // A row has nothing wrong with it at a loss of 0, at a score of 1, or at the best score of a longer scale.
  let perfect = gauge?.rowLoss && gauge.better === "higher" ? -1 : 0;
  for (let at = 0; at < rows.length; at++) if (lossAt(at) < perfect) perfect = lossAt(at);
  const worst = largest(rows.length, MOST_WORST, (at) => (lossAt(at) > perfect ? lossAt(at) : Number.NaN));
  const describe = await rowDescriber(scope, gauge, worst.length > 0 ? read : async () => ({}));
  return worst.map((at) => ({ ...describe(at), loss: lossAt(at) || 0 }));
}
