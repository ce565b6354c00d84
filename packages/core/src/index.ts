export {
  accuracy,
  balancedAccuracy,
  type ClassScores,
  confusionMatrix,
  f1,
  f1OfMacroMeans,
  fbeta,
  iou,
  kappa,
  type LabelMetric,
  mcc,
  perClass,
  precision,
  recall,
  specificity,
} from "./arrays/labels.js";
export {
  classSample,
  type LabelOptions,
  type ScoreOptions,
  type Scores,
  scoredSample,
  valueSample,
  type WeightOptions,
} from "./arrays/samples.js";
export {
  atThreshold,
  averagePrecision,
  bestThreshold,
  type RankingOptions,
  rocAuc,
  thresholdCurve,
} from "./arrays/scores.js";
export { measureTask, type TaskValues } from "./arrays/tasks.js";
export {
  compare,
  evaluate,
  type MissingBase,
  undefinedGates,
  withoutBase,
} from "./compare.js";
export { type ArrayOptions, type ComparedArrays, compareArrays } from "./compare-arrays.js";
export type { EvaluationOptions } from "./describe.js";
export { InputError, isInputError, messageOf } from "./error.js";
export type * from "./finding.js";
export type { AcceptEntry } from "./gates/accept.js";
export type { GateRule, Rules, Tolerance } from "./gates/rules.js";
export { numberOf } from "./measure/gauge.js";
export { stableSum, weightedMean } from "./measure/sum.js";
export { seededRandom } from "./noise/random.js";
export type * from "./plugin.js";
export { readJson } from "./read-json.js";
export type * from "./recognise.js";
export type * from "./result.js";
export type { Cell, Column, Shape } from "./rows/column.js";
export { type Ids, idAt, matchIds } from "./rows/ids.js";
export { canonicalLabel, findLabel, sortLabels } from "./rows/labels.js";
export type {
  Categories,
  ClassPredictions,
  FileScores,
  Predictions,
  Split,
  Table,
  TaskPredictions,
  ValuePredictions,
} from "./rows/predictions.js";
export { rowCount, rowName } from "./rows/rows.js";
export type {
  Average,
  ClassSample,
  Label,
  Sample,
  ScoreColumn,
  ScoredSample,
  Task,
  ValueSample,
} from "./rows/sample.js";
export type { Side, TaskSide } from "./rows/side.js";
export type * from "./shown.js";
export type * from "./task.js";
export { classCounts } from "./tasks/classes/counts.js";
export { CORE_METRICS } from "./tasks/classes/metrics.js";
export { scoresOfClass } from "./tasks/classes/score-columns.js";
export { type Sweep, thresholdSweep } from "./tasks/classes/sweep.js";
export { pointAt, pointsAt, type ThresholdGoal } from "./tasks/classes/thresholds.js";
export { classMetrics } from "./tasks/defined/class-metrics.js";
export { measure } from "./tasks/measure-sample.js";
export { formatCount, formatNumber, plural, quote, quoteList, suggestion } from "./wording.js";
