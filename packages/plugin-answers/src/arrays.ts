import { measureTask, type WeightOptions } from "@predgate/core";
import { ANSWERS } from "./plugin.js";

/** `expected` holds a right text, or a list of them, for each answer. The result is `null` when there is no answer. */
export type AnswerMetric = (
  expected: ArrayLike<string | readonly string[]>,
  answers: ArrayLike<string>,
  options?: WeightOptions & { normalise?: "squad" | "strict" },
) => number | null;

function meanScore(id: string): AnswerMetric {
  return (label, prediction, { weights, ...options } = {}) =>
    measureTask(ANSWERS, { label, prediction }, { weights, options }).metrics[id]!;
}

/** The share of answers that equal a reference once both are normalised: `exactMatch(["Paris"], ["paris."])` is 1. */
export const exactMatch: AnswerMetric = meanScore("exact_match");

/** The mean over the answers of the best token F1 with any reference. */
export const f1: AnswerMetric = meanScore("f1");

/** The mean share of an answer's tokens that are in the reference with the best F1. */
export const precision: AnswerMetric = meanScore("precision");

/** The mean share of that reference's tokens that are in the answer. */
export const recall: AnswerMetric = meanScore("recall");
