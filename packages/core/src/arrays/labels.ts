import { numberOf } from "../measure/gauge.js";
import type { Label, Sample } from "../rows/sample.js";
import { classCounts, confusionCells } from "../tasks/classes/counts.js";
import { fScoreOfClass } from "../tasks/classes/f-scores.js";
import { CORE_METRICS } from "../tasks/classes/metrics.js";
import { measure } from "../tasks/measure-sample.js";
import { classSample, type LabelOptions, type WeightOptions } from "./samples.js";

/** A metric on plain arrays. It gives `null` where its formula is 0/0. */
export type LabelMetric = (
  truth: ArrayLike<Label>,
  predicted: ArrayLike<Label>,
  options?: LabelOptions,
) => number | null;

export function coreMetricOn(id: string, sample: Sample): number | null {
  return numberOf(measure(CORE_METRICS.find((metric) => metric.id === id)!, sample));
}

function onArrays(id: string): LabelMetric {
  return (truth, predicted, options) => coreMetricOn(id, classSample(truth, predicted, options));
}

/** TP / (TP + FP), by `average`. */
export const precision: LabelMetric = onArrays("precision");
/** TP / (TP + FN), by `average`. */
export const recall: LabelMetric = onArrays("recall");
/** 2TP / (2TP + FP + FN), by `average`: `f1([1, 1, 0], [1, 0, 0])` is 2/3. */
export const f1: LabelMetric = onArrays("f1");
/** (1 + β²)·P·R / (β²·P + R), by `average`. A `beta` above 1 favours recall. */
export const fbeta: LabelMetric = onArrays("fbeta");
/** 2·P·R / (P + R) of macro precision and macro recall. It differs from `f1` with `average: "macro"`. */
export const f1OfMacroMeans: LabelMetric = onArrays("f1_of_macro_means");
/** TP / (TP + FP + FN), by `average`: the Jaccard index. */
export const iou: LabelMetric = onArrays("iou");
/** Right rows / all rows. */
export const accuracy: LabelMetric = onArrays("accuracy");
/** The mean of the true classes' recalls. */
export const balancedAccuracy: LabelMetric = onArrays("balanced_accuracy");
/** TN / (TN + FP) for the positive class, or without one the mean over the classes. */
export const specificity: LabelMetric = onArrays("specificity");
/** Matthews correlation. For two classes, (TP·TN − FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)). */
export const mcc: LabelMetric = onArrays("mcc");
/** Cohen's kappa: (accuracy − chance) / (1 − chance). */
export const kappa: LabelMetric = onArrays("kappa");

export interface ClassScores {
  label: string;
  /** The weight of its true rows. */
  support: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

/** Each true class against the rest, in label order: `perClass(["a", "b"], ["a", "a"])[1].recall` is 0. */
export function perClass(
  truth: ArrayLike<Label>,
  predicted: ArrayLike<Label>,
  options: WeightOptions = {},
): ClassScores[] {
  const sample = classSample(truth, predicted, options);
  const counts = classCounts(sample);
  return sample.labels.flatMap((label, code) => {
    const score = (share: number): number | null => numberOf(fScoreOfClass(counts, code, share));
    const support = counts.support[code]!;
    return support > 0 ? { label, support, precision: score(0), recall: score(1), f1: score(0.5) } : [];
  });
}

/**
 * The cells that hold any row, in label order:
 * `confusionMatrix(["a", "a"], ["b", "b"])` is `[{ truth: "a", predicted: "b", count: 2 }]`.
 */
export function confusionMatrix(
  truth: ArrayLike<Label>,
  predicted: ArrayLike<Label>,
  options: WeightOptions = {},
): { truth: string; predicted: string; count: number }[] {
  const sample = classSample(truth, predicted, options);
  const { labels } = sample;
  return [...confusionCells(sample, sample.weights)]
    .sort(([a], [b]) => a - b)
    .map(([key, count]) => ({
      truth: labels[Math.floor(key / labels.length)]!,
      predicted: labels[key % labels.length]!,
      count,
    }));
}
