import { type Interval, numberOf, signedSides, type Target } from "../measure/gauge.js";
import { drawsIn, measureChange, type Scope } from "../measure/scope.js";
import { remember } from "../rows/memo.js";
import { type Rows, takeRows } from "../rows/rows.js";
import { formatCount } from "../wording.js";
import { studentQuantile, TAIL } from "./quantiles.js";
import { poissonDraws } from "./random.js";
import { countUnits, FEW_UNITS, numberGroups } from "./units.js";

/** Rows times resamples, for all the rows of an evaluation. A slice has its share of it. */
const WORK = 5e6;
const [FEWEST_RESAMPLES, MOST_RESAMPLES] = [50, 1000];
/** With fewer resamples their percentiles are too rough, and their standard deviation is used. */
const ENOUGH_FOR_PERCENTILES = 400;
const MOST_ROWS = 1_000_000;

/** Each call gives the rows' weights in a new resample. */
function weightDrawer(rows: Rows, poisson: (rows: number) => number): () => Float64Array {
  const { length, weights, counts } = rows;
  const groups = rows.groups && numberGroups(rows);
  return () => {
    const times = groups?.weights.map(() => poisson(1));
    const drawn = new Float64Array(length);
    for (let row = 0; row < length; row++) {
      const count = counts ? counts[row]! : 1;
      drawn[row] = (weights ? weights[row]! : 1) * (times ? times[groups!.codes[row]!]! : poisson(count) / count);
    }
    return drawn;
  };
}

const sidesIn = (scope: Scope): Rows[] => drawsIn(scope).map((draw) => (draw.base ?? draw.head)!);
const longestIn = (scope: Scope): number => Math.max(...sidesIn(scope).map((rows) => rows.length));

function knownChanges(scope: Scope, { gauge }: Target): Map<Target["label"], Float64Array> {
  return remember(scope.memo, gauge, () => new Map());
}

/** Measures the targets under one series of resamples, so that their metrics can share the work on each. */
export function resampleTogether(scope: Scope, wanted: Target[], resamples = ENOUGH_FOR_PERCENTILES): void {
  const targets = wanted.filter((target) => !knownChanges(scope, target).has(target.label));
  if (targets.length === 0 || longestIn(scope) > MOST_ROWS) return;
  const changes = targets.map(() => new Float64Array(resamples));
  const poisson = poissonDraws();
  for (const draw of drawsIn(scope)) {
    const drawWeights = weightDrawer((draw.base ?? draw.head)!, poisson);
    const sides = signedSides(draw).flatMap(([rows, sign]) =>
      targets.map(({ gauge, label }, index) => ({ measure: gauge.reweigh!(rows, label), sign, sums: changes[index]! })),
    );
    for (let resample = 0; resample < resamples; resample++) {
      const weights = drawWeights();
      for (const { measure, sign, sums } of sides) sums[resample]! += sign * (numberOf(measure(weights)) ?? Number.NaN);
    }
  }
  for (const [index, target] of targets.entries()) knownChanges(scope, target).set(target.label, changes[index]!);
}

/** The change in each resample, or NaN. All the targets of a scope that ask for percentiles have the same resamples. */
export function resampledChanges(scope: Scope, target: Target): Float64Array {
  const affordable = Math.floor((WORK * scope.share) / longestIn(scope));
  const resamples = Math.min(MOST_RESAMPLES, Math.max(FEWEST_RESAMPLES, affordable));
  resampleTogether(scope, [target], target.gauge.percentiles ? ENOUGH_FOR_PERCENTILES : resamples);
  return knownChanges(scope, target).get(target.label) ?? new Float64Array();
}

/** A Poisson bootstrap that measures the metric again under each resample's weights. */
export function reweightedInterval(scope: Scope, target: Target): Interval | string {
  const { gauge, label } = target;
  if (label !== undefined && !gauge.holders) return "there are too many classes to work one out";
  if (longestIn(scope) > MOST_ROWS) return `this metric has none past ${formatCount(MOST_ROWS)} rows`;
  const delta = measureChange(scope, target).delta!;
  const deltas = resampledChanges(scope, target);
  const defined = deltas.filter((each) => !Number.isNaN(each)).sort();
  if (defined.length < 0.95 * deltas.length) return "it is undefined in too many resamples";
  if (defined.every((each) => Math.abs(each - defined[0]!) <= 1e-12 * Math.abs(each)) && !gauge.percentiles)
    return "giving the rows other weights never moves it";

  // A bootstrap of few units is too narrow, by about as much as the normal interval is narrower than the t interval.
  const countHolding = (rows: Rows): number => {
    const holders = gauge.holders?.(rows, label);
    return countUnits(holders ? takeRows(rows, holders) : rows);
  };
  const units = Math.min(...sidesIn(scope).map(countHolding));
  if (units < FEW_UNITS && gauge.percentiles) return `an interval needs ${FEW_UNITS} rows that hold what it measures`;
  const bessel = Math.sqrt(units / (units - 1));
  if (deltas.length >= ENOUGH_FOR_PERCENTILES) {
    const widening = (bessel * studentQuantile(TAIL, units - 1)) / studentQuantile(TAIL, Infinity);
    const beyond = Math.floor(TAIL * (defined.length + 1)) - 1;
    return [defined[beyond]!, defined.at(-1 - beyond)!].map((end) => delta + widening * (end - delta)) as Interval;
  }
  const deviation = Math.sqrt(defined.reduce((sum, each) => sum + (each - delta) ** 2, 0) / defined.length);
  const margin = bessel * studentQuantile(TAIL, Math.min(units - 1, defined.length)) * deviation;
  return [delta - margin, delta + margin];
}
