import type { ClassSlopes } from "../../measure/slopes.js";
import { total } from "../../measure/sum.js";
import type { ClassCounts, Measured } from "../../plugin.js";

/** Σ aₖ·(Σb − bₖ). Written so that it is exactly 0, not a rounding error, when one class holds everything. */
function apart(a: Float64Array, b: Float64Array): number {
  const all = total(b);
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k]! * (all - b[k]!);
  return sum;
}

function beyondChance({ support, predicted, correct }: ClassCounts): number {
  let chance = 0;
  for (let k = 0; k < support.length; k++) chance += support[k]! * predicted[k]!;
  return total(correct) * total(support) - chance;
}

/** (c·s − Σ pₖtₖ) / √((s² − Σ pₖ²)(s² − Σ tₖ²)), for c right rows of s, with tₖ true and pₖ predicted rows in class k. */
export function matthewsCorrelation(counts: ClassCounts): Measured {
  const truthSpread = apart(counts.support, counts.support);
  const predictedSpread = apart(counts.predicted, counts.predicted);
  if (truthSpread <= 0) return { undefined: "the truth holds one class only" };
  if (predictedSpread <= 0) return { undefined: "every row has the same prediction" };
  return Math.max(-1, Math.min(1, beyondChance(counts) / Math.sqrt(truthSpread * predictedSpread)));
}

/** (c·s − Σ pₖtₖ) / (s² − Σ pₖtₖ). */
export function cohensKappa(counts: ClassCounts): Measured {
  const room = apart(counts.support, counts.predicted);
  if (room <= 0) return { undefined: "the truth and the predictions hold one class only" };
  return Math.min(1, beyondChance(counts) / room);
}

/** The slopes of `beyondChance` over Cohen's denominator, or over Matthews's. */
export const agreementSlopes =
  (over: "cohen" | "matthews") =>
  (counts: ClassCounts): ClassSlopes => {
    const { support, predicted, correct } = counts;
    const [rows, right, beyond] = [total(support), total(correct), beyondChance(counts)];
    const [ofTruth, ofPredicted] = [apart(support, support), apart(predicted, predicted)];
    const room = over === "cohen" ? apart(support, predicted) : Math.sqrt(ofTruth * ofPredicted);
    return (label) => {
      const [s, p] = [support[label]!, predicted[label]!];
      // How the denominator's logarithm moves with the class's support, and with its predictions.
      const [bySupport, byPredicted] =
        over === "cohen" ? [(rows - p) / room, (rows - s) / room] : [(rows - s) / ofTruth, (rows - p) / ofPredicted];
      return [(right - p - beyond * bySupport) / room, (-s - beyond * byPredicted) / room, rows / room];
    };
  };

const NO_NEGATIVES = { undefined: "no row belongs to another class" };

/** TN / (TN + FP). Against a single other class it is that class's recall, so that an unknown label counts as wrong. */
export function specificityOfClass({ support, predicted, correct }: ClassCounts, label: number): Measured {
  let negatives = 0;
  let others = 0;
  let other = 0;
  for (let k = 0; k < support.length; k++) {
    if (k === label || support[k]! <= 0) continue;
    negatives += support[k]!;
    others++;
    other = k;
  }
  if (others === 0) return NO_NEGATIVES;
  return others === 1
    ? correct[other]! / negatives
    : Math.max(0, 1 - (predicted[label]! - correct[label]!) / negatives);
}

/** The positive class's specificity, or without one the mean over the true classes. */
export function meanSpecificity(counts: ClassCounts): Measured {
  const { support, predicted, correct, positive } = counts;
  if (positive !== null) return specificityOfClass(counts, positive);
  const rows = total(support);
  let classes = 0;
  let recalls = 0;
  let specificities = 0;
  for (let k = 0; k < support.length; k++) {
    if (support[k]! <= 0) continue;
    classes++;
    recalls += correct[k]! / support[k]!;
    specificities += 1 - (predicted[k]! - correct[k]!) / (rows - support[k]!);
  }
  if (classes < 2) return NO_NEGATIVES;
  return (classes === 2 ? recalls : specificities) / classes;
}

/** For the mean over three true classes or more. Each true row of a class is a negative of all the others. */
export function specificitySlopes({ support, predicted, correct, positive }: ClassCounts): ClassSlopes | undefined {
  const [rows, classes] = [total(support), support.filter((own) => own > 0).length];
  if (positive !== null || classes < 3) return undefined;
  const perAlarm = support.map((own) => +(own > 0) / (rows - own) / classes);
  const perNegative = support.map((own, k) => ((predicted[k]! - correct[k]!) * perAlarm[k]!) / (rows - own));
  const ofAll = total(perNegative);
  return (label) => [ofAll - perNegative[label]!, -perAlarm[label]!, perAlarm[label]!];
}
