/** Σ xᵢ, or Σ wᵢ·xᵢ, with Neumaier's compensation: `stableSum([1e16, 1, -1e16])` is 1. */
export function stableSum(values: ArrayLike<number>, weights: ArrayLike<number> | null = null): number {
  let sum = 0;
  let lost = 0;
  for (let i = 0; i < values.length; i++) {
    // A row that weighs nothing adds nothing, even when its value is infinite.
    const term = weights === null ? values[i]! : weights[i] === 0 ? 0 : weights[i]! * values[i]!;
    const next = sum + term;
    lost += Math.abs(sum) >= Math.abs(term) ? sum - next + term : term - next + sum;
    sum = next;
  }
  return Number.isFinite(sum) ? sum + lost : sum;
}

/** Σ wᵢ·xᵢ / Σ wᵢ, or the plain mean. NaN when nothing has weight. */
export function weightedMean(values: ArrayLike<number>, weights: ArrayLike<number> | null = null): number {
  return stableSum(values, weights) / (weights === null ? values.length : stableSum(weights));
}

/** Σ xᵢ with no compensation, for the totals of classes, which are few and are summed often. */
export function total(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return sum;
}
