// Turns one side's truth and predictions into sorted sets, whatever form the files gave them in.
import {
  type Column,
  canonicalLabel,
  findLabel,
  InputError,
  quote,
  quoteList,
  suggestion,
  type TaskDefinition,
  type TaskRows,
  type TaskSettings,
} from "@predgate/core";
import {
  completeScores,
  type Listed,
  listFrom,
  listNames,
  type Matrix,
  meets,
  type RowError,
  readForm,
  readVectors,
  rename,
} from "./forms.js";
import { dropLabels, holdsLabel, readMarker, takeIgnored } from "./ignored.js";
import { readLabelNames } from "./options.js";
import { packSets, unpackSets } from "./sets.js";

type Form = Listed | Matrix;

const DEFAULT_THRESHOLD = 0.5;

/** The first value that is neither 0 nor 1, or −1. NaN stands for no value. */
function findScore(values: Float64Array): number {
  for (let at = 0; at < values.length; at++) {
    const value = values[at]!;
    if (value * (value - 1) !== 0 && !Number.isNaN(value)) return at;
  }
  return -1;
}

function findOutOfRange(values: Float64Array): number {
  for (let at = 0; at < values.length; at++) if (values[at]! < 0 || values[at]! > 1) return at;
  return -1;
}

/** The first number that `find` picks, with its place. */
function locate(form: Form, find: (values: Float64Array) => number) {
  if (form instanceof Map) {
    for (const [label, values] of form) {
      const row = find(values);
      if (row >= 0) return { row, label, value: values[row]! };
    }
    return undefined;
  }
  const at = find(form.scores);
  if (at < 0) return undefined;
  const row = form.offsets.findIndex((offset) => offset > at) - 1;
  return { row, label: form.names[form.codes[at]!]!, value: form.scores[at]! };
}

function nameNumbers(form: Form, names: string[] | undefined): Form {
  if (!names) return form;
  return rename(form, (label) => {
    // Hugging Face calls the labels of a model that has no names LABEL_0, LABEL_1 and so on.
    const number = /^(?:LABEL_)?(\d+)$/.exec(label)?.[1];
    if (number === undefined) return label;
    const name = names[Number(number)];
    if (name !== undefined) return name;
    throw new InputError(`there is a label ${number}, but the option \`labels\` names only 0 to ${names.length - 1}.`);
  });
}

/** Gives each predicted column the name of its column in the truth. */
function matchColumns(truth: Matrix, predicted: Matrix): Matrix {
  const names = [...truth.keys()];
  const matched: Matrix = new Map();
  for (const [name, values] of predicted) {
    const label = findLabel(name, names);
    if (label === undefined || matched.has(label)) {
      const fix = /^\d+$/.test(name)
        ? "Name numbered columns with `labels` under `task-options`."
        : "Give each label the same name in both, and remove other columns of numbers.";
      throw new InputError(
        `the predictions have the label ${quote(name)}, but the truth has no such column.${suggestion(name, names)} ` +
          `It has ${quoteList(names)}. ${fix}`,
      );
    }
    matched.set(label, values);
  }
  return matched;
}

function chooseThresholds(predicted: Form, truth: Form, { threshold }: TaskSettings): (label: string) => number {
  if (typeof threshold !== "object") return () => threshold ?? DEFAULT_THRESHOLD;
  const names = [...new Set([...listNames(predicted), ...listNames(truth)])];
  const entries = Object.entries(threshold).map(([name, value]): [string, number] => {
    const label = findLabel(name, names);
    if (label !== undefined) return [label, value];
    const hint = suggestion(canonicalLabel(name), names) || ` The labels are ${quoteList(names)}.`;
    throw new InputError(`\`threshold\` names ${quote(name)}, which is not a label.${hint}`);
  });
  const byLabel = new Map(entries);
  return (label) => byLabel.get(label) ?? DEFAULT_THRESHOLD;
}

function toSets(form: Form, length: number, threshold: (label: string) => number): Column {
  if (form instanceof Map) return packSets(listFrom(form, length, threshold));
  const { names, codes, scores } = form;
  const least = names.map(threshold);
  return packSets(form, (at) => Number.isNaN(scores[at]) || meets(scores[at]!, least[codes[at]!]!));
}

function toRecords(matrix: Matrix): Column {
  const fields = [...matrix].map(([label, values]) => [label, { type: "numbers", values }]);
  return { type: "records", fields: Object.fromEntries(fields) };
}

