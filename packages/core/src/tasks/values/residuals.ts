import { largest } from "../../rows/largest.js";
import { rowName } from "../../rows/rows.js";
import type { ValueSample } from "../../rows/sample.js";

const MOST_POINTS = 1000;
/** So many of the points are the largest errors, which an even spread would miss. */
const EXTREMES = 200;

const OUTLIERS = 5;

export function findOutliers(sample: ValueSample): { id: string; predicted: number; residual: number }[] {
  const { truth, predicted, length } = sample;
  const rows = largest(length, OUTLIERS, (row) => Math.abs(truth[row]! - predicted[row]!) || Number.NaN);
  return rows.map((row) => ({
    id: rowName(sample, row),
    predicted: predicted[row]!,
    residual: truth[row]! - predicted[row]!,
  }));
}

export function thinResiduals({ truth, predicted, length }: ValueSample): [predicted: number, residual: number][] {
  const residual = (row: number): number => truth[row]! - predicted[row]!;
  const spread = length > MOST_POINTS ? MOST_POINTS - EXTREMES : length;
  const rows = new Set(Array.from({ length: spread }, (_, point) => Math.floor((point * length) / spread)));
  const others = largest(length, MOST_POINTS - spread, (row) => (rows.has(row) ? Number.NaN : Math.abs(residual(row))));
  return [...rows, ...others].sort((a, b) => a - b).map((row) => [predicted[row]!, residual(row)]);
}
