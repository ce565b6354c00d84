// A metric of labels sees only which cell of the confusion matrix a row is in, so its noise needs one row for each cell.
import type { Measurable } from "../../measure/bound-task.js";
import { type Rows, takeRows, withFields } from "../../rows/rows.js";
import { sample } from "./rows.js";

/** A cell's count is Kish's (Σw)² / Σw², which gives it the variance of the rows that it stands for. */
function poolSides(sides: Rows[]): Rows[] {
  const { length, labels, truth, predicted, weights, counts } = sample(sides[0]!);
  const other = sample(sides.at(-1)!).predicted;
  // An object is quicker than a map for small whole keys, and lists them in order whatever the order of the rows.
  const byKey: Record<number, { row: number; weight: number; squares: number }> = {};
  for (let row = 0; row < length; row++) {
    const weight = weights ? weights[row]! : 1;
    if (weight === 0) continue;
    const key = (truth[row]! * labels.length + predicted[row]!) * labels.length + other[row]!;
    byKey[key] ??= { row, weight: 0, squares: 0 };
    byKey[key].weight += weight;
    byKey[key].squares += (weight * weight) / (counts ? counts[row]! : 1);
  }
  const cells = Object.values(byKey);
  const positions = Int32Array.from(cells, ({ row }) => row);
  const pooled = {
    weights: Float64Array.from(cells, ({ weight }) => weight),
    counts: Float64Array.from(cells, ({ weight, squares }) => (weight * weight) / squares),
  };
  return sides.map((rows) => withFields(takeRows(rows, positions), pooled));
}

export function poolLabels({ base, head, paired }: Measurable): Measurable {
  const sides = [base![0]!, head[0]!];
  const [before, after] = paired ? poolSides(sides) : sides.flatMap((rows) => poolSides([rows]));
  return { base: [before!], head: [after!], paired };
}
