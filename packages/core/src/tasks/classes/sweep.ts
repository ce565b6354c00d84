import { take } from "../../rows/column.js";
import type { ClassSample } from "../../rows/sample.js";
import { classCounts } from "./counts.js";
import { descendingOrder } from "./order.js";
import { scoresOfClass } from "./score-columns.js";

/** One class's rows from the highest score to the lowest. Pass it to `pointAt` and `bestPoint`. */
export interface Sweep {
  /** The total weight of the class's rows. */
  positives: number;
  /** The total weight of all other rows. */
  negatives: number;
  /** By row. */
  probabilities: Float64Array;
  /** Whether scores that differ can round to one probability, as large logits do. No threshold parts those. */
  saturates: boolean;
  /** The row at each rank. The other columns are by rank. */
  order: Int32Array;
  /** 1 where the row belongs to the class. */
  hits: Uint8Array;
  /** 1 at the last rank of each block of tied scores. */
  ends: Uint8Array;
  weights: Float64Array | null;
}

/** A byte for each row fits the processor's cache, so it is far quicker to put in order than the labels are. */
function markHits(truth: Int32Array, label: number): Uint8Array {
  const hits = new Uint8Array(truth.length);
  for (let row = 0; row < truth.length; row++) hits[row] = +(truth[row] === label);
  return hits;
}

const known = new WeakMap<ClassSample, Map<number, Sweep>>();

/** Sorts the scores of `label`, the positive class by default, once for a sample. `null` when it has none. */
export function thresholdSweep(sample: ClassSample, label: number | null = sample.positive): Sweep | null {
  if (label === null) return null;
  const sweeps = known.get(sample) ?? new Map<number, Sweep>();
  known.set(sample, sweeps);
  if (sweeps.has(label)) return sweeps.get(label)!;
  const column = scoresOfClass(sample, label);
  if (!column) return null;
  const { order, ends } = descendingOrder(column.raw);
  const hits = take(markHits(sample.truth, label), order);
  const weights = sample.weights && take(sample.weights, order);
  const { support } = classCounts(sample);
  const positives = support[label]!;
  const negatives = support.reduce((sum, weight, other) => (other === label ? sum : sum + weight), 0);
  const sweep = {
    positives,
    negatives,
    probabilities: column.probabilities,
    saturates: column.raw !== column.probabilities,
    order,
    hits,
    ends,
    weights,
  };
  sweeps.set(label, sweep);
  return sweep;
}
