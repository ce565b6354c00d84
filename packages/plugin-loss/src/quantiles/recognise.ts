import { type Glance, isInputError, type Recognition } from "@predgate/core";
import { findLevels, numberIn } from "./levels.js";

const KIND = "quantile forecasts";
const SETTINGS = { task: "quantiles" };

const isNumeric = (cell: unknown): boolean => Number.isFinite(Number(String(cell).replace(",", ".")));
const isRising = (values: number[]): boolean => values.every((value, at) => at === 0 || value >= values[at - 1]!);
const addsUpToOne = (values: number[]): boolean => Math.abs(values.reduce((sum, value) => sum + value) - 1) < 0.02;

/** Names such as `p1` and `p2` may also be the scores of classes, and `q5` a question of a survey. */
export function recogniseQuantiles({ predictions, truth }: Glance): Recognition | undefined {
  const columns = predictions.columns.filter((column) => numberIn(column) !== undefined);
  const truths = (truth ?? predictions).cells([], "label");
  if (columns.length === 0 || !truths.every(isNumeric)) return undefined;
  const valuesIn = (names: string[]): number[][] =>
    predictions.rows.map((row) => names.map((name) => Number(String(row[name]).replace(",", "."))));
  const mostlyRise = (names: string[]): boolean =>
    valuesIn(names).filter(isRising).length >= 0.8 * predictions.rows.length;
  if (valuesIn(columns).every(addsUpToOne)) return undefined;
  try {
    const levels = findLevels(columns, { options: {} });
    const surroundsMedian = levels[0]![0] < 50 && levels.at(-1)![0] > 50;
    const isOnlyOutput =
      !predictions.find([], "prediction") && columns.every((column) => /^q(uantile|\d\d|0?\.)/i.test(column));
    const isSure = (surroundsMedian || isOnlyOutput) && mostlyRise(levels.map(([, column]) => column));
    return isSure ? { kind: KIND, settings: SETTINGS } : undefined;
  } catch (error) {
    if (!isInputError(error)) throw error;
    const isSure = columns.length > 1 && !predictions.find([], "prediction") && mostlyRise(columns);
    return isSure ? { kind: KIND, settings: SETTINGS, refusal: error.message } : undefined;
  }
}
