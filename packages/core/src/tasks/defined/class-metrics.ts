import { InputError } from "../../error.js";
import { total } from "../../measure/sum.js";
import type { Measured } from "../../plugin.js";
import type { Average } from "../../rows/sample.js";
import type { TaskMetric, TaskSettings, Totals } from "../../task.js";
import { averageSlopes, meanScore, sharesOfF } from "../classes/f-scores.js";

type Averaging = Exclude<Average, "binary">;

const NOTHING_PREDICTED = { undefined: "nothing is predicted" };
const NOTHING_TRUE = { undefined: "the truth holds nothing to find" };

/** TP / (a·(TP + FN) + (1 − a)·(TP + FP)), where a is recall's share: 0 for precision, 1 for recall and ½ for F1. */
function score(share: number, support: number, predicted: number, correct: number): Measured {
  const denominator = share * support + (1 - share) * predicted;
  if (denominator > 0) return correct / denominator;
  return share === 0 ? NOTHING_PREDICTED : NOTHING_TRUE;
}

function averaged(totals: Totals, share: number, average: Averaging): Measured {
  if (average !== "micro") return meanScore(totals, sharesOfF(share), average) ?? NOTHING_TRUE;
  return score(share, total(totals.support), total(totals.predicted), total(totals.correct));
}

function metric(id: string, title: string, share: number, average: Averaging) {
  return {
    id,
    title,
    better: "higher" as const,
    fromTotals: (totals: Totals) => averaged(totals, share, average),
    slopes: (totals: Totals) => averageSlopes(totals, sharesOfF(share), average, true),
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
