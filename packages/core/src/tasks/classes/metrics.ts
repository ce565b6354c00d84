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
type Slopes = (counts: ClassCounts) => ClassSlopes | undefined;
type CoreMetric = Metric & { slopes?: Slopes };

function ofCounts(id: string, title: string, fromCounts: OfCounts["fromCounts"], slopes: Slopes) {
  return { ...ofLabels, id, title, fromCounts, slopes };
}

/** A precision, recall or F-score. With no `average` of its own, it follows the setting. */
function averaged(id: string, title: string, share: (counts: ClassCounts) => number, average?: Average) {
  const slopes: Slopes = (counts) => averageSlopes(counts, sharesOfF(share(counts)), average ?? counts.average);
  return ofCounts(id, title, (counts) => fScore(counts, share(counts), average ?? counts.average), slopes);
}

function byAverage(id: string, title: string, share: (counts: ClassCounts) => number): CoreMetric {
  return { ...averaged(id, title, share), ofClass: (counts, label) => fScoreOfClass(counts, label, share(counts)) };
}

function everyAverage(id: string, title: string, share: number): CoreMetric[] {
  return (["macro", "micro", "weighted"] satisfies Average[]).map((average) =>
    averaged(`${id}_${average}`, `${title} (${average})`, () => share, average),
  );
}

/** The metrics that need no plugin, in the order that reports list them. */
export const CORE_METRICS: readonly CoreMetric[] = [
  { ...byAverage("f1", "F1", () => 0.5), gated: true, shown: true },
  { ...byAverage("recall", "Recall", () => 1), gated: true, shown: true },
  { ...byAverage("precision", "Precision", () => 0), shown: true },
  byAverage("fbeta", "Fβ", ({ beta }) => recallShare(beta)),
  averaged("accuracy", "Accuracy", () => 1, "micro"),
  averaged("balanced_accuracy", "Balanced accuracy", () => 1, "macro"),
  { ...ofCounts("specificity", "Specificity", meanSpecificity, specificitySlopes), ofClass: specificityOfClass },
  ofCounts("mcc", "Matthews correlation", matthewsCorrelation, agreementSlopes("matthews")),
  ofCounts("kappa", "Cohen's kappa", cohensKappa, agreementSlopes("cohen")),
  { ...ofCounts("iou", "IoU", iou, iouSlopes), ofClass: iouOfClass },
  ...everyAverage("f1", "F1", 0.5),
  ...everyAverage("recall", "Recall", 1),
  ...everyAverage("precision", "Precision", 0),
  ofCounts("f1_of_macro_means", "F1 of macro means", fOfMacroMeans, macroMeansSlopes),
  { ...ofScores, id: "roc_auc", title: "ROC AUC", shown: true, compute: measureRocAuc, influence: rocAucInfluence },
  {
    ...ofScores,
    id: "average_precision",
    title: "Average precision",
    compute: measureAveragePrecision,
    influence: averagePrecisionInfluence,
  },
];
