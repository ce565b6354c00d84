import { type ClassPredictions, seededRandom } from "@predgate/core";
import { randomNormal } from "d3-random";

/** A population of rows, and of models that judge them. */
export interface World {
  name: string;
  /** Each class's share of the rows. */
  shares: number[];
  /** How far a good model's margin lies on the right side, in units of the rows' spread. */
  skill: number;
  /** The skill that the worse model lacks. */
  loss: number;
  /** How much each training run's skill differs from class to class. */
  favour?: number;
}

/** How much a retraining moves each row's margin. About 6% of the rows flip between two equally good models. */
const OWN_NOISE = 0.4;

/**
 * A test set, and each model's predictions on it. A row is right when the model's skill, less the row's difficulty,
 * plus noise of the model's own, is above 0. Each side is a list of skills, one for each training run, and `lacks`
 * gives the skill that a side lacks on one row.
 */
export function simulate(
  { shares, favour = 0 }: World,
  rows: number,
  sides: number[][],
  seed: number,
  lacks = (_side: number, _row: number, _label: number): number => 0,
): ClassPredictions[] {
  const random = seededRandom(seed);
  const normal = randomNormal.source(random)();
  const labels = shares.map((_, label) => String(label));
  const classOf = (draw: number, label = 0): number =>
    draw < shares[label]! || label === shares.length - 1 ? label : classOf(draw - shares[label]!, label + 1);
  const truth = Int32Array.from({ length: rows }, () => classOf(random()));
  // A rare class is the harder one, as it is for real models.
  const difficulty = Float64Array.from(truth, (label) => normal() - 0.3 * Math.log(shares[label]! * shares.length));
  const lookalike = truth.map((label) => (label + 1 + Math.floor(random() * (labels.length - 1))) % labels.length);
  return sides.map((skills, side) => {
    const byClass = skills.map((skill) => shares.map(() => skill + (favour && favour * normal())));
    const length = rows * skills.length;
    const [truths, predicted, scores] = [new Int32Array(length), new Int32Array(length), new Float64Array(length)];
    for (let index = 0; index < length; index++) {
      const row = index % rows;
      const skill = byClass[Math.floor(index / rows)]![truth[row]!]! - lacks(side, row, truth[row]!);
      const margin = skill - difficulty[row]! + OWN_NOISE * normal();
      truths[index] = truth[row]!;
      predicted[index] = margin > 0 ? truth[row]! : lookalike[row]!;
      scores[index] = 1 / (1 + Math.exp((truth[row] === 1 ? -2 : 2) * margin));
    }
    const runs = {
      values: skills.map((_, run) => String(run)),
      codes: truths.map((_, index) => Math.floor(index / rows)),
    };
    return {
      kind: "classes",
      source: "simulated",
      length,
      labels,
      truth: truths,
      predicted,
      ...(labels.length === 2 && { scores: { logits: false, columns: [{ label: null, values: scores }] } }),
      ...(skills.length > 1 && { runs }),
    };
  });
}
