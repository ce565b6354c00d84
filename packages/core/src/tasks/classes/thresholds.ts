import type { OperatingPoint } from "../../result.js";
import { recallShare } from "./f-scores.js";
import { walkSteps } from "./steps.js";
import type { Sweep } from "./sweep.js";

/** The best Fβ, the best precision with at least this recall, or the best recall with at least this precision. */
export type ThresholdGoal = { beta: number } | { recall: number } | { precision: number };

/** Whether a score is at least the threshold. A score in single precision holds 0.7 as 0.69999999, which meets 0.7. */
export const meetsThreshold = (score: number, threshold: number): boolean =>
  score >= threshold || score === Math.fround(threshold);

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

function makePoint({ positives, negatives }: Sweep, threshold: number, tp: number, fp: number): OperatingPoint {
  return {
    threshold,
    precision: ratio(tp, tp + fp),
    recall: ratio(tp, positives),
    f1: ratio(2 * tp, tp + fp + positives),
    falsePositiveRate: ratio(fp, negatives),
  };
}

const scoreAt = ({ probabilities, order }: Sweep, rank: number): number => probabilities[order[rank]!] ?? -Infinity;

function countHits(hits: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let rank = start; rank < end; rank++) count += hits[rank]!;
  return count;
}

function sumWeights(hits: Uint8Array, weights: Float64Array, start: number, end: number, hit: number): number {
  let sum = 0;
  for (let rank = start; rank < end; rank++) sum += +(hits[rank] === hit) * weights[rank]!;
  return sum;
}

/** `pointAt` for thresholds in falling order, in one pass. */
export function pointsAt(sweep: Sweep, thresholds: readonly number[]): OperatingPoint[] {
  const { hits, weights } = sweep;
  let rank = 0;
  let tp = 0;
  let fp = 0;
  const points: OperatingPoint[] = [];
  for (const threshold of thresholds) {
    let end = rank;
    for (let beyond = hits.length; end < beyond; ) {
      const middle = (end + beyond) >>> 1;
      if (meetsThreshold(scoreAt(sweep, middle), threshold)) end = middle + 1;
      else beyond = middle;
    }
    const found = weights ? sumWeights(hits, weights, rank, end, 1) : countHits(hits, rank, end);
    tp += found;
    fp += weights ? sumWeights(hits, weights, rank, end, 0) : end - rank - found;
    rank = end;
    points.push(makePoint(sweep, threshold, tp, fp));
  }
  return points;
}

/** Precision, recall, F1 and false positive rate when rows with score ≥ `threshold` are predicted positive. */
export function pointAt(sweep: Sweep, threshold: number): OperatingPoint {
  return pointsAt(sweep, [threshold])[0]!;
}

/**
 * A point for each distinct score, from the highest down. With `spacing`, only those at which recall or the false
 * positive rate has moved that far, and the last.
 */
export function curvePoints(sweep: Sweep, spacing = 0): OperatingPoint[] {
  const points: OperatingPoint[] = [];
  const { hits, positives, negatives } = sweep;
  const next = { tp: 0, fp: 0 };
  walkSteps(sweep, ({ length, tp, fp, rows }) => {
    for (let step = 1; step <= length; step++) {
      const moved = (tp[step]! >= next.tp && positives > 0) || (fp[step]! >= next.fp && negatives > 0);
      if (!(moved || rows[step] === hits.length) || tp[step]! + fp[step]! === 0) continue;
      points.push(makePoint(sweep, scoreAt(sweep, rows[step]! - 1), tp[step]!, fp[step]!));
      next.tp = tp[step]! + spacing * positives;
      next.fp = fp[step]! + spacing * negatives;
    }
  });
  return points;
}

/** The highest threshold that does best by `goal`, or `null` when none meets it: `bestPoint(sweep, { recall: 0.9 })`. */
export function bestPoint(sweep: Sweep, goal: ThresholdGoal): OperatingPoint | null {
  const { positives, saturates } = sweep;
  if (positives === 0) return null;
  const share = "beta" in goal ? recallShare(goal.beta) : "recall" in goal ? 0 : 1;
  const leastRecall = "recall" in goal ? goal.recall - 1e-12 : 0;
  const leastPrecision = "precision" in goal ? goal.precision - 1e-12 : 0;
  const best = { merit: -1, rank: -1, tp: 0, fp: 0 };
  walkSteps(sweep, (steps) => {
    for (let step = 1; step <= steps.length; step++) {
      const tp = steps.tp[step]!;
      const fp = steps.fp[step]!;
      if (tp + fp === 0 || tp < leastRecall * positives || tp < leastPrecision * (tp + fp)) continue;
      const merit = tp / (share * positives + (1 - share) * (tp + fp));
      // At equal precision, more recall costs nothing.
      const better = merit > best.merit || (share === 0 && merit === best.merit && tp > best.tp);
      const rank = steps.rows[step]! - 1;
      if (!better || (saturates && scoreAt(sweep, rank) === scoreAt(sweep, rank + 1))) continue;
      best.merit = merit;
      best.rank = rank;
      best.tp = tp;
      best.fp = fp;
    }
  });
  return best.rank < 0 ? null : makePoint(sweep, scoreAt(sweep, best.rank), best.tp, best.fp);
}
