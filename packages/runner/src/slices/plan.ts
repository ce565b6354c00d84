// Core knows a slice only as a named column. This names the columns that the settings' crosses and bins will fill.
import { InputError, quote } from "@predgate/core";
import { parseSlice } from "@predgate/core/internal";
import type { CutColumn, Slice } from "../settings/forms.js";
import type { Settings } from "../settings/schema.js";

/** One column of a slice: as the file holds it, or cut into bins, periods or a range. */
export type SlicePart = string | CutColumn;

export interface SlicePlan {
  /** The parts of each slice, by its name, in the order of the settings. */
  slices: Map<string, SlicePart[]>;
  /** For each gate, its `slice` as core takes it: a name, or `name=value`. */
  ofGates: (string | undefined)[];
}

/** The value of a blank cell in a cross or among bins. */
export const BLANK = "(empty)";

const columnName = (part: SlicePart): string => (typeof part === "string" ? part : part.column);

export const isPlain = (parts: SlicePart[]): boolean => parts.length === 1 && typeof parts[0] === "string";

const joinNames = (parts: SlicePart[]): string => parts.map(columnName).join("+");

/** Joins the values of a cross. Quotes keep `a+b` and `c` apart from `a` and `b+c`. */
export function crossedValue(values: string[]): string {
  if (values.length === 1) return values[0]!;
  return values.map((value) => (/^"|\+/.test(value) ? JSON.stringify(value) : value || BLANK)).join("+");
}

/** The name of the rows inside a range. */
export function rangeValue({ min, max }: CutColumn): string | undefined {
  if (min === undefined) return max === undefined ? undefined : `≤ ${max}`;
  return max === undefined ? `≥ ${min}` : `${min} to ${max}`;
}

/** A gate's slice as its parts, and the one value that it picks, if it does. */
function splitGateSlice(slice: Slice): { parts: SlicePart[]; value?: string } {
  const pieces = [slice].flat().map((piece) => {
    if (typeof piece !== "string") return { part: piece, value: piece.empty ? BLANK : rangeValue(piece) };
    const { column, value } = parseSlice(piece);
    return { part: column, value };
  });
  const parts = pieces.map(({ part }) => part);
  const values = pieces.flatMap(({ value }) => value ?? []);
  if (values.length === 0) return { parts };
  if (values.length === parts.length) return { parts, value: crossedValue(values) };
  const open = columnName(pieces.find(({ value }) => value === undefined)!.part);
  throw new InputError(
    `A gate's \`slice\` picks a value of some columns, but not of ${quote(open)}. Pick one for every column, or for none.`,
  );
}

/** Names every slice of the settings. One column that is cut in two ways gives `amount` and `amount (2)`. */
export function planSlices(settings: Settings): SlicePlan {
  const listed = Array.isArray(settings.slice) ? settings.slice : settings.slice ? [settings.slice] : [];
  const listedParts = listed.map((slice) => [slice].flat());
  const gated = (settings.gates ?? []).map(({ slice }) => (slice === undefined ? undefined : splitGateSlice(slice)));
  const all = [...listedParts, ...gated.flatMap((slice) => (slice ? [slice.parts] : []))];

  // A gate may name a cross, or a binned column of the setting `slice`, as the report does.
  const derived = [...all.filter((parts) => parts.length > 1), ...listedParts.filter((parts) => !isPlain(parts))];
  const byName = new Map(derived.reverse().map((parts) => [joinNames(parts), parts]));
  for (const parts of listedParts.filter(isPlain)) byName.delete(joinNames(parts));
  const resolve = (parts: SlicePart[]): SlicePart[] => (isPlain(parts) && byName.get(joinNames(parts))) || parts;
  const taken = new Set(all.map(resolve).filter(isPlain).flat());
  const names = new Map<string, string>();
  const slices = new Map<string, SlicePart[]>();
  const nameSlice = (given: SlicePart[]): string => {
    const parts = resolve(given);
    const key = JSON.stringify(parts);
    if (names.has(key)) return names.get(key)!;
    const stem = joinNames(parts);
    let name = stem;
    for (let copy = 2; !isPlain(parts) && taken.has(name); copy++) name = `${stem} (${copy})`;
    taken.add(name);
    names.set(key, name);
    slices.set(name, parts);
    return name;
  };
  for (const parts of listedParts) nameSlice(parts);
  const ofGates = gated.map((slice) => {
    if (!slice) return undefined;
    const name = nameSlice(slice.parts);
    return slice.value === undefined ? name : `${name}=${slice.value}`;
  });
  return { slices, ofGates };
}

/** The columns that are cut. They are read later, as numbers or text, since they may have a value for every row. */
export function cutColumns({ slices }: SlicePlan): string[] {
  return [...new Set([...slices.values()].flat().flatMap((part) => (typeof part === "string" ? [] : part.column)))];
}

/** The columns that the reader must keep as categories. */
export function categoryColumns({ slices }: SlicePlan): string[] {
  return [...new Set([...slices.values()].flat().filter((part) => typeof part === "string"))];
}
