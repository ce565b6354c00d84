import type { Interval, Pair, Target } from "../measure/gauge.js";
import { drawsIn, makeScope, measureChange, type Scope } from "../measure/scope.js";
import { weightedMean } from "../measure/sum.js";
import { plainTotals } from "../measure/totals.js";
import type { Change } from "../result.js";
import { remember } from "../rows/memo.js";
import { plural } from "../wording.js";
import { moments } from "./excuse.js";
import { linearisedInterval } from "./linearised.js";
import { studentQuantile, TAIL } from "./quantiles.js";
import { resampleTogether, reweightedInterval } from "./reweighted.js";
import { byUnit, countUnits, FEW_UNITS, fewChanged } from "./units.js";

/** The fewest runs of the base whose spread is worth using. */
export const FEWEST_RUNS = 3;

/** Where the noise in a change can be learnt from. */
export type Evidence =
  | { from: "nothing"; why: string }
  | { from: "runs"; error: number; degrees: number }
  | { from: "few units"; positions: number[]; units: number }
  | { from: "many units" };

export const unitName = ({ head }: Scope): string => (head[0]!.groups ? "group" : "row");

/** s · √(1/k + 1/j), where s is the standard deviation over the base's k runs, and the PR has j. */
function spreadOfRuns({ base, head }: Scope, { gauge, label }: Target): Evidence {
  const k = base!.length;
  if (k < FEWEST_RUNS) return { from: "nothing", why: `the spread between runs needs ${FEWEST_RUNS} runs of the base` };
  const values = base!.map((run) => gauge.value(run, label) as number);
  const mean = weightedMean(values);
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (k - 1);
  return { from: "runs", error: Math.sqrt(variance * (1 / k + 1 / head.length)), degrees: k - 1 };
}

export function findEvidence(scope: Scope, target: Target): Evidence {
  const { base, head, paired } = scope;
  if (!base || measureChange(scope, target).delta === null) return { from: "nothing", why: "one side has no value" };
  if (base.length > 1 || head.length > 1) return spreadOfRuns(scope, target);
  const units = Math.min(countUnits(base[0]!), countUnits(head[0]!));
  if (units < FEW_UNITS && head[0]!.groups) {
    return { from: "nothing", why: `an interval needs ${FEW_UNITS} groups, and these rows are in ${units}` };
  }
  if (units < FEW_UNITS && !paired) {
    return { from: "nothing", why: `the sides are unpaired, and one has under ${FEW_UNITS} rows` };
  }
  const pair = drawsIn(scope)[0] as Pair;
  const few = paired && fewChanged(pair, target.gauge.effects(pair, target.label));
  return few ? { from: "few units", ...few } : { from: "many units" };
}

/** The task's pooled rows, where they serve this metric. They know nothing of groups. */
export function poolRows(scope: Scope, { gauge }: Target): Scope {
  const { task, head, memo, share } = scope;
  if (!task.pool || !gauge.countsClasses || head[0]!.groups) return scope;
  return remember(memo, poolRows, () => makeScope(task, task.pool!(scope), share));
}

/** Whether it is an average over classes of which some have few rows. Linearised, it sees no spread inside those. */
export function hasRareClasses({ task: { classes }, base, head }: Scope, { gauge, label }: Target): boolean {
  if (!classes || label !== undefined || !gauge.countsClasses) return false;
  const isRare = (rows: number): boolean => rows > 0 && rows < FEW_UNITS;
  return [base![0]!, head[0]!].some((rows) => plainTotals(classes.ledger, rows).support.some(isRare));
}

/** Each changed row's own effect does show the spread inside a rare class, so the wider of the two intervals counts. */
function widenForRareClasses(scope: Scope, target: Target, [low, high]: Interval): Interval {
  if (!scope.paired || !hasRareClasses(scope, target)) return [low, high];
  const pair = drawsIn(scope)[0] as Pair;
  const { positions, effect } = target.gauge.effects(pair);
  const units = countUnits(pair.base);
  const margin =
    studentQuantile(TAIL, units - 1) * moments(byUnit(pair.base, positions, effect), Infinity, units).error;
  const extra = Math.max(0, margin - (high - low) / 2) || 0;
  return [low - extra, high + extra];
}

function findInterval(scope: Scope, target: Target): Interval | string {
  const evidence = findEvidence(scope, target);
  if (evidence.from === "nothing") return evidence.why;
  if (evidence.from === "few units") {
    const unit = unitName(scope);
    return evidence.units === 0 ? `no ${unit} changed it` : `only ${plural(evidence.units, unit)} changed it`;
  }
  const delta = measureChange(scope, target).delta!;
  if (evidence.from === "runs") {
    const margin = studentQuantile(TAIL, evidence.degrees) * evidence.error;
    return [delta - margin, delta + margin];
  }

  const pooled = poolRows(scope, target);
  // Unpaired sides have no changed rows to widen it by, and only pooled rows are cheap to reweight for every metric.
  if (!scope.paired && pooled !== scope && hasRareClasses(scope, target)) return reweightedInterval(pooled, target);
  const interval = linearisedInterval(drawsIn(pooled), target, delta) ?? reweightedInterval(pooled, target);
  return typeof interval === "string" ? interval : widenForRareClasses(scope, target, interval);
}

/** The 95% interval of each change, or why it has none. Ask for many at once, so that they share their resamples. */
export function findIntervals(scope: Scope, targets: Target[]): (Interval | string)[] {
  const byGauge = remember(scope.memo, "intervals", () => new Map());
  const known = ({ gauge }: Target) => remember(byGauge, gauge, () => new Map<Target["label"], Interval | string>());
  const needsPercentiles = (target: Target): boolean =>
    target.gauge.percentiles === true && findEvidence(scope, target).from === "many units";
  resampleTogether(scope, targets.filter(needsPercentiles));
  return targets.map((target) => remember(known(target), target.label, () => findInterval(scope, target)));
}

/** Each target's change, with its interval or the reason that it has none. */
export function changesWithIntervals(scope: Scope, targets: Target[]): Change[] {
  return findIntervals(scope, targets).map((interval, index) => {
    const change = measureChange(scope, targets[index]!);
    if (change.delta === null) return change;
    if (typeof interval === "string") change.noInterval = interval;
    else change.interval = interval;
    return change;
  });
}
