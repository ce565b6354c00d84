import { type Finding, formatNumber, weightedMean } from "@predgate/core";
import type { Rules } from "../cut-offs.js";
import { fitFindings } from "../fit/findings.js";
import { exceeds, judgeFit, missesTarget } from "../fit/verdict.js";
import { bestSetting, NO_TRAINING_ERRORS } from "./best-setting.js";
import { drawChart } from "./chart.js";
import { type Curve, settingName } from "./curve.js";
import {
  isComplete,
  isMeasured,
  lowest,
  meanOrNull,
  type Point,
  untrainedError,
  type ValidatedPoint,
} from "./points.js";

/** Loggers record the two errors at different steps. Each validation gets the mean training error since the last. */
export function alignRecords(points: Point[]): ValidatedPoint[] {
  const aligned: ValidatedPoint[] = [];
  let since: number[] = [];
  for (const point of points) {
    if (Number.isFinite(point.train)) since.push(point.train!);
    // Batches within an epoch are not folds: their spread is mostly progress.
    const record = { ...point, train: meanOrNull(since), trainNoise: 0 };
    if (!isMeasured(record)) continue;
    aligned.push(record);
    since = [];
  }
  return aligned;
}

/** Means over each run of `width` values. */
function smoothed(values: number[], width: number): number[] {
  const means = [weightedMean(values.slice(0, width))];
  for (let end = width; end < values.length; end++) {
    means.push(means.at(-1)! + (values[end]! - values[end - width]!) / width);
  }
  return means;
}

/**
 * The standard deviation of a record around the trend, from how far records stick out beyond both neighbours: 0.564
 * standard deviations on average for pure noise. A smooth curve has no peak, and its one dip is not noise.
 */
function estimateJitter(values: number[]): number {
  const bends = values.slice(1, -1).map((value, index) => {
    const neighbours = [values[index]!, values[index + 2]!];
    return Math.max(0, value - Math.max(...neighbours)) + Math.min(0, value - Math.min(...neighbours));
  });
  return bends.some((bend) => bend > 0) ? weightedMean(bends.map(Math.abs)) / 0.564 : 0;
}

/** How one error ends, judged on means over a tenth of the log. */
interface Ending {
  /** How many records each mean spans. */
  width: number;
  /** The last mean, its standard error, and the least that it could be without the noise. */
  last: number;
  noise: number;
  atLeast: number;
  /** The lowest mean anywhere in the log. */
  least: number;
  falling: boolean;
}

function measureEnding(points: Point[], side: "train" | "validation", { flatMargin, standardErrors }: Rules): Ending {
  const values = points.flatMap((point) => point[side] ?? []);
  const width = Math.ceil(values.length / 10);
  const means = smoothed(values, width);
  const last = weightedMean(values.slice(-width));
  const noise = estimateJitter(values.slice(values.length >> 2)) / Math.sqrt(width);
  return {
    width,
    last,
    noise,
    // A rise is measured from the lowest of many noisy values, which lies below the trend, so the noise counts twice.
    atLeast: last - 2 * standardErrors * noise,
    least: means.reduce((a, b) => Math.min(a, b)),
    falling: exceeds(means.at(-1 - width) ?? last, last, flatMargin),
  };
}

function describeEnding(validation: Ending, { rises, unstable }: Record<string, boolean>, measure: string): string {
  const rise = `It then rises to ${formatNumber(validation.last)}`;
  if (rises && unstable) return `${rise}, and training ${measure} rises too: try a lower learning rate.`;
  if (rises) return `${rise}.`;
  if (validation.falling) return "It is still falling at the end, so try training for longer.";
  return "It levels off, with no clear rise.";
}

/** A log is judged at its end. Some gap is normal there, so variance needs a rise, or a level line with a wide gap. */
export function logFindings(curve: Curve, points: ValidatedPoint[], rules: Rules): Finding[] {
  const measure = curve.measure ?? "error";
  const best = lowest(points);
  const validation = measureEnding(points, "validation", rules);
  const recordsAfter = points.length - 1 - points.indexOf(best);
  const rises = exceeds(
    validation.atLeast,
    validation.least,
    recordsAfter > 1 ? rules.riseMargin : rules.varianceMargin,
  );
  const train = points.some(isComplete) ? measureEnding(points, "train", rules) : null;
  // When the training error has risen as well, the optimiser is unstable, which is not overfitting.
  const unstable = train !== null && exceeds(train.atLeast, best.train ?? Infinity, rules.riseMargin);
  const overfits = rises && train !== null && !unstable && validation.last > train.last;
  const shade = ({ x }: Point) => (overfits && x > best.x ? "overfits" : undefined);
  const found = {
    ...bestSetting(curve, best, describeEnding(validation, { rises, unstable }, measure)),
    chart: drawChart(curve, "epoch", points, { ...rules, best, shade }),
  };
  if (!train) return [found, NO_TRAINING_ERRORS];
  if (rises && unstable) return [found];

  const errors = { train: train.last, validation: validation.last };
  const noise = { trainNoise: train.noise, validationNoise: validation.noise };
  const { bias, variance } = judgeFit({ ...errors, ...noise, untrained: untrainedError(points) }, rules);
  const wide = exceeds(errors.validation, errors.train, rules.plateauMargin) || missesTarget(errors.validation, rules);
  const stalled = variance && (wide && !validation.falling ? true : null);
  const findings = fitFindings(errors, { bias, variance: overfits || stalled }, rules, {
    measure,
    where: validation.width > 1 ? `over the last ${validation.width} records` : "at the end",
    doubt: `There is a gap, but validation ${measure} has not clearly risen, so any overfitting is mild so far.`,
    forBias: train.falling ? ["Train for longer"] : [],
    forVariance: overfits ? [`Stop early, at ${settingName(curve, best.x)}`] : [],
  });
  return [found, ...findings];
}
