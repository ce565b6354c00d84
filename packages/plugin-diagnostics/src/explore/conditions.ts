// A segment's conditions as data, in words, and as the line of config that gates them.
import { quote } from "@predgate/core";
import type { Cut } from "./search.js";

type Value = string | number;

/** A range's ends are the least and the greatest value in the segment. */
export type Condition = { column: string; equals: Value } | { column: string; min: Value; max: Value };

/** A condition, with only those ends of a range that leave rows out. */
interface Bounds {
  column: string;
  equals?: Value;
  min?: Value;
  max?: Value;
  /** No number, whether the file spells that as a blank, `NA` or `null`. */
  empty?: true;
}

const SHOWN_LENGTH = 60;

function findEnds({ feature, first, last }: Cut): [number, number] {
  const { codes, keys } = feature;
  let [least, greatest] = [-1, -1];
  for (let row = 0; row < codes.length; row++) {
    if (codes[row]! < first || codes[row]! > last) continue;
    if (!keys) return [row, row];
    // An infinity lies in an outer bin, whose open end needs no value.
    if (!Number.isFinite(keys[row])) continue;
    if (least < 0 || keys[row]! < keys[least]!) least = row;
    if (greatest < 0 || keys[row]! > keys[greatest]!) greatest = row;
  }
  return [least, greatest];
}

function describeBounds({ column, equals, min, max, empty }: Bounds): string {
  if (empty) return `${quote(column, SHOWN_LENGTH)} has no number`;
  if (equals === "") return `${quote(column, SHOWN_LENGTH)} is empty`;
  if (equals !== undefined) return quote(`${column} = ${equals}`);
  if (max === undefined) return quote(`${column} ≥ ${min}`);
  return quote(min === undefined ? `${column} ≤ ${max}` : `${min} ≤ ${column} ≤ ${max}`);
}

/** Text is left bare only where YAML would read it back as the same text. */
function toYaml(value: Value | boolean): string {
  if (typeof value !== "string") return String(value);
  const isPlain = /^\p{L}[\p{L}\p{N}_.=/-]*$/u.test(value) && !/^(?:true|false|null)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

function toSlice({ column, equals, ...ends }: Bounds): string {
  if (typeof equals === "string") return toYaml(`${column}=${equals}`);
  // A number is gated as a range, since its file may spell it `3` or `3.0`.
  const fields = Object.entries({ column, ...(equals === undefined ? ends : { min: equals, max: equals }) });
  return `{ ${fields.map(([key, value]) => `${key}: ${toYaml(value)}`).join(", ")} }`;
}

function readCut(cut: Cut): { condition: Condition; bounds: Bounds } {
  const { column, size, cell } = cut.feature;
  const [min, max] = findEnds(cut).map(cell) as [Value, Value];
  if (Number.isNaN(min)) return { condition: { column, equals: "" }, bounds: { column, empty: true } };
  if (min === max) return { condition: { column, equals: min }, bounds: { column, equals: min } };
  const hasMax = cut.last < size;
  const hasMin = cut.first > 1 || !hasMax;
  return { condition: { column, min, max }, bounds: { column, ...(hasMin && { min }), ...(hasMax && { max }) } };
}

/** `slice` is the value of a gate's `slice` that picks these rows. */
export function describeCuts(cuts: Cut[]): { conditions: Condition[]; words: string; slice: string } {
  const read = cuts.map(readCut);
  const slices = read.map(({ bounds }) => toSlice(bounds));
  return {
    conditions: read.map(({ condition }) => condition),
    words: read.map(({ bounds }) => describeBounds(bounds)).join(" and "),
    slice: slices.length === 1 ? slices[0]! : `[${slices.join(", ")}]`,
  };
}
