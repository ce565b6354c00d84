import type { Split } from "../rows/predictions.js";
import type { ClassSettings, Label } from "../rows/sample.js";

/** How much worse a metric may get: an amount such as `0.01`, or a share of the base's magnitude such as `"2%"`. */
export type Tolerance = number | `${number}%`;

export interface GateRule {
  metric: string;
  /** A label, or `"*"` for each class. */
  class?: Label;
  /** A column, for each of its values, or `column=value` for one. */
  slice?: string;
  tolerance?: Tolerance;
  min?: number;
  max?: number;
  /** Slices and classes with fewer rows than this are skipped. */
  "min-rows"?: number;
  /** Default `fail`. */
  level?: "fail" | "warn" | "off";
}

/** How one column of numbers becomes a metric. */
export interface MeasureRule {
  /** `mean` (the default), `min`, `max`, or a percentile such as `p95`. */
  aggregate?: string;
  /** Default `higher`. Under `same`, a change in either direction counts as worse. */
  better?: "higher" | "lower" | "same";
  /** Its column's name, where that is not its id. */
  column?: string;
}

/** What the setting `quote: false` leaves public, beside the names of columns, the truth's classes and the slices. */
export interface Withholding {
  /** The settings, and the other words of predgate's own. */
  vocabulary: string[];
  /** Whether `id-column` names the ids. */
  namesIds: boolean;
}

/** What is measured, and what fails. */
export interface Rules extends ClassSettings {
  split?: Split;
  /** Default 0. */
  tolerance?: Tolerance;
  /** Default `none`. */
  noise?: "none" | "rows" | "runs";
  /** They add to the default gates. One with the same metric and scope replaces that default. */
  gates?: GateRule[];
  /** The setting `input-column`. Each has its hashes in `Predictions.inputs`. */
  inputColumns?: string[];
  taskOptions?: Record<string, unknown>;
  /** By id. Each has its column in `Predictions.measures`. */
  measures?: Record<string, MeasureRule>;
  /** The share of the base's rows, from 0 to 1, that the PR may drop. Default 0. */
  maxDropped?: number;
  /** Set where the files are private, so that no cell of theirs may be quoted. */
  withhold?: Withholding;
  /** The share whose truth it may change. Default 0. */
  maxRelabelled?: number;
  /** Compare only the rows whose truth is the same. An old reference knows nothing of later labels. */
  sameTruthOnly?: boolean;
  /** What a part that is clearly worse than the rest does. Default `fail`. */
  damage?: "fail" | "warn" | "off";
  /** Whether an accepted failure stands for later PRs. `damage` then judges beside it, or it would be off for them all. */
  failuresLast?: boolean;
  /** Whether a tolerance that allows any drop, such as 2 on F1, counts as that many points and is no error. */
  mendsTolerance?: boolean;
}

/** The amount that a tolerance allows. */
export function allowance(tolerance: Tolerance, base: number): number {
  return typeof tolerance === "number" ? tolerance : (Number.parseFloat(tolerance) / 100) * Math.abs(base);
}

/** The column and the value, if any, that a gate's `slice` names. */
export function parseSlice(slice: string): { column: string; value?: string } {
  const at = slice.indexOf("=");
  return at < 0 ? { column: slice } : { column: slice.slice(0, at).trim(), value: slice.slice(at + 1).trim() };
}

/**
 * Whether `value` is worse than `limit` by more than rounding. That is 1e-12 for a task's score, and for a loss or a
 * measure the same share of its size, since those can be on any scale.
 */
export function isWorse(value: number, limit: number, better: "higher" | "lower", isOfTask = false): boolean {
  const least = better === "higher" && (isOfTask || limit === 0) ? 1 : 0;
  return (better === "higher" ? limit - value : value - limit) > 1e-12 * Math.max(Math.abs(limit), least);
}
