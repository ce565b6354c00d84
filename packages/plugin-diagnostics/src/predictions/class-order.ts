import { type ClassSample, type Finding, quote, type Sample } from "@predgate/core";
import { percent } from "../wording.js";

/** An order is wrong in every row, so evenly spread rows show it as well as all of them. */
const SAMPLED_ROWS = 2000;
/** Fewer rows than this may disagree through a rule of the model's own. */
const MIN_DISAGREEING = 3;
/** Two classes are swapped when each has this many rows, and nearly all of them give the other the top score. */
const SWAP = { rows: 10, share: 0.9 };

/** Of equal scores, the predicted class's counts as the top one. */
function findTopClass({ scores, predicted }: ClassSample, row: number): number {
  let top = { label: -1, score: -Infinity };
  for (const { label, probabilities } of scores!) {
    const score = probabilities[row]!;
    if (score > top.score || (score === top.score && label === predicted[row])) top = { label, score };
  }
  return top.label;
}

/** For each predicted class, how many rows give the top score to each class. */
function countTopClasses(sample: ClassSample): Map<number, Map<number, number>> {
  const counts = new Map<number, Map<number, number>>();
  const stride = Math.max(1, sample.length / SAMPLED_ROWS);
  for (let place = 0; place < sample.length; place += stride) {
    const row = Math.floor(place);
    const tops = counts.get(sample.predicted[row]!) ?? new Map<number, number>();
    const top = findTopClass(sample, row);
    counts.set(sample.predicted[row]!, tops.set(top, (tops.get(top) ?? 0) + 1));
  }
  return counts;
}

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/** Scores of three classes or more whose top one mostly is not the file's own prediction. */
export function misorderedScores(sample: Sample): Finding[] {
  if (sample.task !== "multiclass" || (sample.scores?.length ?? 0) < 3) return [];
  const counts = countTopClasses(sample);
  const pairs = [...counts].flatMap(([predicted, tops]) => [...tops].map(([top, rows]) => ({ predicted, top, rows })));
  const clashes = pairs.filter(({ predicted, top }) => predicted !== top).sort((a, b) => b.rows - a.rows);
  const disagreeing = sum(clashes.map(({ rows }) => rows));
  const share = disagreeing / sum(pairs.map(({ rows }) => rows));
  const yieldsTo = (predicted: number, top: number): boolean => {
    const tops = counts.get(predicted) ?? new Map<number, number>();
    return (tops.get(top) ?? 0) >= Math.max(SWAP.rows, SWAP.share * sum(tops.values()));
  };
  const swap = clashes.find(({ predicted, top }) => yieldsTo(predicted, top) && yieldsTo(top, predicted));
  if (!swap && (share <= 0.5 || disagreeing < MIN_DISAGREEING)) return [];
  const example = swap ?? clashes[0]!;
  const [predicted, top] = [sample.labels[example.predicted]!, sample.labels[example.top]!];
  return [
    {
      code: "scores-misordered",
      severity: "warning",
      title: "The scores are probably in another class order",
      doubt: "the scores may be in another class order",
      message:
        `In ${percent(share)} of the rows, the top score is not the predicted class's. For example, rows predicted ` +
        `${quote(predicted)} score highest for ${quote(top)}. A wrong order makes every metric of scores wrong.`,
      remedies: ["Save a column for each class, named `prob_<class>`"],
      data: { share, predicted, top },
    },
  ];
}
