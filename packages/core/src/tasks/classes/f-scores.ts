import { NO_ROWS } from "../../measure/gauge.js";
import type { ClassCounts, Measured } from "../../plugin.js";
import type { Average } from "../../rows/sample.js";

/**
 * Precision, recall and every Fβ are TP / (a·(TP + FN) + (1 − a)·(TP + FP)), where a is recall's share:
 * 0 for precision, 1 for recall, and β² / (1 + β²) for Fβ.
 */
export function recallShare(beta: number): number {
  return (beta * beta) / (1 + beta * beta);
}

const NEVER_PREDICTED = { undefined: "no row is predicted as this class" };
const NEVER_TRUE = { undefined: "no row truly belongs to this class" };
const ABSENT = { undefined: "no row belongs to this class or is predicted as it" };

export function fScoreOfClass({ support, predicted, correct }: ClassCounts, label: number, share: number): Measured {
  const denominator = share * support[label]! + (1 - share) * predicted[label]!;
  if (denominator > 0) return correct[label]! / denominator;
  return share === 0 ? NEVER_PREDICTED : share === 1 ? NEVER_TRUE : ABSENT;
}

function ofPositive(counts: ClassCounts, share: number): Measured {
  if (counts.positive === null) return { undefined: "there is no positive class" };
  const score = fScoreOfClass(counts, counts.positive, share);
  if (typeof score === "number" || !score) return score;
  return { undefined: score.undefined.replace("this class", "the positive class") };
}

function pooled({ support, predicted, correct }: ClassCounts, share: number): Measured {
  let hits = 0;
  let denominator = 0;
  for (let label = 0; label < support.length; label++) {
    hits += correct[label]!;
    denominator += +(support[label]! > 0) * (share * support[label]! + (1 - share) * predicted[label]!);
  }
  return denominator > 0 ? hits / denominator : { undefined: "no row is predicted as any true class" };
}

/** Averages run over the classes in the truth, and one that is never predicted counts as 0. */
export function fScore(counts: ClassCounts, share: number, average: Average): Measured {
  if (average === "binary") return ofPositive(counts, share);
  if (average === "micro") return pooled(counts, share);
  const { support, predicted, correct } = counts;
  const bySupport = average === "weighted";
  let sum = 0;
  let total = 0;
  // No branch skips an absent class, since in a resample the processor could not predict it.
  for (let label = 0; label < support.length; label++) {
    const weight = bySupport ? support[label]! : +(support[label]! > 0);
    const denominator = share * support[label]! + (1 - share) * predicted[label]!;
    sum += weight * (correct[label]! / (denominator + +(denominator === 0)));
    total += weight;
  }
  return total > 0 ? sum / total : NO_ROWS;
}

/** 2·P·R / (P + R) of macro precision and macro recall, which is not the mean of the classes' F1. */
export function fOfMacroMeans(counts: ClassCounts): Measured {
  const precision = fScore(counts, 0, "macro");
  const recall = fScore(counts, 1, "macro");
  if (typeof precision !== "number" || typeof recall !== "number") return NO_ROWS;
  return precision + recall > 0 ? (2 * precision * recall) / (precision + recall) : 0;
}

/** TP / (TP + FP + FN) of the same counts is F1 / (2 − F1). */
const toIou = (f1: Measured): Measured => (typeof f1 === "number" ? f1 / (2 - f1) : f1);

export const iouOfClass = (counts: ClassCounts, label: number): Measured => toIou(fScoreOfClass(counts, label, 0.5));

/** The intersection over the union, or Jaccard index, by `average`. */
export function iou(counts: ClassCounts): Measured {
  const { support, predicted, correct, average } = counts;
  if (average === "binary" || average === "micro") return toIou(fScore(counts, 0.5, average));
  let sum = 0;
  let total = 0;
  for (let label = 0; label < support.length; label++) {
    const weight = average === "weighted" ? support[label]! : +(support[label]! > 0);
    const union = support[label]! + predicted[label]! - correct[label]!;
    sum += weight * (correct[label]! / (union + +(union === 0)));
    total += weight;
  }
  return total > 0 ? sum / total : NO_ROWS;
}
