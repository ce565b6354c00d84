import type { Draw, Pair, Target } from "../measure/gauge.js";
import { drawsIn, measureChange, type Scope } from "../measure/scope.js";
import { remember } from "../rows/memo.js";
import type { Rows } from "../rows/rows.js";
import { certainHarm, chanceOfHarm, excusableHarm, moments, OUTLIER } from "./excuse.js";
import { findEvidence, hasRareClasses, poolRows } from "./intervals.js";
import { studentQuantile, TAIL } from "./quantiles.js";
import { resampledChanges, reweightedInterval } from "./reweighted.js";
import { type Amounts, byUnit, countUnits, FEW_UNITS } from "./units.js";

/** How much of a drop noise can explain, and how that is known. */
export type Allowance =
  | { method: "none"; why: string }
  | { method: "rows" | "runs"; margin: number }
  | { method: "exact"; margin: number; changed: number; chance: number; proved: boolean };

/** The sign that turns a change into a drop. */
export const dropSign = ({ gauge }: Target): number => (gauge.better === "higher" ? -1 : 1);

/** How much worse each unit makes the metric. `null` where the metric cannot say without being measured again. */
function findHarms(scope: Scope, target: Target, positions?: number[]): Amounts | null {
  const { gauge, label } = target;
  const sign = dropSign(target);
  const draws = drawsIn(scope);
  if (scope.paired) {
    const pair = draws[0] as Pair;
    const effects = gauge.effects(pair, label);
    if (effects.isSlow && !(positions && positions.length < FEW_UNITS)) return null;
    return byUnit(pair.base, positions ?? effects.positions, (row) => sign * effects.effect(row));
  }
  if (hasRareClasses(scope, target)) return null;
  const each = draws.map((draw) => {
    const influences = gauge.influences?.(draw, label);
    return (
      influences &&
      byUnit((draw.base ?? draw.head)!, influences.positions, (_, index) => sign * influences.values[index]!)
    );
  });
  if (!each.every((harms) => !!harms)) return null;
  return { amounts: each.flatMap(({ amounts }) => amounts), counts: each.flatMap(({ counts }) => counts) };
}

/** The harm from which one unit is an outlier among these rows. A group may hold as many ordinary rows as it has. */
function outlierAmong(scope: Scope, { gauge }: Target): number {
  const draw = drawsIn(scope)[0] as Draw & { base: Rows };
  const rowsInUnit = draw.base.groups ? draw.base.length / countUnits(draw.base) : 1;
  return remember(scope.memo, `outlier in ${gauge.id}`, () => OUTLIER * rowsInUnit * gauge.largestEffect!(draw));
}

/** A slice may hold none of the base's large errors by luck. Its harm is only absurd far beyond those of all the rows. */
const absurdInSlice = ({ within, share }: Scope, target: Target): number =>
  within ? (OUTLIER * outlierAmong(within, target)) / share : Infinity;

const FEWEST_OUTLIERS = 6;

/** A slice's own rows set the size where most of them pass it, as when the forecast of one small item collapses. */
function outlierSize(scope: Scope, target: Target, { amounts, counts }: Amounts): number {
  if (!target.gauge.largestEffect || target.label !== undefined) return Infinity;
  const own = outlierAmong(scope, target);
  const beyond = counts.reduce((sum, count, unit) => sum + (amounts[unit]! > own ? count : 0), 0);
  const isOwn = scope.share === 1 || beyond >= Math.max(FEWEST_OUTLIERS, countUnits(scope.base![0]!) / 2);
  return isOwn ? own : Math.max(own, absurdInSlice(scope, target));
}

/** One timeout can be all of a slice's percentile, so there only the harm that nearly every resample shows is certain. */
function uncertainHarm(scope: Scope, target: Target, delta: number, tail: number): number {
  const slack = resampledChanges(scope, target).map((change) => dropSign(target) * (delta - change));
  const sorted = slack.filter(Number.isFinite).sort();
  return sorted.at(-1 - Math.floor(tail * slack.length))!;
}

