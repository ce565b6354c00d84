// Columns of labels that change with the model and are not its prediction: `correct`, `is_false_negative`, `cache_hit`.
import type { ClassPredictions } from "@predgate/core";
import { knownPair, namesResult } from "@predgate/core/internal";
import { isBlank, type LabelColumn } from "./label-columns.js";
import { areSeparated } from "./one-reading.js";

/** A column of labels, with the file that it is in. */
export type Placed = [file: ClassPredictions, column: LabelColumn];

/** Between two classes, whether some threshold on the score makes just the marked rows right. */
function fitsSomeThreshold({ truth, scores }: ClassPredictions, isRight: (row: number) => boolean): boolean {
  const { values } = scores!.columns[0]!;
  const implied = truth.map((code, row) => Number((code === truth[0]) === isRight(row)));
  if (implied.includes(0) && implied.includes(1)) return areSeparated(implied, values);
  const middle = scores!.logits ? 0 : 0.5;
  return values.every((value) => value >= middle) || values.every((value) => value <= middle);
}

/** The labels that, in this column, mark just the rows that the scores got right. A column `correct` has one. */
function findMarksOfRight([file, { labels, codes }]: Placed): string[] {
  if (file.predicted || !file.scores || file.scores.columns.length > 2) return [];
  const marks = knownPair(labels) ?? ["0", "1"];
  if (codes.some((code) => !marks.includes(labels[code]!))) return [];
  return marks.filter((mark) => fitsSomeThreshold(file, (row) => labels[codes[row]!] === mark));
}

/** Between two classes, whether each true label and side of 0.5 always has the same value in the column. */
function followsFromScores(sides: Placed[]): boolean {
  const values = new Map<string, string | undefined>();
  for (const [{ labels, truth, scores }, column] of sides) {
    if (!scores || scores.columns.length > 2) return false;
    const middle = scores.logits ? 0 : 0.5;
    const codes = new Map<number, number>();
    for (let row = 0; row < truth.length; row++) {
      const cell = 2 * truth[row]! + Number(scores.columns.at(-1)!.values[row]! >= middle);
      if (!codes.has(cell)) codes.set(cell, column.codes[row]!);
      if (codes.get(cell) !== column.codes[row]) return false;
    }
    for (const [cell, code] of codes) {
      const key = `${cell % 2} ${labels[cell >> 1]}`;
      if (values.has(key) && values.get(key) !== column.labels[code]) return false;
      values.set(key, column.labels[code]);
    }
  }
  return true;
}

/** Cohen's kappa of the column against the truth. */
function measureAgreement([{ labels, truth }, column]: Placed): number {
  const sameLabel = labels.map((label) => column.labels.indexOf(label));
  const support = new Float64Array(column.labels.length);
  const named = new Float64Array(column.labels.length);
  let right = 0;
  for (let row = 0; row < truth.length; row++) {
    const [actual, code] = [sameLabel[truth[row]!]!, column.codes[row]!];
    support[actual]!++;
    if (code >= 0) named[code]!++;
    if (code === actual) right++;
  }
  const byChance = support.reduce((sum, rows, code) => sum + rows * named[code]!, 0) / truth.length;
  return (right - byChance) / (truth.length - byChance);
}

/** Whether the column is no better than chance: its kappa is under 0.2, and within three standard errors of 0. */
function isUnrelated(placed: Placed): boolean {
  return measureAgreement(placed) < Math.min(0.2, 3 / Math.sqrt(placed[0].truth.length));
}

/**
 * Whether a column that the PR adds is more likely the model's output than a new feature: by its name, by agreeing well
 * with the truth, or by being a threshold on the score.
 */
export function looksLikeOutput(name: string, placed: Placed): boolean {
  const [{ scores }, { codes }] = placed;
  const agreement = measureAgreement(placed);
  if (namesResult(name) || agreement >= 0.5) return true;
  return agreement > 0 && scores !== undefined && areSeparated(codes, scores.columns[0]!.values);
}

/** Whether a column, as one side or both have it, may be a prediction that is worth comparing. */
export function mayBePrediction(sides: Placed[]): boolean {
  if (isBlank(sides[0]![1])) return false;
  const scored = sides.filter(([file]) => !file.predicted);
  const [marks = [], ...others] = scored.map(findMarksOfRight);
  if (marks.some((mark) => others.every((list) => list.includes(mark)))) return false;
  // One side's column may be the very damage, so it takes both to call a column idle.
  if (scored.length < 2) return sides[0]![0].labels.length <= 2 || !sides.every(isUnrelated);
  return !(followsFromScores(scored) || scored.every(isUnrelated));
}
