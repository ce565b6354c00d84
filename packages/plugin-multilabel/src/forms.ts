// Brings a column, as the file gave it, into one of two forms: labels listed by row, or a number for each label.
import { type Column, canonicalLabel, quote, type TaskRows } from "@predgate/core";
import type { LabelSets } from "./sets.js";

/** `scores` runs beside `codes`, and is NaN for a label that is only listed. */
export interface Listed extends LabelSets {
  scores: Float64Array;
}

/** For each label, a number for each row. */
export type Matrix = Map<string, Float64Array>;

export type RowError = (row: number, message: string) => Error;

type ColumnOfType<Type> = Extract<Column, { type: Type }>;

export function readForm(column: Column, errorAt: RowError): Listed | Matrix {
  if (column.type === "records") {
    const matrix: Matrix = new Map();
    for (const [name, field] of Object.entries(column.fields)) {
      const label = canonicalLabel(name);
      if (matrix.has(label)) throw errorAt(0, `two columns stand for the label ${quote(label)}. Rename one.`);
      matrix.set(label, (field as ColumnOfType<"numbers">).values);
    }
    return matrix;
  }
  const { offsets, items } = column as ColumnOfType<"lists">;
  const { fields } = items as ColumnOfType<"records">;
  const { values, codes } = fields.label as ColumnOfType<"categories">;
  return {
    names: values.map(canonicalLabel),
    codes,
    offsets,
    scores: (fields.score as ColumnOfType<"numbers">).values,
  };
}

/** How many items every row has, or 0 where rows differ. */
function findWidth({ offsets }: Listed, { length, missing }: TaskRows): number {
  let width: number | undefined;
  for (let row = 0; row < length; row++) {
    const size = offsets[row + 1]! - offsets[row]!;
    if (size === 0 && missing?.[row]) continue;
    width ??= size;
    if (size !== width) return 0;
  }
  return width ?? 0;
}

const USUAL_MARKERS = ["-1", "-100"];

const isFlag = (name: string): boolean => name === "0" || name === "1";

/** Whether a row holds 0 or 1 twice, which no set of labels does. */
function repeatsFlags({ names, codes, offsets }: Listed, { length }: TaskRows): boolean {
  for (let row = 0; row < length; row++) {
    const flags = codes.slice(offsets[row], offsets[row + 1]).filter((code) => isFlag(names[code]!));
    if (new Set(flags).size < flags.length) return true;
  }
  return false;
}

/**
 * Reads lists such as `[0, 1, 0]` and `[0.1, 0.9, 0.2]` as a number for each label, if every row has the same length,
 * of at least `leastWidth`. Taken as sets, nearly all such rows would be {0, 1}, and every model would look perfect.
 */
export function readVectors(
  listed: Listed,
  rows: TaskRows,
  leastWidth: number,
  errorAt: RowError,
  marker?: string,
): Matrix | undefined {
  const { names, codes, offsets, scores } = listed;
  const width = findWidth(listed, rows);
  if (width === 0) refuseUnevenFlags(listed, rows, errorAt);
  if (width < leastWidth || !names.every((name) => /^-?\d+$/.test(name))) return undefined;
  const numbers = names.map(Number);
  // A marker for "not judged" is read too. Unless `ignore-label` names it, it is refused afterwards.
  const hasOwnMarker = names.filter((name) => !isFlag(name)).length === 1 && repeatsFlags(listed, rows);
  const isCell = names.map((name) => hasOwnMarker || isFlag(name) || name === marker || USUAL_MARKERS.includes(name));
  const columns = Array.from({ length: width }, () => new Float64Array(rows.length));
  for (let row = 0; row < rows.length; row++) {
    for (let at = offsets[row]!, position = 0; at < offsets[row + 1]!; at++, position++) {
      const number = numbers[codes[at]!]!;
      const isScored = !Number.isNaN(scores[at]);
      if (isScored ? number !== position : !isCell[codes[at]!]) return undefined;
      columns[position]![row] = isScored ? scores[at]! : number;
    }
  }
  return new Map(columns.map((column, position) => [String(position), column]));
}

function refuseUnevenFlags({ names, offsets }: Listed, { length, missing }: TaskRows, errorAt: RowError): void {
  if (!names.every(isFlag)) return;
  const sizes = Array.from({ length }, (_, row) => offsets[row + 1]! - offsets[row]!);
  const width = sizes.find((size) => size > 2);
  if (width === undefined) return;
  const row = sizes.findIndex((size, index) => size !== width && !missing?.[index]);
  throw errorAt(row, `this list has ${sizes[row]} flags, but another has ${width}. Give a 0 or 1 for every label.`);
}

/** The scores by label, if every row scores every label. A ranking needs them all. */
export function completeScores(listed: Listed, rows: TaskRows): Matrix | undefined {
  const { names, codes, offsets, scores } = listed;
  if (names.length === 0 || findWidth(listed, rows) !== names.length || scores.some(Number.isNaN)) return undefined;
  const columns = names.map(() => new Float64Array(rows.length).fill(Number.NaN));
  for (let row = 0; row < rows.length; row++) {
    for (let at = offsets[row]!; at < offsets[row + 1]!; at++) {
      const column = columns[codes[at]!]!;
      if (!Number.isNaN(column[row])) return undefined;
      column[row] = scores[at]!;
    }
  }
  const matrix = new Map(names.map((name, code) => [name, columns[code]!]));
  return matrix.size === names.length ? matrix : undefined;
}

/** A score in single precision holds 0.7 as 0.69999999, which meets 0.7. */
export const meets = (score: number, threshold: number): boolean =>
  score >= threshold || score === Math.fround(threshold);

/** Fills `found` with the rows whose value is at least `least`, and gives how many there are. */
function findRows(values: Float64Array, least: number, found: Int32Array): number {
  let count = 0;
  // Every row is written and only some are kept, which spares a branch that cannot be predicted.
  for (let row = 0; row < values.length; row++) {
    found[count] = row;
    count += +meets(values[row]!, least);
  }
  return count;
}

/** Lists the labels whose number is at least their threshold. */
export function listFrom(matrix: Matrix, length: number, threshold: (label: string) => number): LabelSets {
  const found = new Int32Array(length);
  const holders = [...matrix].map(([label, values]) => found.slice(0, findRows(values, threshold(label), found)));
  const offsets = new Uint32Array(length + 1);
  for (const rows of holders) for (let at = 0; at < rows.length; at++) offsets[rows[at]! + 1]!++;
  for (let row = 0; row < length; row++) offsets[row + 1]! += offsets[row]!;
  const next = offsets.slice();
  const codes = new Int32Array(offsets[length]!);
  for (const [code, rows] of holders.entries()) {
    for (let at = 0; at < rows.length; at++) codes[next[rows[at]!]!++] = code;
  }
  return { names: [...matrix.keys()], codes, offsets };
}

export function listNames(form: Listed | Matrix): string[] {
  return form instanceof Map ? [...form.keys()] : form.names;
}

export function rename(form: Listed | Matrix, newName: (name: string) => string): Listed | Matrix {
  if (form instanceof Map) return new Map([...form].map(([name, values]) => [newName(name), values]));
  return { ...form, names: form.names.map(newName) };
}