function readForms(rows: TaskRows, settings: TaskSettings, inTruth: RowError, inPrediction: RowError): [Form, Form] {
  let truth = readForm(rows.columns.label!, inTruth);
  let predicted = readForm(rows.columns.prediction!, inPrediction);
  const trueVectors = truth instanceof Map ? undefined : readVectors(truth, rows, 2, inTruth, readMarker(settings));
  truth = trueVectors ?? truth;
  // Beside a truth of sets, `[0, 1]` in every row is a model that always predicts both labels.
  const leastWidth = trueVectors ? 2 : 3;
  const vectors =
    predicted instanceof Map ? undefined : readVectors(predicted, rows, leastWidth, inPrediction, readMarker(settings));
  predicted = vectors ?? predicted;
  if (trueVectors && vectors && vectors.size !== trueVectors.size) {
    throw inPrediction(
      0,
      `it has ${vectors.size} numbers, but the truth has ${trueVectors.size}. Give one for each label.`,
    );
  }
  const names = readLabelNames(settings);
  return [nameNumbers(truth, names), nameNumbers(predicted, names)];
}

export const arrangeSets: NonNullable<TaskDefinition["arrange"]> = (rows, settings, errorAt) => {
  const inTruth: RowError = (row, message) => errorAt("label", row, message);
  const inPrediction: RowError = (row, message) => errorAt("prediction", row, message);
  let [truth, predicted] = readForms(rows, settings, inTruth, inPrediction);
  const columns = { ...rows.columns };
  const marker = readMarker(settings);
  const marked =
    marker !== undefined && truth instanceof Map ? takeIgnored(truth, rows.length, Number(marker)) : undefined;
  truth = marked?.truth ?? truth;

  if (truth instanceof Map && rows.columns.label!.type === "records") {
    // A file of truth may hold other numbers, such as an age. The predicted columns say which are labels.
    if (predicted instanceof Map) predicted = matchColumns(truth, predicted);
    const named = new Set(listNames(predicted));
    const others = [...truth].filter(([name, values]) => !named.has(name) && findScore(values) < 0);
    const labels = [...truth].filter(([name]) => named.has(name));
    truth = new Map(predicted instanceof Map ? labels : [...labels, ...others]);
    if (predicted instanceof Map && others.length > 0) columns.unmeasured = toRecords(new Map(others));
  }

  if (truth instanceof Map && predicted instanceof Map) {
    columns.labelColumns = { type: "categories", values: [...predicted.keys()], codes: new Int32Array(rows.length) };
  }

  const soft = locate(truth, findScore);
  if (soft) {
    const found = `the truth has ${soft.value} for the label ${quote(soft.label)}`;
    const fix = Number.isInteger(soft.value)
      ? "If that marks a cell which was not judged, name it with `ignore-label`."
      : "Check that the truth and the predictions are not swapped.";
    throw inTruth(soft.row, `${found}. It must be 0 or 1. ${fix}`);
  }
  columns.label = toSets(truth, rows.length, () => 1);

  if (marked && predicted instanceof Map) predicted = takeIgnored(predicted, rows.length, Number(marker)).truth;
  const hasScores = locate(predicted, findScore) !== undefined;
  const outside = hasScores && settings.threshold === undefined && locate(predicted, findOutOfRange);
  if (outside) {
    const found = `the label ${quote(outside.label)} has the score ${outside.value}, which is not from 0 to 1`;
    throw inPrediction(outside.row, `${found}. If these are logits, save their sigmoid, or set \`threshold: 0\`.`);
  }
  columns.prediction = toSets(
    predicted,
    rows.length,
    hasScores ? chooseThresholds(predicted, truth, settings) : () => 1,
  );
  if (marker !== undefined) {
    const measured = new Set(listNames(truth));
    const ignored = marked && dropLabels(marked.ignored, (_, label) => !measured.has(label));
    const isIgnored = (row: number, label: string): boolean =>
      ignored ? holdsLabel(ignored, row, label) : label === marker;
    for (const role of ["label", "prediction"])
      columns[role] = packSets(dropLabels(unpackSets(columns[role]), isIgnored));
    if (ignored) columns.ignored = packSets(ignored);
  }
  const scores = predicted instanceof Map ? predicted : completeScores(predicted, rows);
  if (hasScores && scores) columns.scores = toRecords(scores);
  return columns;
};
