// The setting `missing-prediction: wrong`, for classes and regression.
import { type ClassPredictions, type FileScores, type Finding, findLabel, plural, quote } from "@predgate/core";
import { allPositions, knownPair, rowsWhere } from "@predgate/core/internal";
import type { NumberColumn, TextColumn } from "../columns/column.js";
import { take } from "../columns/take.js";
import { isMissing } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { spell } from "./labels.js";

/** What a row without a prediction is said to predict, where no one class is its opposite. */
export const NO_LABEL = "(missing)";

/** A logit this far out is a probability of 0 or 1 in double precision. */
const SURE_LOGIT = 40;

/** Counts the rows without a prediction. `how` says what they count as. */
export function missingFinding(rows: number, file: string, how = "wrong"): Finding {
  const found = `${quote(file)} has no prediction in ${plural(rows, "row")}.`;
  const message = `${found} Each counts as ${how} (\`missing-prediction\`).`;
  const remedies = ["Find out why the model gave none, and run those rows again"];
  return {
    code: "missing-predictions",
    severity: "warning",
    title: "Missing predictions",
    message,
    remedies,
    data: { rows },
  };
}

/** Marks the rows without a prediction in `missing`, and lends them their true label until `countAsWrong`. */
export function setAsideMissing(prediction: TextColumn, truth: TextColumn, missing: Uint8Array): TextColumn {
  const labels = new Set(truth.values.map(spell));
  const isGap = prediction.values.map(spell).map((label) => isMissing(label) && !labels.has(label));
  if (!isGap.includes(true)) return prediction;
  const codes = prediction.codes.map((code, row) => {
    if (!isGap[code]) return code;
    missing[row] = 1;
    return prediction.values.length + truth.codes[row]!;
  });
  const filled = { ...prediction, values: [...prediction.values, ...truth.values], codes };
  return take(filled, allPositions(codes.length));
}

/** Gives each missing row's true class the lowest score there is, and the other classes equal shares. */
function withWorstScores(
  { labels, truth, scores }: ClassPredictions,
  rows: Int32Array,
  positive: string | undefined,
): FileScores | undefined {
  if (!scores) return undefined;
  const columns = scores.columns.map(({ label, values }) => {
    const sure = values.reduce((most, value) => Math.max(most, Math.abs(value)), SURE_LOGIT);
    const [low, high] = scores.logits ? [-sure, sure] : [0, 1 / Math.max(1, scores.columns.length - 1)];
    const worst = values.slice();
    for (const row of rows) worst[row] = labels[truth[row]!] === (label ?? positive) ? low : high;
    return { label, values: worst };
  });
  return { ...scores, columns };
}

/**
 * Makes each missing row a miss in every metric. Between two classes it predicts the other one, because binary F1
 * would not see any third label on a negative row.
 */
export function countAsWrong(
  file: ClassPredictions,
  trueLabels: string[],
  missing: Uint8Array,
  options: ReadOptions,
): ClassPredictions {
  const rows = rowsWhere(file.length, (row) => missing[row] === 1);
  if (rows.length === 0) return file;
  const known = knownPair(trueLabels, file.labels);
  const pair = trueLabels.length === 2 ? trueLabels : known;
  const positive = options.positive === undefined ? known?.[1] : findLabel(options.positive, pair ?? trueLabels);
  const labels = [...new Set([...file.labels, ...(file.predicted ? (pair ?? [NO_LABEL]) : [])])];
  const opposites = file.labels.map((own) => labels.indexOf(pair?.find((label) => label !== own) ?? NO_LABEL));
  const predicted = file.predicted?.map((code, row) => (missing[row] ? opposites[file.truth[row]!]! : code));
  const count = rows.reduce((sum, row) => sum + (file.counts?.[row] ?? 1), 0);
  const findings = [...(file.findings ?? []), missingFinding(count, file.source)];
  return { ...file, labels, predicted, scores: withWorstScores(file, rows, positive), findings };
}

/** Gives each missing value of a regression the true value that lies farthest from its own. */
export function fillMissingValues(column: NumberColumn, truth: Float64Array, findings: Finding[]): void {
  const predicted = column.vectors[0]!;
  const rows = rowsWhere(truth.length, (row) => Number.isNaN(predicted[row]));
  if (rows.length === 0) return;
  const lowest = truth.reduce((least, value) => Math.min(least, value));
  const largest = truth.reduce((most, value) => Math.max(most, value));
  // Where the truth has one value, no true value is a miss.
  const highest = largest > lowest ? largest : lowest + Math.max(1, Math.abs(lowest));
  for (const row of rows) predicted[row] = truth[row]! - lowest > highest - truth[row]! ? lowest : highest;
  findings.push(missingFinding(rows.length, column.at(0).file, "the true value that lies farthest from its own"));
}
