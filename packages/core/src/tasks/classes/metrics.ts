import type { ClassCounts, Metric } from "../../plugin.js";
import type { Average } from "../../rows/sample.js";
import { cohensKappa, matthewsCorrelation, meanSpecificity, shareRight, specificityOfClass } from "./agreement.js";
import { fOfMacroMeans, fScore, fScoreOfClass, iou, iouOfClass, recallShare } from "./f-scores.js";
import { averagePrecisionInfluence, measureAveragePrecision, measureRocAuc, rocAucInfluence } from "./ranking.js";

const unsuitable = "It judges class labels, and a regression has none. If the values are classes, set `task`.";
const ofLabels = { input: "labels", better: "higher", unsuitable } as const;
const ofScores = { input: "scores", better: "higher", unsuitable } as const;

function byAverage(id: string, title: string, share: (counts: ClassCounts) => number): Metric {
  return {
    ...ofLabels,
    id,
    title,
    fromCounts: (counts) => fScore(counts, share(counts), counts.average),
    ofClass: (counts, label) => fScoreOfClass(counts, label, share(counts)),
  };
}

function everyAverage(id: string, title: string, share: number): Metric[] {
  return (["macro", "micro", "weighted"] satisfies Average[]).map((average) => ({
    ...ofLabels,
    id: `${id}_${average}`,
    title: `${title} (${average})`,
    fromCounts: (counts) => fScore(counts, share, average),
  }));
}

/** The metrics that need no plugin, in the order that reports list them. */
export const CORE_METRICS: readonly Metric[] = [
  { ...byAverage("f1", "F1", () => 0.5), gated: true, shown: true },
  { ...byAverage("recall", "Recall", () => 1), gated: true, shown: true },
  { ...byAverage("precision", "Precision", () => 0), shown: true },
  byAverage("fbeta", "Fβ", ({ beta }) => recallShare(beta)),
  { ...ofLabels, id: "accuracy", title: "Accuracy", fromCounts: shareRight },
  { ...ofLabels, id: "balanced_accuracy", title: "Balanced accuracy", fromCounts: (c) => fScore(c, 1, "macro") },
  { ...ofLabels, id: "specificity", title: "Specificity", fromCounts: meanSpecificity, ofClass: specificityOfClass },
  { ...ofLabels, id: "mcc", title: "Matthews correlation", fromCounts: matthewsCorrelation },
  { ...ofLabels, id: "kappa", title: "Cohen's kappa", fromCounts: cohensKappa },
  { ...ofLabels, id: "iou", title: "IoU", fromCounts: iou, ofClass: iouOfClass },
  ...everyAverage("f1", "F1", 0.5),
  ...everyAverage("recall", "Recall", 1),
  ...everyAverage("precision", "Precision", 0),
  { ...ofLabels, id: "f1_of_macro_means", title: "F1 of macro means", fromCounts: fOfMacroMeans },
  { ...ofScores, id: "roc_auc", title: "ROC AUC", shown: true, compute: measureRocAuc, influence: rocAucInfluence },
  {
    ...ofScores,
    id: "average_precision",
    title: "Average precision",
    compute: measureAveragePrecision,
    influence: averagePrecisionInfluence,
  },
];
