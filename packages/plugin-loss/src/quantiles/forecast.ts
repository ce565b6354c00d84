import { type Column, InputError, quote, type TaskDefinition, type TaskRows } from "@predgate/core";
import { findLevels } from "./levels.js";

/** One side's numbers. */
export interface Forecast {
  truth: Float64Array;
  /** By the level as a percentage, the lowest first. */
  quantiles: Map<number, Float64Array>;
  point: Float64Array | undefined;
}

const numbersIn = (column: Column): Float64Array => (column as Extract<Column, { type: "numbers" }>).values;
const fieldsIn = (column: Column | undefined): Record<string, Column> =>
  column?.type === "records" ? column.fields : {};

/** Puts each quantile under its level, so that the spelling of the columns is no part of the output. */
export const arrange: Required<TaskDefinition>["arrange"] = (rows, settings, errorAt) => {
  const fields = fieldsIn(rows.columns.quantiles);
  const levels = findLevels(Object.keys(fields), settings);
  if (rows.missing) {
    throw new InputError(
      "a missing forecast has no loss, so `missing-prediction: wrong` cannot count it. Forecast every row.",
    );
  }
  const { label, prediction } = rows.columns;
  const columns = [
    ["label", label],
    ["prediction", prediction],
    ...levels.map(([, name]) => ["quantiles", fields[name]]),
  ];
  for (const [role, column] of columns as [string, Column | undefined][]) {
    const row = column ? numbersIn(column).findIndex((value) => !Number.isFinite(value)) : -1;
    if (row < 0) continue;
    const value = numbersIn(column!)[row]!;
    throw errorAt(
      role,
      row,
      `${Number.isNaN(value) ? "the cell is empty" : `${quote(value)} is not finite`}. Every row needs a number here.`,
    );
  }
  const byLevel = Object.fromEntries(levels.map(([percent, name]) => [`${percent}%`, fields[name]!]));
  return { ...rows.columns, quantiles: { type: "records", fields: byLevel } };
};

export function readForecast({ columns: { label, quantiles, prediction } }: TaskRows): Forecast {
  const levels = Object.entries(fieldsIn(quantiles)).map(
    ([key, column]) => [Number.parseFloat(key), numbersIn(column)] as const,
  );
  return { truth: numbersIn(label!), quantiles: new Map(levels), point: prediction && numbersIn(prediction) };
}
