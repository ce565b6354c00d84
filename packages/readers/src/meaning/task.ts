import { canonicalLabel, quote } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import { numberOf } from "../bytes/decimal.js";
import type { OutcomeColumn, TextColumn } from "../columns/column.js";
import { asNumbers, finiteNumbers } from "../columns/numbers.js";
import { unwrap } from "../columns/vector.js";
import { isMissing } from "../formats/words.js";
import { pastLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";

/** What the prediction column holds. */
export type PredictionKind = "labels" | "scores" | "values";

/** Generous, so that `$1,250.50` makes its column one of numbers, and is then refused there, not taken for a class. */
function numberIn(text: string): number {
  const bare = unwrap(text.trim()).replace(/[\p{Sc}%]|(?<=\d)(?:[\s'](?=\d{3})|[.,](?=\d{3}[.,]))/gu, "");
  return numberOf(bare.trim().replace(",", ".").replace("−", "-"));
}

const isFraction = (value: number) => Math.abs(value % 1) > 0;

/** Whether the column is mostly numbers, with a fraction among them. A stray word is then an error, not a class. */
export function hasFractions(column: OutcomeColumn): boolean {
  if (column.kind === "numbers") return column.vectors.some((vector) => vector.some(isFraction));
  const numbers = column.values.filter((value) => !isMissing(value)).map(numberIn);
  return numbers.some(isFraction) && numbers.filter(Number.isNaN).length * 2 < numbers.length;
}

/** Outside a file of semicolons, `3,12` may be two labels. Cells such as `3,05` and `3,1415` show that it is not. */
function refuseCommaLists(truth: TextColumn): void {
  const commas = truth.values.filter((value) => value.includes(","));
  if (truth.semicolons || commas.length === 0 || commas.some((value) => /^-|,0\d|,\d{3}/.test(value))) return;
  const message =
    `${quote(commas[0]!)} may be a number or a list of labels. For a number, set \`task\` to \`regression\`. ` +
    "For lists, set `task: multilabel`.";
  throw errorAt(truth.at(truth.codes.indexOf(truth.values.indexOf(commas[0]!))), message);
}

/** The column as text. One that has turned to numbers has too many values to be classes. */
export function asClasses(column: OutcomeColumn, setting: string): TextColumn {
  if (column.kind === "text") return column;
  const advice = `Name the right one with \`${setting}\`, or set \`task\` to \`regression\` if these are quantities.`;
  throw pastLimit("classes", { file: column.at(0).file, column: column.name }, advice);
}

function readFractions(truth: OutcomeColumn, prediction: OutcomeColumn, options: ReadOptions): PredictionKind {
  if (truth.kind === "numbers") return options.task ? "labels" : "values";
  const labels = [...new Set(truth.values.map(canonicalLabel))].filter((label) => !isMissing(label));
  const numeric = labels.filter((label) => Number.isNaN(numberIn(label))).length * 2 < labels.length;
  if (labels.length > 2) {
    if (numeric && !options.task) return "values";
    const message =
      `these are fractions, but the truth has ${labels.length} classes. Save the predicted class, ` +
      "or one score for each class.";
    throw errorAt({ file: prediction.at(0).file, column: prediction.name }, message);
  }
  if (options.task || options.logits || !numeric) return "scores";
  if (labels.length === 1 && !knownPair(labels)) return "values";
  const values = finiteNumbers(asNumbers(prediction));
  const outside = values.findIndex((value) => value < 0 || value > 1);
  if (outside < 0) return "scores";
  if (!knownPair(labels)) return "values";
  const message =
    `${quote(values[outside]!)} is neither a class nor a probability. Set \`logits\` if these are logits, ` +
    "or `task` to `regression` if they are quantities.";
  throw errorAt(prediction.at(outside), message);
}

/**
 * Truth with fractions, or more than two true values against fractional predictions, is regression.
 * Two true values against fractions in [0, 1] make the prediction column a score, and so does a vector a row.
 */
export function inferPredictionKind(
  truth: OutcomeColumn,
  prediction: OutcomeColumn | undefined,
  options: ReadOptions,
): PredictionKind {
  if (options.task === "regression") return "values";
  if (prediction?.kind === "numbers" && prediction.vectors.length > 1) return "scores";
  if (hasFractions(truth)) {
    if (options.task) return "labels";
    if (truth.kind === "text") refuseCommaLists(truth);
    return "values";
  }
  return prediction && hasFractions(prediction) ? readFractions(truth, prediction, options) : "labels";
}
