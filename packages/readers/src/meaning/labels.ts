import { canonicalLabel, type Finding, formatCount, quote, quoteList, sortLabels } from "@predgate/core";
import { numberOf } from "../bytes/decimal.js";
import type { TextColumn } from "../columns/column.js";
import { recode } from "../columns/take.js";
import { unwrap } from "../columns/vector.js";
import { isMissing } from "../formats/words.js";
import { errorAt } from "../place.js";

export interface LabelSets {
  /** Every true or predicted label, sorted. */
  labels: string[];
  trueLabels: string[];
}

/** A file's true and predicted labels, as indices into `labels`. */
export interface CodedLabels extends LabelSets {
  predictedLabels: string[];
  truth: Int32Array;
  predicted?: Int32Array;
}

export const COUNT_AS_WRONG = "To count a missing prediction as a miss, set `missing-prediction: wrong`.";

const BITS = new Map([
  ["0", "0"],
  ["1", "1"],
  ["false", "0"],
  ["true", "1"],
]);

/** From this many classes, a model that never names one of them means that a column is the wrong one. */
const MANY_CLASSES = 20;

/** `1,0` is 1 with a decimal comma. */
export function spell(value: string): string {
  return canonicalLabel(unwrap(value).replace(/^(-?\d+),0{1,2}$/, "$1"));
}

function refuseMissing(column: TextColumn, labels: string[], amongNumbers: boolean, fix: string): void {
  const code = labels.findIndex((label) => label === "" || (amongNumbers && isMissing(label)));
  if (code < 0) return;
  const fault = labels[code] === "" ? "the cell is empty" : `${quote(labels[code]!)} among numbers is a missing value`;
  throw errorAt(column.at(column.codes.indexOf(code)), `${fault}. ${fix}`);
}

function byCase(labels: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const label of new Set(labels)) {
    const group = groups.get(label.toLowerCase());
    if (group) group.push(label);
    else groups.set(label.toLowerCase(), [label]);
  }
  return groups;
}

function similarLabels(groups: Map<string, string[]>): Finding[] {
  const similar = [...groups.values()].filter((group) => group.length > 1).flat();
  if (similar.length === 0) return [];
  const message = `The true labels ${quoteList(similar)} differ only by case, and count as separate classes. If they are one class, spell it in one way.`;
  return [{ code: "similar-labels", severity: "warning", message, data: { labels: similar.slice(0, 100) } }];
}

function refuseUnrelated(truth: TextColumn, trueLabels: string[], predictedLabels: string[]): void {
  const known = new Set(trueLabels);
  if (known.size < MANY_CLASSES || predictedLabels.some((label) => known.has(label))) return;
  const message =
    `no prediction is one of its ${formatCount(known.size)} classes, such as ${quote(trueLabels[0]!)}. If these are ` +
    "ids, name the right column with `label-column`. If they are quantities, save plain numbers and set `task` to " +
    "`regression`. If they are free text, set `task: answers`.";
  throw errorAt({ file: truth.at(0).file, column: truth.name }, message);
}

/**
 * In a file of words without a known header, a first line that is like no other may be a header all the same.
 * The other file then has one too, or their lengths would differ.
 */
function possibleHeader(columns: TextColumn[]): Finding[] {
  const firstCell = ({ values, codes }: TextColumn) => values[codes[0]!]!;
  const startsAlone = (column: TextColumn) => {
    const { line, column: name } = column.at(0);
    if (line !== 1 || name !== undefined || !Number.isNaN(numberOf(spell(firstCell(column))))) return false;
    return columns.every(({ values, codes }) => !codes.includes(values.indexOf(firstCell(column)), 1));
  };
  const truth = columns[0]!;
  if (truth.codes.length < 3 || !columns.every(startsAlone)) return [];
  const message =
    `The first line of ${quote(truth.at(0).file)}, ${quote(firstCell(truth))}, was read as a label, and no other ` +
    "row has it. If it is a header, change it to `label`, and that of the predictions to `prediction`.";
  return [{ code: "possible-header", severity: "warning", doubt: "a header may have been read as a row", message }];
}

/** Gives every label one spelling, and numbers the labels in sorted order. It reuses the columns' codes. */
export function settleLabels(truth: TextColumn, prediction: TextColumn | undefined, findings: Finding[]): CodedLabels {
  findings.push(...possibleHeader(prediction ? [truth, prediction] : [truth]));
  let actual = truth.values.map(spell);
  let guessed = prediction?.values.map(spell) ?? [];
  const present = [actual, guessed].map((labels) => labels.filter((label) => !isMissing(label))).find((l) => l.length);
  const amongNumbers = present?.every((label) => BITS.has(label.toLowerCase()) || !Number.isNaN(numberOf(label)));
  refuseMissing(truth, actual, amongNumbers === true, "Every row needs a true label.");
  if (prediction)
    refuseMissing(prediction, guessed, amongNumbers === true, `Every row needs a prediction. ${COUNT_AS_WRONG}`);

  if (actual.every((label) => BITS.has(label.toLowerCase()))) {
    const asBit = (label: string) => BITS.get(label.toLowerCase()) ?? label;
    [actual, guessed] = [actual.map(asBit), guessed.map(asBit)];
  }
  const groups = byCase(actual);
  findings.push(...similarLabels(groups));
  guessed = guessed.map((label) => {
    const group = groups.get(label.toLowerCase());
    return group?.length === 1 ? group[0]! : label;
  });
  if (prediction) refuseUnrelated(truth, actual, guessed);

  const labels = sortLabels(new Set([...actual, ...guessed]));
  const positions = new Map(labels.map((label, index) => [label, index]));
  const indexes = (spelled: string[]) => spelled.map((label) => positions.get(label)!);
  return {
    labels,
    trueLabels: sortLabels(new Set(actual)),
    predictedLabels: sortLabels(new Set(guessed)),
    truth: recode(truth.codes, indexes(actual)),
    predicted: prediction && recode(prediction.codes, indexes(guessed)),
  };
}
