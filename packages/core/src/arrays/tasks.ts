// Runs a task on plain arrays, with no file and no comparison.

import { InputError, messageOf } from "../error.js";
import { type Gauge, numberOf } from "../measure/gauge.js";
import { totalsFor } from "../measure/totals.js";
import type { Cell, Column, Shape } from "../rows/column.js";
import type { TaskPredictions } from "../rows/predictions.js";
import { allPositions, allRows, takeRows } from "../rows/rows.js";
import { taskRows } from "../rows/task-rows.js";
import type { TaskDefinition, TaskRows, TaskSettings } from "../task.js";
import { refuseUnknownOptions } from "../tasks/bind.js";
import { bindDefined } from "../tasks/defined/task.js";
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

/**
 * A task's metrics on plain arrays, which hold a cell for each row of each role:
 * `measureTask(task, { label: [["a"], ["b"]], prediction: [["a"], []] })`. Bad input throws an `InputError`.
 */
export function measureTask(
  task: TaskDefinition,
  cells: Record<string, ArrayLike<unknown>>,
  { weights, options = {}, ...others }: Partial<TaskSettings> & { weights?: ArrayLike<number> } = {},
): TaskValues {
  refuseUnknownOptions(task, options);
  const settings = { ...others, options, threshold: others.threshold ?? task.threshold };
  const { length, columns } = readRows(task, cells, settings);
  const file: TaskPredictions = {
    kind: "task",
    task: task.id,
    source: "cells",
    length,
    cells: columns,
    weights: weightColumn(weights, length),
  };
  const { files, gauges, classes, judgeable } = bindDefined([file], task, settings, true);
  const all = allRows(file, files[0]!, null, allPositions(length));
  const rows = takeRows(all, judgeable?.(all) ?? all.picked);
  const measure = (some: Gauge[], label?: number): TaskValues["metrics"] =>
    Object.fromEntries(some.map(({ id, value }) => [id, numberOf(value(rows, label))]));
  const ofClasses = gauges.filter(({ perClass }) => perClass);
  const byClass = classes?.labels.map((name, label) => [
    name,
    { support: totalsFor(classes.ledger, rows).support[label]!, ...measure(ofClasses, label) },
  ]);
  return { metrics: measure(gauges), classes: Object.fromEntries(byClass ?? []) };
}
