import { NO_ROWS } from "../../measure/gauge.js";
import type { ClassSlopes } from "../../measure/slopes.js";
import { total, weightedMean } from "../../measure/sum.js";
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

/** A class's score is its TP over the sum of its support, its predictions and its TP, each times one of these. */
type Shares = [support: number, predicted: number, correct: number];
type Counts = Pick<ClassCounts, "support" | "predicted" | "correct">;

export const sharesOfF = (share: number): Shares => [share, 1 - share, 0];
const SHARES_OF_IOU: Shares = [1, 1, -1];

/** Averages run over the classes in the truth, and one that is never predicted counts as 0. */
export function meanScore({ support, predicted, correct }: Counts, [a, b, c]: Shares, average: Average): number | null {
  let sum = 0;
  let weights = 0;
  for (let label = 0; label < support.length; label++) {
    const weight = average === "weighted" ? support[label]! : +(support[label]! > 0);
    sum += weight * (correct[label]! / (a * support[label]! + b * predicted[label]! + c * correct[label]! || 1));
    weights += weight;
  }
  return weights > 0 ? sum / weights : null;
}

/**
 * Each average is a weighted mean of the classes' scores, in which micro weighs a score by its denominator. With
 * `countsUnknown`, micro also covers the classes that the truth lacks.
 */
export function averageSlopes(
  { support, predicted, correct, positive }: Counts & Partial<Pick<ClassCounts, "positive">>,
  [a, b, c]: Shares,
  average: Average,
  countsUnknown = false,
): ClassSlopes {
  const sizes = support.map((rows, label) => a * rows + b * predicted[label]! + c * correct[label]!);
  const weights = support.map((rows, label) => {
    if (average === "micro") return rows > 0 || countsUnknown ? sizes[label]! : 0;
    return average === "weighted" ? rows : Number(average === "macro" ? rows > 0 : label === positive);
  });
  const scores = correct.map((hits, label) => hits / (sizes[label] || 1));
  const [mean, all] = [weightedMean(scores, weights), total(weights)];
  return (label) => {
    if (weights[label] === 0) return [0, 0, 0];
    const slope = weights[label]! / all / (sizes[label] || 1);
    const level = average === "micro" ? mean : scores[label]!;
    const ofWeight = average === "weighted" ? (scores[label]! - mean) / all : 0;
    return [ofWeight - slope * level * a, -slope * level * b, slope * (1 - level * c)];
  };
}

export function fScore(counts: ClassCounts, share: number, average: Average): Measured {
  if (average === "binary") return ofPositive(counts, share);
  return average === "micro" ? pooled(counts, share) : (meanScore(counts, sharesOfF(share), average) ?? NO_ROWS);
}

/** 2·P·R / (P + R) of macro precision and macro recall, which is not the mean of the classes' F1. */
export function fOfMacroMeans(counts: ClassCounts): Measured {
  const precision = fScore(counts, 0, "macro");
  const recall = fScore(counts, 1, "macro");
  if (typeof precision !== "number" || typeof recall !== "number") return NO_ROWS;
  return precision + recall > 0 ? (2 * precision * recall) / (precision + recall) : 0;
}

export function macroMeansSlopes(counts: ClassCounts): ClassSlopes {
  const [precision, recall] = [0, 1].map((share) => fScore(counts, share, "macro")) as [number, number];
  const [ofPrecision, ofRecall] = [0, 1].map((share) => averageSlopes(counts, sharesOfF(share), "macro"));
  const scale = 2 / ((precision + recall) ** 2 || 1);
  return (label) => {
    const [p, r] = [ofPrecision!(label), ofRecall!(label)];
    return p.map((slope, at) => scale * (recall ** 2 * slope + precision ** 2 * r[at]!)) as Shares;
  };
}

/** TP / (TP + FP + FN) of the same counts is F1 / (2 − F1). */
const toIou = (f1: Measured): Measured => (typeof f1 === "number" ? f1 / (2 - f1) : f1);

export const iouOfClass = (counts: ClassCounts, label: number): Measured => toIou(fScoreOfClass(counts, label, 0.5));

/** The intersection over the union, or Jaccard index, by `average`. */
export function iou(counts: ClassCounts): Measured {
  const { average } = counts;
  if (average === "binary" || average === "micro") return toIou(fScore(counts, 0.5, average));
  return meanScore(counts, SHARES_OF_IOU, average) ?? NO_ROWS;
}

export const iouSlopes = (counts: ClassCounts): ClassSlopes => averageSlopes(counts, SHARES_OF_IOU, counts.average);
