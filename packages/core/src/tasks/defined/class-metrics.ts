import { InputError } from "../../error.js";
import type { ClassSlopes } from "../../measure/slopes.js";
import { total } from "../../measure/sum.js";
import type { Measured } from "../../plugin.js";
import type { Average } from "../../rows/sample.js";
import type { TaskMetric, TaskSettings, Totals } from "../../task.js";

type Averaging = Exclude<Average, "binary">;

const NOTHING_PREDICTED = { undefined: "nothing is predicted" };
const NOTHING_TRUE = { undefined: "the truth holds nothing to find" };

/** TP / (a·(TP + FN) + (1 − a)·(TP + FP)), where a is recall's share: 0 for precision, 1 for recall and ½ for F1. */
function score(share: number, support: number, predicted: number, correct: number): Measured {
  const denominator = share * support + (1 - share) * predicted;
  if (denominator > 0) return correct / denominator;
  return share === 0 ? NOTHING_PREDICTED : NOTHING_TRUE;
}

function averaged({ support, predicted, correct }: Totals, share: number, average: Averaging): Measured {
  if (average === "micro") return score(share, total(support), total(predicted), total(correct));
  let sum = 0;
  let weights = 0;
  for (let label = 0; label < support.length; label++) {
    if (support[label]! <= 0) continue;
    const weight = average === "weighted" ? support[label]! : 1;
    if (correct[label]! > 0)
      sum += weight * (score(share, support[label]!, predicted[label]!, correct[label]!) as number);
    weights += weight;
  }
  return weights > 0 ? sum / weights : NOTHING_TRUE;
}

function slopes(totals: Totals, share: number, average: Averaging): ClassSlopes {
  const { support, predicted, correct } = totals;
  const zeros = (): Float64Array => new Float64Array(support.length);
  const result = { support: zeros(), predicted: zeros(), correct: zeros() };
  const value = averaged(totals, share, average) as number;
  const pooled = share * total(support) + (1 - share) * total(predicted);
  const weights = average === "weighted" ? total(support) : support.filter((rows) => rows > 0).length;
  for (let label = 0; label < support.length; label++) {
    if (average !== "micro" && support[label]! <= 0) continue;
    const own = share * support[label]! + (1 - share) * predicted[label]!;
    const ofClass = own > 0 ? correct[label]! / own : 0;
    const weight = (average === "weighted" ? support[label]! : 1) / weights;
    const [slope, level] = average === "micro" ? [1 / pooled, value] : [own > 0 ? weight / own : 0, ofClass];
    result.correct[label] = slope;
    result.predicted[label] = -slope * level * (1 - share);
    result.support[label] = -slope * level * share + (average === "weighted" ? (ofClass - value) / weights : 0);
  }
  return result;
}

function metric(id: string, title: string, share: number, average: Averaging) {
  return {
    id,
    title,
    better: "higher" as const,
    fromTotals: (totals: Totals) => averaged(totals, share, average),
    slopes: (totals: Totals) => slopes(totals, share, average),
  };
}

const SCORES = [
  { id: "f1", title: "F1", share: 0.5, gated: true },
  { id: "recall", title: "Recall", share: 1, gated: true },
  { id: "precision", title: "Precision", share: 0, gated: false },
];

/**
 * F1, recall and precision, for a task that tallies classes with `count`. They follow `average`, by default micro, and
 * also come as `f1_macro` and the like. Micro counts every false label. The others run over the classes in the truth.
 */
export function classMetrics({ average = "micro" }: Pick<TaskSettings, "average"> = {}): TaskMetric[] {
  if (average === "binary") {
    throw new InputError("`average: binary` does not suit this task. Use `micro`, `macro` or `weighted`.");
  }
  const main = SCORES.map(
    ({ id, title, share, gated }): TaskMetric => ({
      ...metric(id, title, share, average),
      gated,
      shown: true,
      ofClass: ({ support, predicted, correct }) => score(share, support, predicted, correct),
    }),
  );
  const others = SCORES.flatMap(({ id, title, share }) =>
    (["macro", "micro", "weighted"] as const).map((each) => metric(`${id}_${each}`, `${title} (${each})`, share, each)),
  );
  // Only micro F1 sees false labels that the truth never holds, so it stands beside any other average.
  const isShown = (id: string): boolean => id === "f1_micro" && average !== "micro";
  return [...main, ...others.map((each) => (isShown(each.id) ? { ...each, shown: true } : each))];
}
