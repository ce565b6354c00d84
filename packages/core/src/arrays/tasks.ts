// Runs a task on plain arrays, with no file and no comparison.
import { InputError, messageOf } from "../error.js";
import { numberOf } from "../measure/gauge.js";
import type { Measured } from "../plugin.js";
import { type Cell, type Column, type Shape, take } from "../rows/column.js";
import { rowsWhere } from "../rows/rows.js";
import { taskRows } from "../rows/task-rows.js";
import type {
  Scorer,
  Tally,
  TaskDefinition,
  TaskMetric,
  TaskRows,
  TaskSettings,
  TaskSetup,
  Totals,
  WeightedMetric,
} from "../task.js";
import { quote } from "../wording.js";
import { weightColumn } from "./checks.js";

export interface TaskValues {
  /** By id. `null` where the metric has no value on these rows. */
  metrics: Record<string, number | null>;
  /** For each class: its `support`, and each metric that has a value for one class. */
  classes: Record<string, Record<string, number | null>>;
}

function countOffsets(lists: ArrayLike<unknown>[]): Uint32Array {
  const offsets = new Uint32Array(lists.length + 1);
  for (const [row, list] of lists.entries()) offsets[row + 1] = offsets[row]! + list.length;
  return offsets;
}

export function pack(cells: Cell[], shape: Shape): Column {
  if (shape === "number") {
    return { type: "numbers", values: Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN)) };
  }
  if (shape === "category") {
    const texts = cells.map((cell) => String(cell ?? ""));
    const known = new Map([...new Set(texts)].map((text, code) => [text, code]));
    return { type: "categories", values: [...known.keys()], codes: Int32Array.from(texts, (text) => known.get(text)!) };
  }
  if (shape === "text") {
    const encoder = new TextEncoder();
    const texts = cells.map((cell) => encoder.encode(String(cell ?? "")));
    const offsets = countOffsets(texts);
    const bytes = new Uint8Array(offsets[texts.length]!);
    for (const [row, text] of texts.entries()) bytes.set(text, offsets[row]);
    return { type: "text", bytes, offsets };
  }
  if ("list" in shape) {
    const lists = cells.map((cell) => (cell ?? []) as Cell[]);
    return { type: "lists", offsets: countOffsets(lists), items: pack(lists.flat(), shape.list) };
  }
  const fields = Object.entries(shape.record).map(([name, field]) => {
    const values = cells.map((cell) => (cell as Record<string, Cell> | null)?.[name] ?? null);
    return [name, pack(values, field)];
  });
  return { type: "records", fields: Object.fromEntries(fields) };
}

function errorAt(role: string, row: number, message: string): InputError {
  return new InputError(`The ${role} at index ${row}: ${message}`);
}

export function readRows(
  task: TaskDefinition,
  cells: Record<string, ArrayLike<unknown>>,
  settings: TaskSettings,
): TaskRows {
  const length = Object.values(cells)[0]?.length ?? 0;
  const columns: Record<string, Column> = {};
  for (const [name, role] of Object.entries(task.roles)) {
    if (role.optional && !cells[name]) continue;
    const given = cells[name] ?? [];
    if (given.length !== length) {
      throw new InputError(`The ${name} has ${given.length} values for ${length} rows. Pass one for each row.`);
    }
    const parsed = Array.from(given as ArrayLike<Cell | undefined>, (cell = null, row) => {
      const isEmpty = cell === null && !role.nullable;
      if (isEmpty && !role.optional) throw errorAt(name, row, "it is missing. Every row needs a value.");
      try {
        return !isEmpty && role.parse ? role.parse(cell, settings) : cell;
      } catch (error) {
        throw errorAt(name, row, messageOf(error));
      }
    });
    columns[name] = pack(parsed, role.shape);
  }
  return taskRows(length, task.arrange?.(taskRows(length, columns), settings, errorAt) ?? columns);
}

function addUp(setup: TaskSetup, scorer: Scorer, judged: Int32Array, weights: Float64Array | null): Totals {
  const zeros = (): Float64Array => new Float64Array(setup.classes?.length ?? 0);
  const sums = Object.fromEntries((setup.sums ?? []).map((sum) => [sum, 0]));
  const totals = { rows: 0, sums, support: zeros(), predicted: zeros(), correct: zeros() };
  let weight = 1;
  const tally: Tally = {
    add(sum, amount) {
      sums[sum]! += weight * amount;
    },
    count(label, support, predicted, correct) {
      totals.support[label]! += weight * support;
      totals.predicted[label]! += weight * predicted;
      totals.correct[label]! += weight * correct;
    },
  };
  for (const row of judged) {
    weight = weights ? weights[row]! : 1;
    totals.rows += weight;
    scorer.score(row, tally);
  }
  return totals;
}

/** A metric's value, overall or for one class. */
type Measurer = (label?: number) => Measured;

function measureRows(metric: WeightedMetric, weights: Float64Array | null): Measurer {
  return (label) => metric.value(weights, label);
}

function measureTotals(metric: Exclude<TaskMetric, { fromRows: unknown }>, totals: Totals): Measurer {
  const { support, predicted, correct } = totals;
  return (label) =>
    label === undefined
      ? metric.fromTotals(totals)
      : metric.ofClass!({ support: support[label]!, predicted: predicted[label]!, correct: correct[label]! });
}

/**
 * A task's metrics on plain arrays, which hold a cell for each row of each role:
 * `measureTask(task, { label: [["a"], ["b"]], prediction: [["a"], []] })`. Bad input throws an `InputError`.
 */
export function measureTask(
  task: TaskDefinition,
  cells: Record<string, ArrayLike<unknown>>,
  { weights, options = {}, ...others }: Partial<TaskSettings> & { weights?: ArrayLike<number> } = {},
): TaskValues {
  const unknown = Object.keys(options).find((key) => !task.options?.includes(key));
  if (unknown !== undefined) throw new InputError(`The task ${quote(task.id)} has no option ${quote(unknown)}.`);
  const settings = { ...others, options, threshold: others.threshold ?? task.threshold };
  const rows = readRows(task, cells, settings);
  const rowWeights = weightColumn(weights, rows.length) ?? null;
  const setup = task.setUp([rows], settings);
  const scorer = setup.scorer(rows);
  const judged = rowsWhere(rows.length, (row) => !scorer.leavesOut?.(row));
  const totals = addUp(setup, scorer, judged, rowWeights);
  const judgedWeights = rowWeights && take(rowWeights, judged);

  const measurers = setup.metrics.map((metric) => ({
    id: metric.id,
    hasClasses: "fromRows" in metric ? metric.perClass : metric.ofClass,
    value:
      "fromRows" in metric ? measureRows(metric.fromRows(rows, judged), judgedWeights) : measureTotals(metric, totals),
  }));
  const metrics = measurers.map(({ id, value }) => [id, numberOf(value())]);
  const classes = (setup.classes ?? []).map((name, label) => {
    const values = measurers
      .filter(({ hasClasses }) => hasClasses)
      .map(({ id, value }) => [id, numberOf(value(label))]);
    return [name, { support: totals.support[label]!, ...Object.fromEntries(values) }];
  });
  return { metrics: Object.fromEntries(metrics), classes: Object.fromEntries(classes) };
}
