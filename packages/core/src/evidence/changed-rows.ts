// The rows behind a metric: those that changed between the sides, and the worst of one side.
import type { Scope } from "../measure/scope.js";
import type { ChangedRow, Evaluation, WorstRow } from "../result.js";
import { largest } from "../rows/largest.js";
import { remember } from "../rows/memo.js";
import type { Categories } from "../rows/predictions.js";
import type { Rows } from "../rows/rows.js";
import { countAt } from "../rows/rows.js";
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
  if (most === 0) return [];
  const [truth] = rows.file.truth;
  const byClass = new Map<number, number[]>();
  if (truth?.type !== "categories") byClass.set(0, positions);
  else for (const at of positions) remember(byClass, truth.codes[rows.picked[at]!], emptyList).push(at);
  const ranked = [...byClass.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((own) =>
      largest(own.length, most, (index) => size(own[index]!)).map((index, turn) => ({ at: own[index]!, turn })),
    );
  return ranked
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ at }) => at);
}

type Changes = [change: ChangedRow["change"], positions: number[]][];

/** How many rows changed in all, for each choice that the listed rows give the page's filters. */
function countAll({ task, base, head }: Scope, changes: Changes, listed: ChangedRow[]): Evaluation["changedRowTotals"] {
  const rows = head[0]!;
  const count = (offered: string[], names: string[], visit: (at: number, add: (code: number) => void) => void) => {
    const [counts, wanted] = [names.map(() => 0), new Set(offered)];
    const add = (code: number) => counts[code]!++;
    if (wanted.size > 0) for (const [, positions] of changes) for (const at of positions) visit(at, add);
    return names.map((name, code): [string, number] => [name, counts[code]!]).filter(([name]) => wanted.has(name));
  };
  const kinds = [...new Set(listed.map(({ change }) => change))];
  const truth = task.hasSingleLabels && (rows.file.truth[0] as Categories).codes;
  return {
    changes: kinds.map((kind) => [
      kind,
      changes.reduce((sum, [own, { length }]) => sum + (own === kind ? length : 0), 0),
    ]),
    classes: count(
      listed.flatMap((row) => row.classes ?? (truth ? String(row.truth) : [])),
      task.classes?.labels ?? [],
      (at, add) => (truth ? add(truth[rows.picked[at]!]!) : listClasses(task, rows, at, base![0]).forEach(add)),
    ),
    slices: Object.entries(rows.slices()).flatMap(([column, { values, codes }]) => {
      const offered = listed.map((row) => row.slices![column]!);
      return count(offered, values, (at, add) => add(codes[at]!)).map(([value, total]): [string, number] => [
        `${column}=${value}`,
        total,
      ]);
    }),
  };
}

/** The paired rows that changed the metric in the headline. */
export async function findChangedRows(scope: Scope, lead: Lead, read: ShownColumns): Promise<Partial<Evaluation>> {
  const { task } = scope;
  const head = scope.head[0]!;
  const { gauge, class: label, slice } = lead;
  const { blamed, worse, mixed, better, flips, areFlips, size, lossAt } = sortRows(scope, lead);
  const count = (positions: number[]): number => countAt(head, positions);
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
