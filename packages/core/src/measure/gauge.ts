import type { MetricInfo } from "../metric.js";
import type { Measured } from "../plugin.js";
import type { Memo } from "../rows/memo.js";
import type { Categories } from "../rows/predictions.js";
import type { Rows } from "../rows/rows.js";
import { stableSum } from "./sum.js";

/** Rows that are resampled together: both sides where they are paired, and otherwise one side at a time. */
export interface Draw {
  base: Rows | null;
  head: Rows | null;
  memo: Memo;
}

/** Both sides of paired rows. */
export interface Pair extends Draw {
  base: Rows;
  head: Rows;
}

/** Each row's influence: the derivative of the change (the PR's value minus the base's) in that row's weight. */
export interface Influences {
  /** The rows that `values` are for. `null` means all, and any other row has none. */
  positions: ArrayLike<number> | null;
  values: Float64Array;
  /** Rows are taken to be drawn within these classes, as DeLong's interval does. */
  strata?: Categories;
}

/** What each paired row does to the change. */
export interface Effects {
  /** The rows that may have changed. `null` means all. */
  positions: ArrayLike<number> | null;
  /** Whether the row differs between the sides in a way that the metric can see. */
  changed(position: number): boolean;
  /** How much of the change is due to a row, for each unit of its weight. */
  effect(position: number): number;
  /** Whether each effect takes a whole measurement. */
  isSlow?: boolean;
}

/** A metric, overall or for one class. */
export interface Target {
  gauge: Gauge;
  label?: number;
}

export type Interval = [low: number, high: number];

/** A metric as the host uses it, whichever task or plugin it comes from. */
export interface Gauge extends MetricInfo {
  /** Whether a move in either direction is worse. `better` is then the direction against which it moved. */
  eitherWay?: boolean;
  /** Whether neither direction is better in itself, so that it never warns. */
  neutral?: boolean;
  /** The metric that it measures on a part of the truth. */
  partOf?: string;
  /** Whether its interval is always the percentiles of many reweightings. */
  percentiles?: boolean;
  /** Whether it has a value for each class, and whether the table of classes shows that. */
  perClass?: "listed" | "unlisted";
  /** Whether it is made from counts of classes, and so is undefined where there is nothing to find. */
  countsClasses?: boolean;
  /** Whether it is a function of sums over the rows, so that `effects` shares out its whole change. */
  addsUp?: boolean;
  /** Whether the file has the columns that it needs. */
  applies(rows: Rows): boolean;
  value(rows: Rows, label?: number): Measured;
  /** For a measure, which has a loss of its own at each position. */
  rowLoss?(rows: Rows): (position: number) => number;
  effects(pair: Pair, label?: number): Effects;
  /** The largest effect that one of the base's own rows shows. Absent where no row can be an outlier. */
  largestEffect?(pair: Draw & { base: Rows }): number;
  /** Gives a t interval in one pass. `null` where that would take too long. */
  influences?(draw: Draw, label?: number): Influences | null;
  /** The value under other weights, which gives an interval where there are no influences. */
  reweigh?(rows: Rows, label?: number): (weights: Float64Array) => Measured;
  /** For a metric of the rows themselves: the positions whose truth the value rests on. `null` means all. */
  holders?(rows: Rows, label?: number): Int32Array | null;
}

export const NO_ROWS = { undefined: "no row has any weight" };

export const totalWeight = ({ weights, length }: Pick<Rows, "weights" | "length">): number =>
  weights ? stableSum(weights) : length;

/** The number, or `null` for anything undefined or not finite. */
export function numberOf(measured: Measured): number | null {
  return typeof measured === "number" && Number.isFinite(measured) ? measured : null;
}

/** Why `numberOf` gives `null`. */
export function whyUndefined(measured: Measured): string {
  if (typeof measured === "number") return `it came out as ${measured}`;
  return measured?.undefined ?? "it has no value on these rows";
}

/** Each side that a draw holds, with its sign in the change. */
export function signedSides({ base, head }: Draw): [rows: Rows, sign: number][] {
  const sides: [Rows | null, number][] = [
    [base, -1],
    [head, 1],
  ];
  return sides.filter((side): side is [Rows, number] => side[0] !== null);
}

/** The largest of `size` over the rows, each times the weight of one of the rows that it stands for. */
export function largestWeighted({ length, weights, counts }: Rows, size: (position: number) => number): number {
  let largest = 0;
  for (let row = 0; row < length; row++) {
    const weight = weights ? weights[row]! / (counts?.[row] ?? 1) : 1;
    if (weight > 0) largest = Math.max(largest, weight * size(row));
  }
  return largest;
}

/** One side's influence on a row is `slope · (values[row] − centre)`. */
interface SideInfluence {
  values: ArrayLike<number>;
  centre: number;
  slope: number;
}

/** The influences of one side or two, in a single pass. */
export function combineSides([first, second = { ...first!, slope: 0 }]: SideInfluence[]): Float64Array {
  const { values, centre, slope } = first!;
  const { values: others, centre: otherCentre, slope: otherSlope } = second;
  const influences = new Float64Array(values.length);
  for (let row = 0; row < influences.length; row++) {
    influences[row] = slope * (values[row]! - centre) + otherSlope * (others[row]! - otherCentre);
  }
  return influences;
}
