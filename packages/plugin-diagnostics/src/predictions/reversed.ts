import { type Finding, formatNumber, quote, type Sample } from "@predgate/core";

/**
 * Scores that run against the file's own predictions: the rows predicted to be their class score lower than the rest,
 * by more than the scores' standard deviation. A model that is merely bad still agrees with itself.
 */
export function reversedScores(sample: Sample, rocAuc: () => number | null | undefined): Finding[] {
  if (sample.task !== "binary") return [];
  const { scores, threshold, predicted, weights, labels, length } = sample;
  if (!scores || threshold !== null || (rocAuc() ?? 1) >= 0.5) return [];
  const { label, probabilities } = scores[0]!;
  const own = { weight: 0, sum: 0 };
  const rest = { weight: 0, sum: 0 };
  let squares = 0;
  for (let row = 0; row < length; row++) {
    const weight = weights ? weights[row]! : 1;
    const group = predicted[row] === label ? own : rest;
    group.weight += weight;
    group.sum += weight * probabilities[row]!;
    squares += weight * probabilities[row]! ** 2;
  }
  const total = own.weight + rest.weight;
  const variance = squares / total - ((own.sum + rest.sum) / total) ** 2;
  const means = { predicted: own.sum / own.weight, others: rest.sum / rest.weight };
  // The floor keeps rounding in constant scores from passing for a difference.
  if (!(means.others - means.predicted > Math.sqrt(Math.max(variance, 1e-18)))) return [];
  const other = labels[predicted.find((each) => each !== label)!]!;
  return [
    {
      code: "scores-reversed",
      severity: "warning",
      title: "The scores contradict the predictions",
      doubt: "the scores may be those of the other class",
      message:
        `Rows predicted ${quote(labels[label]!)} have the lower scores for it: ` +
        `${formatNumber(means.predicted)} on average, against ${formatNumber(means.others)}. ` +
        `The column looks like the scores of ${quote(other)}, which would make every metric of scores wrong. ` +
        `If so, name it ${quote(`prob_${other}`)}.`,
      data: { label: labels[label]!, means },
    },
  ];
}
