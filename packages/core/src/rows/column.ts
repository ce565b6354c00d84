import { takeIds } from "./ids.js";

/** One cell as plain data, as JSON would hold it. `null` is an empty cell. */
export type Cell = number | string | boolean | null | Cell[] | { [field: string]: Cell };

/**
 * A column, packed in typed arrays. Text and lists keep row `i` between `offsets[i]` and `offsets[i + 1]`, and
 * categories keep it as `values[codes[i]]`. A missing number is NaN.
 */
export type Column =
  | { type: "numbers"; values: Float64Array }
  | { type: "categories"; values: string[]; codes: Int32Array }
  | { type: "text"; bytes: Uint8Array; offsets: Uint32Array }
  | { type: "lists"; offsets: Uint32Array; items: Column }
  | { type: "records"; fields: Record<string, Column> };

/** How cells are packed. A `category` is short text that repeats, such as a label. */
export type Shape = "number" | "category" | "text" | { list: Shape } | { record: Record<string, Shape> };

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** One row of a column, as plain data. */
export function cellAt(column: Column, row: number): Cell {
  switch (column.type) {
    case "numbers":
      return column.values[row]!;
    case "categories":
      return column.values[column.codes[row]!]!;
    case "text":
      return decoder.decode(column.bytes.subarray(column.offsets[row], column.offsets[row + 1]));
    case "lists": {
      const items: Cell[] = [];
      for (let at = column.offsets[row]!; at < column.offsets[row + 1]!; at++) items.push(cellAt(column.items, at));
      return items;
    }
    case "records": {
      // A copy has each field as its own key, whatever its name, and is far quicker to make than a new object.
      const record: Record<string, unknown> = { ...column.fields };
      for (const name in record) record[name] = cellAt(column.fields[name]!, row);
      return record as Cell;
    }
  }
}

/** The given rows of a typed array, in that order. */
export function take<T extends Int32Array | Float64Array | Uint8Array>(values: T, rows: Int32Array): T {
  const taken = new (values.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]!]!;
  return taken;
}

/** A copy of a typed array that is full, with as much room again. */
export function doubled<T extends Int32Array | Float64Array>(full: T): T {
  const larger = new (full.constructor as new (length: number) => T)(2 * full.length);
  larger.set(full);
  return larger;
}

/** For some rows of a column of ranges: their new offsets, and the old position of each item. */
function takeRanges(old: Uint32Array, rows: Int32Array): { offsets: Uint32Array; positions: Int32Array } {
  const offsets = new Uint32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) offsets[i + 1] = offsets[i]! + old[rows[i]! + 1]! - old[rows[i]!]!;
  const positions = new Int32Array(offsets[rows.length]!);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = old[rows[i]!]!; to < offsets[i + 1]!; ) positions[to++] = from++;
  }
  return { offsets, positions };
}

function joinOffsets(a: Uint32Array, b: Uint32Array, shift: number): Uint32Array {
  return join(
    a.subarray(0, -1),
    b.map((offset) => offset + shift),
  );
}

function join<T extends Int32Array | Uint32Array | Float64Array | Uint8Array>(a: T, b: T): T {
  const both = new (a.constructor as new (length: number) => T)(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return both;
}

/** The rows of one column and then another's. `null` if they are packed differently. */
export function joinColumns(a: Column, b: Column): Column | null {
  if (a.type === "numbers" && b.type === "numbers") return { ...a, values: join(a.values, b.values) };
  if (a.type === "categories" && b.type === "categories") {
    const codes = new Map([...new Set([...a.values, ...b.values])].map((value, code) => [value, code]));
    const recode = (own: typeof a): Int32Array => own.codes.map((code) => codes.get(own.values[code]!)!);
    return { ...a, values: [...codes.keys()], codes: join(recode(a), recode(b)) };
  }
  if (a.type === "text" && b.type === "text") {
    const bytes = a.bytes.subarray(0, a.offsets.at(-1));
    return { ...a, bytes: join(bytes, b.bytes), offsets: joinOffsets(a.offsets, b.offsets, bytes.length) };
  }
  if (a.type === "lists" && b.type === "lists") {
    const used = Int32Array.from({ length: a.offsets.at(-1)! }, (_, at) => at);
    const items = joinColumns(takeColumn(a.items, used), b.items);
    return items && { ...a, items, offsets: joinOffsets(a.offsets, b.offsets, a.offsets.at(-1)!) };
  }
  if (a.type !== "records" || b.type !== "records") return null;
  const fields = Object.entries(a.fields).map(([name, own]) => [
    name,
    b.fields[name] && joinColumns(own, b.fields[name]),
  ]);
  const isWhole = fields.length === Object.keys(b.fields).length && fields.every(([, field]) => field);
  return isWhole ? { ...a, fields: Object.fromEntries(fields) } : null;
}

/** The given rows of a column, in that order. */
export function takeColumn(column: Column, rows: Int32Array): Column {
  switch (column.type) {
    case "numbers":
      return { ...column, values: take(column.values, rows) };
    case "categories":
      return { ...column, codes: take(column.codes, rows) };
    case "text":
      return { type: "text", ...takeIds(column, rows) };
    case "lists": {
      const { offsets, positions } = takeRanges(column.offsets, rows);
      return { type: "lists", offsets, items: takeColumn(column.items, positions) };
    }
    case "records": {
      const fields = Object.entries(column.fields).map(([name, field]) => [name, takeColumn(field, rows)]);
      return { type: "records", fields: Object.fromEntries(fields) };
    }
  }
}

/** The values of a column of numbers, or of lists of them. */
export const numbersIn = (column: Column): Float64Array =>
  ((column.type === "lists" ? column.items : column) as Column & { type: "numbers" }).values;
