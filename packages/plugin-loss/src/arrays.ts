import {
  type Label,
  type Metric,
  measure,
  numberOf,
  type ScoreOptions,
  type Scores,
  scoredSample,
  valueSample,
  type WeightOptions,
} from "@predgate/core";
import { BRIER, LOG_LOSS } from "./probability-losses.js";
import { HALF_MSE, huberMetric, MAE, MAPE, MSE, R2, RMSE, WAPE } from "./regression-errors.js";

export type ProbabilityOptions = Pick<ScoreOptions, "positive" | "labels" | "logits" | "weights">;

/** `scores` holds the positive class's probability for each row, or for each row one probability for each class. */
export type ProbabilityLoss = (truth: ArrayLike<Label>, scores: Scores, options?: ProbabilityOptions) => number | null;

export type RegressionMetric<Options = WeightOptions> = (
  truth: ArrayLike<number>,
  predicted: ArrayLike<number>,
  options?: Options,
) => number | null;

function onScores(metric: Metric): ProbabilityLoss {
  return (truth, scores, options) => numberOf(measure(metric, scoredSample(truth, scores, options)));
}

function onValues(metric: Metric): RegressionMetric {
  return (truth, predicted, options) => numberOf(measure(metric, valueSample(truth, predicted, options)));
}

/** The mean of −ln p over the true classes' probabilities, clipped at 2⁻⁵²: `logLoss([1, 0], [0.9, 0.1])` is 0.105. */
export const logLoss: ProbabilityLoss = onScores(LOG_LOSS);

/** The mean of (p − y)²: for the positive class when there are two, and summed over the classes otherwise. */
export const brier: ProbabilityLoss = onScores(BRIER);

/** (1/m) Σ (h − y)². */
export const mse: RegressionMetric = onValues(MSE);

/** (1/2m) Σ (h − y)²: the cost J of a training, validation or test set, with no penalty. */
export const halfMse: RegressionMetric = onValues(HALF_MSE);

/** The square root of `mse`, in the units of the truth. */
export const rmse: RegressionMetric = onValues(RMSE);

/** (1/m) Σ |h − y|. */
export const mae: RegressionMetric = onValues(MAE);

/** (1/m) Σ |h − y| / |y|, as a fraction. `null` when a true value is 0. */
export const mape: RegressionMetric = onValues(MAPE);

/** Σ |h − y| / Σ |y|, as a fraction. `null` when every true value is 0. */
export const wape: RegressionMetric = onValues(WAPE);

/** 1 − Σ (h − y)² / Σ (y − ȳ)². `null` when the truth is constant. */
export const r2: RegressionMetric = onValues(R2);

/** The mean of e²/2 for errors up to δ, and of δ·(|e| − δ/2) beyond. `delta` is 1 by default. */
export const huber: RegressionMetric<WeightOptions & { delta?: number }> = (truth, predicted, options) =>
  onValues(huberMetric("delta", options?.delta))(truth, predicted, options);
