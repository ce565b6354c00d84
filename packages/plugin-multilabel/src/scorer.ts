import type { Scorer, TaskMetric, TaskRows, Totals } from "@predgate/core";
import { recode, unpackSets } from "./sets.js";
import { isAmong, listLabels, showLabels } from "./show.js";

export const SUMS = ["f1", "exact", "wrong", "ignored"];

function hammingLoss({ sums, rows, support }: Totals) {
  const labels = support.reduce((count, weight) => count + Number(weight > 0), 0);
  const cells = rows * labels - sums.ignored!;
  return cells > 0 ? sums.wrong! / cells : { undefined: "the truth holds no label" };
}

export const ROW_METRICS: TaskMetric[] = [
  { id: "f1_samples", title: "F1 (samples)", better: "higher", fromTotals: ({ sums, rows }) => sums.f1! / rows },
  {
    id: "subset_accuracy",
    title: "Subset accuracy",
    better: "higher",
    shown: true,
    fromTotals: ({ sums, rows }) => sums.exact! / rows,
  },
  { id: "hamming_loss", title: "Hamming loss", better: "lower", fromTotals: hammingLoss },
];

/** A row's loss is how many labels it gets wrong: those it misses, and those it adds. */
export function scoreSets(rows: TaskRows, classes: string[]): Scorer {
  const truth = recode(unpackSets(rows.columns.label), classes);
  const predicted = recode(unpackSets(rows.columns.prediction), classes);
  const ignored = rows.columns.ignored && unpackSets(rows.columns.ignored).offsets;
  const isPending = new Uint8Array(classes.length);
  return {
    score(row, tally) {
      const trueEnd = truth.offsets[row + 1]!;
      const predictedEnd = predicted.offsets[row + 1]!;
      let hits = 0;
      for (let at = predicted.offsets[row]!; at < predictedEnd; at++) isPending[predicted.codes[at]!] = 1;
      for (let at = truth.offsets[row]!; at < trueEnd; at++) {
        const label = truth.codes[at]!;
        const hit = isPending[label]!;
        tally.count(label, 1, hit, hit);
        hits += hit;
        isPending[label] = 0;
      }
      for (let at = predicted.offsets[row]!; at < predictedEnd; at++) {
        const label = predicted.codes[at]!;
        if (isPending[label]) tally.count(label, 0, 1, 0);
        isPending[label] = 0;
      }
      const listed = trueEnd - truth.offsets[row]! + predictedEnd - predicted.offsets[row]!;
      // A missing prediction is wrong even where the truth is empty.
      const wrong = Math.max(listed - 2 * hits, rows.missing?.[row] ?? 0);
      tally.add("f1", wrong === 0 ? 1 : (2 * hits) / (2 * hits + wrong));
      tally.add("exact", wrong === 0 ? 1 : 0);
      tally.add("wrong", wrong);
      if (ignored) tally.add("ignored", ignored[row + 1]! - ignored[row]!);
      return wrong;
    },
    found: (row) => listLabels(rows, "prediction", row).filter(isAmong(listLabels(rows, "label", row))),
    show: (row, { other }) => showLabels(rows, row, other),
  };
}
