import { weightedMean } from "@predgate/core";
import type { Curve, Setting } from "./curve.js";

/** The mean errors at one x, with their standard errors over the folds (0 for a single fold). */
export interface Point {
  x: Setting;
  /** `null` where it was not measured. */
  train: number | null;
  validation: number | null;
  trainNoise: number;
  validationNoise: number;
  /** The lowest validation error among three folds or more. */
  bestFold?: number;
}

/** A point with a finite validation error. */
export interface ValidatedPoint extends Point {
  validation: number;
}

/** A point with both errors finite. */
export interface Complete extends ValidatedPoint {
  train: number;
}

export const isMeasured = (point: Point): point is ValidatedPoint =>
  Number.isFinite(point.validation) && Number.isFinite(point.train ?? 0);

export const isComplete = (point: Point): point is Complete => isMeasured(point) && point.train !== null;

export const meanOrNull = (values: number[]): number | null => (values.length > 0 ? weightedMean(values) : null);

function standardError(folds: number[]): number {
  if (folds.length < 2) return 0;
  const mean = weightedMean(folds);
  return Math.sqrt(weightedMean(folds.map((fold) => (fold - mean) ** 2)) / (folds.length - 1));
}

/** Layer sizes such as `(64, 32)` go by their sum. Other text, such as `None`, comes last in its own order. */
function magnitude(x: Setting): number {
  if (typeof x === "number") return Math.min(x, Number.MAX_VALUE);
  if (!/^[([][\d\s,]+[)\]]$/.test(x)) return Number.MAX_VALUE;
  return (x.match(/\d+/g) ?? []).reduce((sum, units) => sum + Number(units), 0);
}

/** One point for each distinct x, in rising order. */
export function averageFolds(curve: Curve): Point[] {
  const folds = new Map<Setting, { train: number[]; validation: number[] }>();
  for (const [row, x] of curve.x.entries()) {
    const here = folds.get(x) ?? { train: [], validation: [] };
    folds.set(x, here);
    for (const side of ["train", "validation"] as const) {
      const error = curve[side][row]!;
      if (error !== null) here[side].push(error);
    }
  }
  const points = [...folds].map(([x, { train, validation }]) => ({
    x,
    train: meanOrNull(train),
    validation: meanOrNull(validation),
    trainNoise: standardError(train),
    validationNoise: standardError(validation),
    bestFold: validation.length > 2 ? validation.reduce((a, b) => Math.min(a, b)) : undefined,
  }));
  return points.sort((a, b) => magnitude(a.x) - magnitude(b.x));
}

/** The first point with the lowest validation error. Means of the same folds in another order are a tie. */
export function lowest<P extends ValidatedPoint>(points: P[]): P {
  return points.reduce((best, point) =>
    best.validation - point.validation > 1e-12 * Math.abs(best.validation) ? point : best,
  );
}

/** The largest training error stands in for the error before any learning. */
export function untrainedError(points: Point[]): number {
  return points.reduce((most, { train }) => Math.max(most, Math.abs(train ?? 0)), 0);
}
