// Turns each column into small whole numbers, so that any value or range of it can be summed from one histogram.
import type { Column } from "@predgate/core";

export const MIN_SEGMENT_ROWS = 20;

const MAX_VALUES = 10_000;
const ROWS_PER_BIN = 100;
const BINS = { min: 10, max: 100 };
/** The steps of the search for a bin halve from here, and must add up to the most bins. */
const FIRST_STEP = 64;
const QUANTILE_SAMPLE = 4000;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?$/;

/** One way to cut a column: by its single values, or by ranges of its bins. */
export interface Feature {
  column: string;
  kind: "values" | "ranges";
  /** For each row, its value or bin from 1 to `size`. It is 0 for a rare value, and in ranges for an empty cell. */
  codes: Uint16Array;
  size: number;
  /** For ranges, the number that orders each row. */
  keys?: Float64Array;
  /** A row's cell. An empty one is NaN among numbers, and "" among text. */
  cell(row: number): string | number;
}

type Coding = Pick<Feature, "kind" | "codes" | "size" | "keys">;

/** Numbers the values that enough rows have. `indices` points into `distinct` values. */
function codeValues(indices: Int32Array, distinct: number, counts: Float64Array | null): Coding {
  const rows = new Float64Array(distinct);
  for (let row = 0; row < indices.length; row++) rows[indices[row]!]! += counts ? counts[row]! : 1;
  const common = [...rows.keys()].filter((index) => rows[index]! >= MIN_SEGMENT_ROWS);
  const kept = common.sort((a, b) => rows[b]! - rows[a]!).slice(0, MAX_VALUES);
  const codeByIndex = new Uint16Array(distinct);
  for (const [place, index] of kept.entries()) codeByIndex[index] = place + 1;
  const codes = new Uint16Array(indices.length);
  for (let row = 0; row < indices.length; row++) codes[row] = codeByIndex[indices[row]!]!;
  return { kind: "values", codes, size: kept.length };
}

function hasFraction(values: Float64Array): boolean {
  for (let row = 0; row < values.length; row++) if (values[row]! > Math.floor(values[row]!)) return true;
  return false;
}

/** Whole numbers may be codes, such as a store's, so each is a value, as is the empty cell. Others get no code. */
function codeNumbers(values: Float64Array, counts: Float64Array | null): Coding {
  const areCodes = !hasFraction(values);
  if (!areCodes && !values.includes(Number.NaN)) return { kind: "values", codes: new Uint16Array(), size: 0 };
  const indexByValue = new Map<number, number>();
  const indices = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    if (!Number.isNaN(value) && !(areCodes && Number.isFinite(value))) continue;
    let index = indexByValue.get(value);
    if (index === undefined && (indexByValue.size < MAX_VALUES || Number.isNaN(value))) {
      index = indexByValue.size + 1;
      indexByValue.set(value, index);
    }
    indices[row] = index ?? 0;
  }
  const coding = codeValues(indices, indexByValue.size + 1, counts);
  const rest = coding.codes[indices.indexOf(0)];
  return rest ? { ...coding, codes: coding.codes.map((code) => (code === rest ? 0 : code)) } : coding;
}

/** The lowest value of each bin but the first, from the quantiles of evenly spread rows. */
function findEdges(keys: Float64Array): number[] {
  const stride = Math.max(1, keys.length / QUANTILE_SAMPLE);
  const spread = Float64Array.from({ length: keys.length / stride }, (_, at) => keys[Math.floor(at * stride)]!);
  const sorted = spread.filter(Number.isFinite).sort();
  const bins = Math.min(BINS.max, Math.max(BINS.min, Math.round(keys.length / ROWS_PER_BIN)));
  const quantiles = Array.from({ length: bins }, (_, bin) => sorted[Math.floor((bin * sorted.length) / bins)]!);
  return [...new Set(quantiles)].slice(1);
}

/** One step of a binary search for every key. Keys do not wait for each other, and no branch can be mispredicted. */
function stepUp(codes: Uint16Array, keys: Float64Array, lowest: Float64Array, step: number): void {
  for (let row = 0; row < keys.length; row++)
    codes[row]! += Math.imul(step, +(lowest[codes[row]! + step]! <= keys[row]!));
}

function codeRanges(keys: Float64Array): Coding {
  const edges = findEdges(keys);
  // The lowest key of each code. An empty cell reaches none of them, and so keeps the code 0.
  const lowest = new Float64Array(2 * FIRST_STEP).fill(Number.NaN);
  lowest.set([-Infinity, ...edges], 1);
  const codes = new Uint16Array(keys.length);
  for (let step = FIRST_STEP; step > 0; step >>= 1) stepUp(codes, keys, lowest, step);
  return { kind: "ranges", codes, size: edges.length + 1, keys };
}

/** Each row's time, where every cell is an ISO date or empty. */
function parseDates(values: string[], codes: Int32Array): Float64Array | null {
  if (!values.every((value) => value === "" || ISO_DATE.test(value))) return null;
  const times = values.map((value) => Date.parse(value.replace(" ", "T")));
  return Float64Array.from(codes, (code) => times[code]!);
}

/** The ways to cut one column. Long text and lists have none. */
export function listFeatures(name: string, column: Column, counts: Float64Array | null): Feature[] {
  let codings: Coding[];
  let cell: Feature["cell"];
  if (column.type === "numbers") {
    codings = [codeNumbers(column.values, counts), codeRanges(column.values)];
    cell = (row) => column.values[row]!;
  } else if (column.type === "categories") {
    const times = parseDates(column.values, column.codes);
    codings = [codeValues(column.codes, column.values.length, counts), ...(times ? [codeRanges(times)] : [])];
    cell = (row) => column.values[column.codes[row]!]!;
  } else return [];
  const useful = codings.filter(({ kind, size }) => size >= (kind === "ranges" ? 2 : 1));
  return useful.map((coding) => ({ ...coding, column: name, cell }));
}
