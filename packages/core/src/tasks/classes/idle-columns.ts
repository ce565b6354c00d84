import type { ClassPredictions } from "../../rows/predictions.js";
import type { Side } from "../../rows/side.js";
import type { ClassFile } from "./rows.js";

/** The label of the higher scores, if the predicted labels are a threshold on the score. */
function findUpperLabel({ labels, predicted, scores }: ClassPredictions): string | undefined {
  if (!scores) return undefined;
  const { values } = scores.columns.at(-1)!;
  const ranges = labels.map((label) => ({ label, least: Infinity, most: -Infinity }));
  predicted!.forEach((code, row) => {
    ranges[code]!.least = Math.min(ranges[code]!.least, values[row]!);
    ranges[code]!.most = Math.max(ranges[code]!.most, values[row]!);
  });
  const [lower, upper, third] = ranges.filter(({ least }) => least < Infinity).sort((a, b) => a.least - b.least);
  return upper && !third && lower!.most <= upper.least ? upper.label : undefined;
}

/** Unusable scores, and a prediction that `threshold` overrides, unless on both sides it is a threshold itself. */
export function listIdleColumns(sides: Side[], files: ClassFile[]): string[] {
  const read = sides.map(({ predictions }) => predictions as ClassPredictions);
  const idle = read.flatMap(({ columns }, side) => (files[side]!.all.scores ? [] : [columns?.score]));
  if (sides.some(({ threshold }) => threshold !== undefined)) {
    const predicting = read.filter(({ predicted }) => predicted);
    const upper = new Set(predicting.map(findUpperLabel));
    if (upper.size > 1 || upper.has(undefined)) idle.push(...predicting.map(({ columns }) => columns?.prediction));
  }
  return idle.filter((name) => name !== undefined);
}
