// How much of a drop noise can explain. A PR must not be able to buy that excuse by making a row worse.
import type { Amounts } from "./units.js";

/** Harm beyond this many times the largest effect among the base's own rows is never noise. */
export const OUTLIER = 5;
/** Where a cap holds every unit, it equals their mean, and rounding must not make it look too high. */
const ROUNDING = 1e-6;

/** The sum of the amounts, each held to `cap`, and its standard error over all the units. */
export function moments({ amounts, counts }: Amounts, cap: number, units: number): { sum: number; error: number } {
  let sum = 0;
  let squares = 0;
  for (let unit = 0; unit < amounts.length; unit++) {
    const harm = Math.min(amounts[unit]!, cap);
    sum += counts[unit]! * harm;
    squares += counts[unit]! * harm * harm;
  }
  return { sum, error: Math.sqrt((Math.max(0, squares - (sum * sum) / units) * units) / Math.max(1, units - 1)) };
}

/**
 * The margin of a t test on the units' harms. One very bad unit widens a plain margin faster than it adds to the drop.
 * So the worst units are also tried at a smaller harm, which is a better model, and the smallest excuse counts.
 * Capping them at c forgives their harm above c, and is best where c lies 1/t standard errors above the mean harm.
 */
export function excusableHarm(harms: Amounts, units: number, t: number, outlier: number): number {
  const isTooHigh = (cap: number): boolean => {
    const { sum, error } = moments(harms, cap, units);
    return cap - sum / units > (error * (units - 1)) / units / t + ROUNDING * cap;
  };
  let [low, cap] = [
    0,
    Math.min(
      outlier,
      harms.amounts.reduce((most, harm) => Math.max(most, harm), 0),
    ),
  ];
  for (let step = isTooHigh(cap) ? 0 : Infinity; step < 50; step++) {
    const middle = (low + cap) / 2;
    if (isTooHigh(middle)) cap = middle;
    else low = middle;
  }
  const capped = moments(harms, cap, units);
  return moments(harms, outlier, units).sum - capped.sum + t * capped.error;
}

/** The harm that counts even where too few units changed to prove anything: the outliers', less all that got better. */
export function certainHarm({ amounts, counts }: Amounts, outlier: number): number {
  return amounts.reduce(
    (sum, harm, unit) => sum + counts[unit]! * (Math.max(0, harm - outlier) + Math.min(0, harm)),
    0,
  );
}

/** An exact paired test: the share of all ways to swap units between the sides that do at least as much harm. */
export function chanceOfHarm({ amounts, counts }: Amounts): number {
  const harms = amounts.flatMap((harm, unit) => new Array<number>(counts[unit]!).fill(harm));
  const rounding = 1e-5 * Math.min(...harms.map(Math.abs));
  let swapped = [0];
  for (const harm of harms) swapped = [...swapped, ...swapped.map((sum) => sum + harm)];
  return swapped.filter((sum) => sum <= rounding).length / swapped.length;
}
