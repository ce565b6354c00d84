// Whether predictions are the same as others, by their parsed rows.
import type { EvaluationOptions } from "./describe.js";
import { digestComparison } from "./digest.js";
import { isUnchanged } from "./pairing/pair.js";
import { prepare } from "./prepare.js";
import type { AnySide } from "./rows/side.js";

/** What a comparison's `unchanged` would be at best, at a fraction of its cost. */
export function holdSameRows(base: AnySide, head: AnySide, options: EvaluationOptions): boolean {
  return isUnchanged(prepare(base, head, { ...options, noise: "none" }).pairing!);
}

/** Stands for one side's test set and outputs in an `accept` entry. */
export function digestSide(side: AnySide, options: EvaluationOptions): string {
  return digestComparison(prepare(side, side, { ...options, noise: "none" }));
}
