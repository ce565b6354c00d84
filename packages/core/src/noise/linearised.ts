import type { Draw, Influences, Interval, Target } from "../measure/gauge.js";
import { stableSum } from "../measure/sum.js";
import type { Rows } from "../rows/rows.js";
import { studentQuantile, TAIL } from "./quantiles.js";
import { countUnits, numberGroups } from "./units.js";

const bessel = (rows: number): number => rows / Math.max(1, rows - 1);

function sumSquares(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index]! * values[index]!;
  return sum;
}

/** Adds each row's squared influence, and its count, to its stratum. */
function addByStratum(
  { weights, counts }: Rows,
  { positions, values, strata }: Influences,
  squares: Float64Array,
  sizes: Float64Array,
): void {
  const codes = strata?.codes;
  for (let index = 0; index < values.length; index++) {
    const row = positions ? positions[index]! : index;
    const weight = weights ? weights[row]! : 1;
    if (weight === 0) continue;
    const square = weight * values[index]! * weight * values[index]!;
    const stratum = codes ? codes[row]! : 0;
    squares[stratum]! += counts ? square / counts[row]! : square;
    sizes[stratum]! += counts ? counts[row]! : 1;
  }
}

/** With Bessel's correction within each stratum. */
function varianceOverRows(rows: Rows, influences: Influences): number {
  if (!rows.weights && !influences.strata) return sumSquares(influences.values) * bessel(influences.values.length);
  const width = influences.strata?.values.length ?? 1;
  const [squares, sizes] = [new Float64Array(width), new Float64Array(width)];
  addByStratum(rows, influences, squares, sizes);
  return squares.reduce((sum, square, stratum) => sum + square * bessel(sizes[stratum]!), 0);
}

/** The cluster-robust variance. A large group's influence is underestimated by its leverage, which is corrected as in CR2. */
function varianceOverGroups(rows: Rows, { positions, values }: Influences): number {
  const { codes, weights } = numberGroups(rows);
  const total = weights.reduce((sum, weight) => sum + weight);
  const influences = new Float64Array(weights.length);
  for (let index = 0; index < values.length; index++) {
    const row = positions ? positions[index]! : index;
    const weight = rows.weights?.[row] ?? 1;
    if (weight > 0) influences[codes[row]!]! += weight * values[index]!;
  }
  return influences.reduce((sum, influence, group) => sum + (influence * influence) / (1 - weights[group]! / total), 0);
}

/** Groups of uneven size say as much as a smaller number of even ones, by Kish's formula. */
function countDegrees(rows: Rows): number {
  if (!rows.groups) return countUnits(rows) - 1;
  const { weights } = numberGroups(rows);
  return Math.max(1, stableSum(weights) ** 2 / stableSum(weights, weights) - 1);
}

/** The delta method's t interval, or why there is none. `null` for a metric that gives no influences. */
export function linearisedInterval(draws: Draw[], { gauge, label }: Target, delta: number): Interval | string | null {
  let [variance, degrees] = [0, Infinity];
  for (const draw of draws) {
    const influences = gauge.influences?.(draw, label);
    if (!influences) return null;
    const rows = (draw.base ?? draw.head)!;
    variance += rows.groups ? varianceOverGroups(rows, influences) : varianceOverRows(rows, influences);
    // DeLong's interval, which has strata, is a normal one.
    if (rows.groups || !influences.strata) degrees = Math.min(degrees, countDegrees(rows));
  }
  const margin = studentQuantile(TAIL, degrees) * Math.sqrt(variance);
  return Number.isFinite(margin) ? [delta - margin, delta + margin] : "its spread over the rows is not finite";
}
