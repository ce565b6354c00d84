import { canonicalLabel } from "@predgate/core";
import { packIds } from "../../../test/support/ids.js";

const categories = (column) => {
  const values = [...new Set(column.map(String))];
  return { values, codes: Int32Array.from(column, (value) => values.indexOf(String(value))) };
};

/** A column of numbers, or of a list of repeats for each row. */
function numbers(cells) {
  const items = { type: "numbers", values: Float64Array.from(cells.flat()) };
  if (!Array.isArray(cells[0])) return items;
  const offsets = Uint32Array.from(range(cells.length + 1), (row) => cells.slice(0, row).flat().length);
  return { type: "lists", offsets, items };
}

/** One side from plain columns. `values` makes it a regression, and with no `truth` it has only measures. */
export function side({
  truth,
  predicted,
  scores,
  ids,
  weights,
  counts,
  runs,
  splits,
  slices = {},
  values = false,
  threshold,
  groups,
  guessedIds,
  measures = {},
}) {
  const common = {
    source: "p.csv",
    length: (truth ?? ids).length,
    ids: ids && packIds(ids.map(String)),
    guessedIds: guessedIds && packIds(guessedIds.map(String)),
    groups: groups && categories(groups),
    measures: Object.fromEntries(Object.entries(measures).map(([id, cells]) => [id, numbers(cells)])),
    weights: weights && Float64Array.from(weights),
    counts: counts && Float64Array.from(counts),
    runs: runs && categories(runs),
    splits: splits && categories(splits),
    slices: Object.fromEntries(Object.entries(slices).map(([name, column]) => [name, categories(column)])),
  };
  if (!truth) return { predictions: { ...common, kind: "task", task: "measures", cells: {} } };
  if (values)
    return {
      predictions: {
        ...common,
        kind: "values",
        truth: Float64Array.from(truth),
        predicted: Float64Array.from(predicted),
      },
    };
  const { values: labels, codes } = categories([...truth, ...(predicted ?? [])].map(canonicalLabel));
  const predictions = {
    ...common,
    kind: "classes",
    labels,
    truth: codes.slice(0, truth.length),
    predicted: predicted && codes.slice(truth.length),
    scores: scores && { logits: false, columns: [{ label: null, values: Float64Array.from(scores) }] },
  };
  return { predictions, threshold };
}

/** Both sides' columns from cells of `[truth, base, head, rows, slice value]`. */
export function columnsOf(cells) {
  const rows = cells.flatMap((cell) => Array(cell[3]).fill(cell));
  const shared = { ids: rows.map((_, row) => `r${row}`), truth: rows.map((row) => row[0]) };
  if (cells[0][4] !== undefined) shared.slices = { lang: rows.map((row) => row[4]) };
  return [1, 2].map((column) => ({ ...shared, predicted: rows.map((row) => row[column]) }));
}

export const sidesOf = (cells) => columnsOf(cells).map(side);

/** 100 positive and 100 negative rows. The base has recall 0.8, and the PR breaks and fixes some positives. */
export const flipping = (broken, fixed = 0) => [
  [1, 1, 1, 80 - broken],
  [1, 1, 0, broken],
  [1, 0, 1, fixed],
  [1, 0, 0, 20 - fixed],
  [0, 0, 0, 100],
];

/** Keeps or reorders the rows of plain columns. */
export function pick(columns, rows) {
  const taken = (column) => (Array.isArray(column) ? rows.map((row) => column[row]) : pick(column, rows));
  return Object.fromEntries(
    Object.entries(columns).map(([name, column]) => [name, typeof column === "object" ? taken(column) : column]),
  );
}

export const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
export const statuses = ({ gates }) => Object.fromEntries(gates.map(({ name, status }) => [name, status]));
export const gateOf = ({ gates }, name) => gates.find((gate) => gate.name === name);
export const findingOf = ({ findings }, code) => findings.find((finding) => finding.code === code);

/** A mean over rows, for tests that need one without a plugin package. */
export const squaredError = {
  name: "squared",
  metrics: [
    {
      id: "squared",
      title: "Squared error",
      input: "scores",
      better: "lower",
      perRow: ({ scores, truth, positive }) =>
        scores[0].probabilities.map((p, row) => (p - (truth[row] === positive)) ** 2),
    },
    {
      id: "root",
      title: "Root error",
      input: "values",
      better: "lower",
      gated: true,
      fromMean: Math.sqrt,
      perRow: ({ truth, predicted }) => truth.map((value, row) => (value - predicted[row]) ** 2),
    },
  ],
};
