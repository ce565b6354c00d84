// A binomial test of a small part against the rate at which the other rows flip. It finds what a sign test cannot:
// eight rows that all break have the chance 1/256 by themselves, and far less where few other rows move.

import type { Gauge } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import { HIT, indexIn, kindIn } from "../measure/slots.js";
import { type Ledger, plainTotals } from "../measure/totals.js";
import { remember } from "../rows/memo.js";
import { countAt, type Rows, rowCount, takeRows } from "../rows/rows.js";
import { countUnits } from "./units.js";

/** How many of some rows, or of a class's true items, the PR broke and fixed. */
export interface Flips {
  total: number;
  broken: number;
  fixed: number;
}

const addFlip = (flips: Flips, harm: number, count: number): void => {
  if (harm !== 0) flips[harm > 0 ? "broken" : "fixed"] += count;
};

/** For each class, how much its tallies of these kinds fall and rise between paired rows. */
export function compareTallies(ledger: Ledger, before: Rows, after: Rows, kinds: number[]): Flips[] {
  const { support, place } = plainTotals(ledger, before);
  const flips = Array.from({ length: ledger.classes }, (_, label) => ({
    total: support[place(label)]!,
    broken: 0,
    fixed: 0,
  }));
  const lost = new Map<number, number>();
  const [add, subtract] = [1, -1].map((sign) => (slot: number, amount: number) => {
    if (kinds.includes(kindIn(slot))) lost.set(indexIn(slot), (lost.get(indexIn(slot)) ?? 0) + sign * amount);
  });
  for (let row = 0; row < before.length; row++) {
    ledger.visit(before, row, add!);
    ledger.visit(after, row, subtract!);
    for (const [label, fall] of lost) addFlip(flips[label]!, fall, Math.abs(fall) * (before.counts?.[row] ?? 1));
    lost.clear();
  }
  return flips;
}

/** Each class's lost and gained hits, between the first runs. */
export function flipsByClass({ task, base, head, memo }: Scope): Flips[] {
  return remember(memo, flipsByClass, () => compareTallies(task.classes!.ledger, base![0]!, head[0]!, [HIT]));
}

/** The rows of `scope` whose loss moves by more than half the mean loss of the base's rows in `whole`. */
export function flipsOfRows(scope: Scope, whole: Scope, gauge: Gauge): Flips {
  const lossIn = gauge.rowLoss ?? scope.task.loss;
  const step = remember(whole.memo, `half the loss in ${gauge.id}`, () => {
    const [lossAt, { picked }] = [lossIn(whole.base![0]!), whole.base![0]!];
    return Math.abs(picked.reduce((sum, _, row) => sum + (lossAt(row) || 0), 0)) / picked.length / 2;
  });
  return remember(scope.memo, `flips in ${gauge.id}`, () => {
    const [rows, before, after] = [scope.base![0]!, lossIn(scope.base![0]!), lossIn(scope.head[0]!)];
    const flips = { total: rowCount(rows), broken: 0, fixed: 0 };
    for (let row = 0; row < rows.length; row++) {
      const harm = after(row) - before(row);
      if (Math.abs(harm) > step) addFlip(flips, harm, rows.counts?.[row] ?? 1);
    }
    return flips;
  });
}

/** At most the chance that a part loses so many rows, where each breaks at `rate` and at that of the part's own fixes. */
export function chanceOfBreaking({ total, broken, fixed }: Flips, rate: number): number {
  const [seen, expected] = [(broken - fixed) / total, rate + fixed / total];
  if (!(seen > expected)) return 1;
  // Chernoff's bound on the binomial tail, which is exact where every row breaks.
  const ofOthers = seen < 1 ? (1 - seen) * Math.log((1 - seen) / (1 - expected)) : 0;
  return Math.exp(-total * (seen * Math.log(seen / expected) + ofOthers));
}

/** Hard rows have this many times the odds of being among the worst, and chance would pick such rows this seldom. */
const HARD = { odds: 2.5, chance: 1e-4 };

/** Whether the rows at `positions` are clearly the wrong ones, the worse half or the worst tenth. */
export function areHardRows(rows: Rows, positions: Int32Array, lossAt: (position: number) => number): boolean {
  const losses = Float64Array.from(rows.picked, (_, row) => lossAt(row));
  const sorted = losses.filter((loss) => !Number.isNaN(loss)).sort();
  const chosen = positions.filter((row) => !Number.isNaN(losses[row]));
  const shareAbove = (cut: number, some: Int32Array): number => {
    const above = some.filter((row) => losses[row]! > cut);
    return countAt(rows, above) / countAt(rows, some);
  };
  const scored = rows.picked.map((_, row) => row).filter((row) => !Number.isNaN(losses[row]));
  const total = countUnits(takeRows(rows, chosen));
  return [0, 0.5, 0.9].some((quantile) => {
    const cut = sorted[Math.floor(quantile * sorted.length)]!;
    const [own, usual] = [shareAbove(cut, chosen), shareAbove(cut, scored)];
    const isLarge = own * (1 - usual) >= HARD.odds * usual * (1 - own);
    return isLarge && chanceOfBreaking({ total, broken: own * total, fixed: 0 }, usual) <= HARD.chance;
  });
}
