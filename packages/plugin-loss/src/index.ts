export {
  brier,
  halfMse,
  huber,
  logLoss,
  mae,
  mape,
  mse,
  type ProbabilityLoss,
  type ProbabilityOptions,
  type RegressionMetric,
  r2,
  rmse,
  wape,
} from "./arrays.js";
export { crossEntropy, squaredError } from "./distributions.js";
export { lossPlugin as default } from "./plugin.js";
export { type CostOptions, regularisedCost } from "./regularised-cost.js";
