import { InputError, type Metric, quote, stableSum, type ValueSample, weightedMean } from "@predgate/core";

/** Truth minus prediction. The callers overwrite it with their loss. */
function residuals({ truth, predicted, length }: ValueSample): Float64Array {
  const errors = new Float64Array(length);
  for (let row = 0; row < length; row++) errors[row] = truth[row]! - predicted[row]!;
  return errors;
}

function squaredErrors(sample: ValueSample): Float64Array {
  const errors = residuals(sample);
  for (let row = 0; row < errors.length; row++) errors[row]! *= errors[row]!;
  return errors;
}

function absoluteErrors(sample: ValueSample): Float64Array {
  const errors = residuals(sample);
  for (let row = 0; row < errors.length; row++) errors[row] = Math.abs(errors[row]!);
  return errors;
}

function huberLosses(sample: ValueSample, delta: number): Float64Array {
  const errors = absoluteErrors(sample);
  for (let row = 0; row < errors.length; row++) {
    const size = errors[row]!;
    errors[row] = size <= delta ? (size * size) / 2 : delta * (size - delta / 2);
  }
  return errors;
}

function relativeErrors(sample: ValueSample): Float64Array | { undefined: string } {
  const { truth, weights } = sample;
  const errors = absoluteErrors(sample);
  for (let row = 0; row < errors.length; row++) {
    if (truth[row] !== 0) errors[row]! /= Math.abs(truth[row]!);
    else if (weights?.[row] !== 0) return { undefined: "a true value is 0, and no error is a percentage of that" };
  }
  return errors;
}

/** Compares the values themselves: the mean of 0.1, 0.1 and 0.1 is not 0.1, so their variance need not come out as 0. */
function isConstant({ truth, weights }: ValueSample): boolean {
  const first = truth[weights ? weights.findIndex((weight) => weight > 0) : 0];
  return truth.every((value, row) => value === first || weights?.[row] === 0);
}

function squaredDeviations(sample: ValueSample): Float64Array {
  const mean = weightedMean(sample.truth, sample.weights);
  return squaredErrors({ ...sample, predicted: new Float64Array(sample.length).fill(mean) });
}

function r2Of(sample: ValueSample): number | { undefined: string } {
  if (isConstant(sample)) return { undefined: "the truth is constant, so there is no variance to explain" };
  return 1 - stableSum(squaredErrors(sample), sample.weights) / stableSum(squaredDeviations(sample), sample.weights);
}

/** With R² = 1 − E/D, ∂R²/∂wᵢ = (dᵢ·E/D − eᵢ) / D. The mean's own movement adds nothing, since it minimises D. */
function r2Influence(sample: ValueSample): Float64Array {
  const errors = squaredErrors(sample);
  const deviations = squaredDeviations(sample);
  const total = stableSum(deviations, sample.weights);
  const unexplained = stableSum(errors, sample.weights) / total;
  for (let row = 0; row < errors.length; row++) errors[row] = (deviations[row]! * unexplained - errors[row]!) / total;
  return errors;
}

export const NO_TRUE_AMOUNT = { undefined: "every true value is 0, and no error is a percentage of that" };

function trueAmount({ truth, weights }: ValueSample): number {
  let amount = 0;
  for (let row = 0; row < truth.length; row++) amount += (weights ? weights[row]! : 1) * Math.abs(truth[row]!);
  return amount;
}

function wapeOf(sample: ValueSample): number | { undefined: string } {
  const amount = trueAmount(sample);
  return amount > 0 ? stableSum(absoluteErrors(sample), sample.weights) / amount : NO_TRUE_AMOUNT;
}

/** With WAPE = E/T, ∂WAPE/∂wᵢ = (|eᵢ| − |yᵢ|·E/T) / T. */
function wapeInfluence(sample: ValueSample): Float64Array {
  const errors = absoluteErrors(sample);
  const amount = trueAmount(sample);
  const wape = stableSum(errors, sample.weights) / amount;
  for (let row = 0; row < errors.length; row++)
    errors[row] = (errors[row]! - Math.abs(sample.truth[row]!) * wape) / amount;
  return errors;
}

const ofValues = {
  input: "values",
  better: "lower",
  unsuitable:
    "It measures how far a predicted value is from the true one, and class labels have no distance between them. " +
    "Gate on `log_loss`, or on `brier`, which is the squared error of the probabilities.",
} as const;

export const MSE: Metric = { ...ofValues, id: "mse", title: "MSE", perRow: squaredErrors };
export const HALF_MSE: Metric = { ...MSE, id: "half_mse", title: "Half MSE", fromMean: (mean) => mean / 2 };
export const RMSE: Metric = { ...MSE, id: "rmse", title: "RMSE", gated: true, shown: true, fromMean: Math.sqrt };
export const MAE: Metric = { ...ofValues, id: "mae", title: "MAE", shown: true, perRow: absoluteErrors };
export const MAPE: Metric = { ...ofValues, id: "mape", title: "MAPE", perRow: relativeErrors };
export const WAPE: Metric = { ...ofValues, id: "wape", title: "WAPE", compute: wapeOf, influence: wapeInfluence };
export const R2: Metric = {
  ...ofValues,
  id: "r2",
  title: "R²",
  better: "higher",
  shown: true,
  compute: r2Of,
  influence: r2Influence,
};

/** `option` is what the caller knows δ as, for the error. */
export function huberMetric(option: string, delta: unknown = 1): Metric {
  if (typeof delta !== "number" || !Number.isFinite(delta) || delta <= 0) {
    const given = typeof delta === "number" ? delta : JSON.stringify(delta);
    throw new InputError(`${quote(option)} is ${quote(given)}. It must be a number above 0.`);
  }
  return { ...ofValues, id: "huber", title: "Huber loss", perRow: (sample: ValueSample) => huberLosses(sample, delta) };
}