/** The margin of a resampled interval, widened as a normal one would be. */
function marginOfInterval(scope: Scope, target: Target, tail: number): Allowance {
  const pooled = poolRows(scope, target);
  const interval = reweightedInterval(pooled, target);
  if (typeof interval === "string") return { method: "none", why: interval };
  const { base, delta } = measureChange(scope, target);
  const near = target.gauge.better === "higher" ? interval[1] - delta! : delta! - interval[0];
  const margin = (near * studentQuantile(tail, Infinity)) / studentQuantile(TAIL, Infinity);
  if (!target.gauge.largestEffect) return { method: "rows", margin };
  // An outlier widens this interval, so it excuses at most twice the base's own value, or more in a slice.
  const inSlice =
    scope.share < 1 ? Math.min(uncertainHarm(pooled, target, delta!, tail), absurdInSlice(scope, target)) : 0;
  const most = Math.max(2 * Math.abs(base!), inSlice);
  return { method: "rows", margin: Math.min(margin, most) };
}

/** What noise can explain of a drop, where `tests` such drops share one 2.5% chance of a false alarm. */
export function allowForNoise(scope: Scope, target: Target, tests: number): Allowance {
  const evidence = findEvidence(scope, target);
  const tail = TAIL / tests;
  if (evidence.from === "nothing") return { method: "none", why: evidence.why };
  if (evidence.from === "runs") {
    // A few runs often agree by luck on a small class, so classes and slices get half the chance.
    return { method: "runs", margin: studentQuantile(tests > 1 ? tail / 2 : tail, evidence.degrees) * evidence.error };
  }

  const few = evidence.from === "few units" ? evidence : null;
  const harms = findHarms(scope, target, few?.positions);
  if (!harms) return marginOfInterval(scope, target, tail);
  if (!harms.amounts.every(Number.isFinite)) return { method: "none", why: "its spread over the rows is not finite" };
  const each = drawsIn(scope).map((draw) => countUnits((draw.base ?? draw.head)!));
  const units = each.reduce((sum, count) => sum + count);
  // The exact test already answers for how few the units are.
  const t = studentQuantile(tail, few ? Infinity : Math.min(...each) - 1);
  const outlier = outlierSize(scope, target, harms);
  const margin = excusableHarm(harms, units, t, outlier);
  if (!few) return { method: "rows", margin };
  const chance = chanceOfHarm(harms);
  const proved = chance <= tail;
  const unproved = dropSign(target) * measureChange(scope, target).delta! - certainHarm(harms, outlier);
  return {
    method: "exact",
    changed: few.units,
    chance,
    proved,
    margin: proved ? margin : Math.max(margin, unproved),
  };
}

/**
 * A t test of a drop over paired groups that are too few for a gate to rely on. So few often all get worse by chance,
 * so `least` must be left after the margin. A lone group agrees with itself.
 */
export function groupsAgree(scope: Scope, target: Target, tests: number, least: number): boolean {
  const groups = countUnits(scope.head[0]!);
  const harms = findHarms(scope, target);
  if (!harms || groups === 1) return groups === 1;
  const margin = excusableHarm(harms, groups, studentQuantile(TAIL / tests, groups - 1), Infinity);
  return moments(harms, Infinity, groups).sum - margin >= least * (1 - 1e-9);
}

/**
 * Whether chance is at work in a change, so that it counts among the tests that share a chance of a false alarm.
 * It takes two units that got better. A PR that only breaks rows thus never widens another gate's margin.
 */
export function showsChance(scope: Scope, target: Target): boolean {
  const evidence = findEvidence(scope, target);
  if (evidence.from === "nothing") return false;
  if (evidence.from === "runs" || !scope.paired) return true;
  const pair = drawsIn(scope)[0] as Pair;
  const { positions, changed, effect, isSlow } = target.gauge.effects(pair, target.label);
  if (isSlow) return true;
  const { amounts, counts } = byUnit(pair.base, positions, (row) =>
    changed(row) ? dropSign(target) * effect(row) : 0,
  );
  return counts.reduce((sum, count, unit) => sum + (amounts[unit]! < 0 ? count : 0), 0) >= 2;
}
