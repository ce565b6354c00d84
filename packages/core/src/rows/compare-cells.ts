import { type Cell, type Column, cellAt } from "./column.js";
import { hashBytes, hashText, mix, mixNumber } from "./hash.js";
import { sameId } from "./ids.js";

/** Whether a row of one column holds the same as a row of another. */
export type SameCell = (rowA: number, rowB: number) => boolean;

type Comparer = (a: Column, b: Column) => SameCell;

/** Whether two numbers differ by no more than their last bits, or by being saved in single precision. */
export function nearlyEqual(a: number, b: number): boolean {
  return (
    a === b || Math.abs(a - b) <= 1e-14 * Math.abs(a) || (Math.fround(a) === Math.fround(b) && Math.fround(a) !== 0)
  );
}

function sameRanges(a: Uint32Array, b: Uint32Array, sameItem: SameCell): SameCell {
  return (rowA, rowB) => {
    const length = a[rowA + 1]! - a[rowA]!;
    if (length !== b[rowB + 1]! - b[rowB]!) return false;
    for (let item = 0; item < length; item++) if (!sameItem(a[rowA]! + item, b[rowB]! + item)) return false;
    return true;
  };
}

export function cellComparer(a: Column, b: Column, within: Comparer = cellComparer): SameCell {
  if (a.type === "numbers" && b.type === "numbers") {
    const [first, second] = [a.values, b.values];
    return (rowA, rowB) => first[rowA] === second[rowB] || (Number.isNaN(first[rowA]) && Number.isNaN(second[rowB]));
  }
  if (a.type === "categories" && b.type === "categories") {
    const [first, second] = [a.codes, b.codes];
    if (a.values === b.values) return (rowA, rowB) => first[rowA] === second[rowB];
    return (rowA, rowB) => a.values[first[rowA]!] === b.values[second[rowB]!];
  }
  if (a.type === "text" && b.type === "text") return (rowA, rowB) => sameId(a, rowA, b, rowB);
  if (a.type === "lists" && b.type === "lists") return sameRanges(a.offsets, b.offsets, within(a.items, b.items));
  if (a.type === "records" && b.type === "records") {
    const names = Object.keys(a.fields);
    if (!names.every((name) => Object.hasOwn(b.fields, name))) return () => false;
    return rowComparer(
      Object.values(a.fields),
      [...new Set([...names, ...Object.keys(b.fields)])].map((name) => b.fields[name]!),
      within,
    );
  }
  const spell = (cell: Cell): string => (typeof cell === "string" ? cell : JSON.stringify(cell));
  return (rowA, rowB) => spell(cellAt(a, rowA)) === spell(cellAt(b, rowB));
}

/** `cellComparer`, but numbers need only be nearly equal, at any depth. */
export function nearComparer(a: Column, b: Column): SameCell {
  if (a.type !== "numbers" || b.type !== "numbers") return cellComparer(a, b, nearComparer);
  const isSame = cellComparer(a, b);
  return (rowA, rowB) => isSame(rowA, rowB) || nearlyEqual(a.values[rowA]!, b.values[rowB]!);
}

/** Compares whole rows, column by column. */
export function rowComparer(a: Column[], b: Column[], compare: Comparer = cellComparer): SameCell {
  if (a.length !== b.length) return () => false;
  const each = a.map((column, index) => compare(column, b[index]!));
  if (each.length === 1) return each[0]!;
  return (rowA, rowB) => {
    for (const same of each) if (!same(rowA, rowB)) return false;
    return true;
  };
}

/** Folds a row's cell into a hash. Numbers are rounded to single precision, since their last digits depend on the machine. */
export function cellHasher(column: Column): (hash: number, row: number) => number {
  switch (column.type) {
    case "numbers":
      return (hash, row) =>
        mixNumber(hash, Number.isNaN(column.values[row]) ? Infinity : Math.fround(column.values[row]!));
    case "categories": {
      const hashes = Int32Array.from(column.values, (value) => hashText(value, 0));
      return (hash, row) => mix(hash, hashes[column.codes[row]!]!);
    }
    case "text":
      return (hash, row) => mix(hash, hashBytes(column.bytes, column.offsets[row]!, column.offsets[row + 1]!, 0));
    case "lists": {
      const { offsets } = column;
      const addItem = cellHasher(column.items);
      return (start, row) => {
        let hash = mix(start, offsets[row + 1]! - offsets[row]!);
        for (let item = offsets[row]!; item < offsets[row + 1]!; item++) hash = addItem(hash, item);
        return hash;
      };
    }
    case "records": {
      const names = Object.keys(column.fields).sort();
      const fields = names.map((name) => cellHasher(column.fields[name]!));
      const ofNames = hashText(names.join("\n"), 0);
      return (start, row) => fields.reduce((hash, addField) => addField(hash, row), mix(start, ofNames));
    }
  }
}
