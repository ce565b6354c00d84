import type { ClassSlopes } from "../../measure/slopes.js";
import type { ClassCounts, Metric, OfCounts } from "../../plugin.js";
import type { Average } from "../../rows/sample.js";
import {
  agreementSlopes,
  cohensKappa,
  matthewsCorrelation,
  meanSpecificity,
  specificityOfClass,
  specificitySlopes,
} from "./agreement.js";
import {
  averageSlopes,
  fOfMacroMeans,
  fScore,
  fScoreOfClass,
  iou,
  iouOfClass,
  iouSlopes,
  macroMeansSlopes,
  recallShare,
  sharesOfF,
} from "./f-scores.js";
import { averagePrecisionInfluence, measureAveragePrecision, measureRocAuc, rocAucInfluence } from "./ranking.js";

const unsuitable = "It judges class labels, and a regression has none. If the values are classes, set `task`.";
const ofLabels = { input: "labels", better: "higher", unsuitable } as const;
const ofScores = { input: "scores", better: "higher", unsuitable } as const;

/** Exact slopes keep a metric's interval quick among thousands of classes. */
export interface WithSlopes {
  slopes?(counts: ClassCounts): ClassSlopes | undefined;
}

function averaged(share: number, average: Average): OfCounts & WithSlopes {
  return {
    fromCounts: (counts) => fScore(counts, share, average),
    slopes: (counts) => averageSlopes(counts, sharesOfF(share), average),
  };
}

function byAverage(id: string, title: string, share: (counts: ClassCounts) => number): Metric & WithSlopes {
  return {
    ...ofLabels,
    id,
    title,
    fromCounts: (counts) => fScore(counts, share(counts), counts.average),
    ofClass: (counts, label) => fScoreOfClass(counts, label, share(counts)),
    slopes: (counts) => averageSlopes(counts, sharesOfF(share(counts)), counts.average),
  };
}

function everyAverage(id: string, title: string, share: number): Metric[] {
  return (["macro", "micro", "weighted"] satisfies Average[]).map((average) => ({
    ...ofLabels,
    id: `${id}_${average}`,
    title: `${title} (${average})`,
    ...averaged(share, average),
  }));
}

/** The metrics that need no plugin, in the order that reports list them. */
export const CORE_METRICS: readonly (Metric & WithSlopes)[] = [
  { ...byAverage("f1", "F1", () => 0.5), gated: true, shown: true },
  { ...byAverage("recall", "Recall", () => 1), gated: true, shown: true },
  { ...byAverage("precision", "Precision", () => 0), shown: true },
  byAverage("fbeta", "Fβ", ({ beta }) => recallShare(beta)),
  { ...ofLabels, id: "accuracy", title: "Accuracy", ...averaged(1, "micro") },
  { ...ofLabels, id: "balanced_accuracy", title: "Balanced accuracy", ...averaged(1, "macro") },
  {
    ...ofLabels,
    id: "specificity",
    title: "Specificity",
    fromCounts: meanSpecificity,
    ofClass: specificityOfClass,
    slopes: specificitySlopes,
  },
  {
    ...ofLabels,
    id: "mcc",
    title: "Matthews correlation",
    fromCounts: matthewsCorrelation,
    slopes: agreementSlopes("matthews"),
  },
  { ...ofLabels, id: "kappa", title: "Cohen's kappa", fromCounts: cohensKappa, slopes: agreementSlopes("cohen") },
  { ...ofLabels, id: "iou", title: "IoU", fromCounts: iou, ofClass: iouOfClass, slopes: iouSlopes },
  ...everyAverage("f1", "F1", 0.5),
  ...everyAverage("recall", "Recall", 1),
  ...everyAverage("precision", "Precision", 0),
  {
    ...ofLabels,
    id: "f1_of_macro_means",
    title: "F1 of macro means",
    fromCounts: fOfMacroMeans,
    slopes: macroMeansSlopes,
  },
  { ...ofScores, id: "roc_auc", title: "ROC AUC", shown: true, compute: measureRocAuc, influence: rocAucInfluence },
  {
    ...ofScores,
    id: "average_precision",
    title: "Average precision",
    compute: measureAveragePrecision,
    influence: averagePrecisionInfluence,
  },
];
