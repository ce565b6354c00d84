// The values that hyparquet would round or leave as bytes.
import { isUtf8 } from "node:buffer";
import type { FileMetaData, SchemaElement, SchemaTree } from "hyparquet";
import { errorAt, type Place } from "../place.js";
import { listSignsOfLongIntegers } from "./arrow-schema.js";

type Convert = (value: unknown) => unknown;

/** Up to here a double holds every decimal digit. */
const EXACT_DIGITS = 10n ** 15n;

function bytesText(value: unknown): string {
  if (!(value instanceof Uint8Array)) return String(value);
  return Buffer.from(value).toString(isUtf8(value) ? "utf8" : "hex");
}

/** Parquet keeps a long integer as big-endian bytes, in two's complement. */
function toInteger(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value as number | bigint);
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`));
}

/** A number, or its exact text where a double would round it. Warehouses keep ids as DECIMAL(38, 0) or (38, 9). */
function toDecimal(unscaled: bigint, scale: number): number | string {
  const size = unscaled < 0n ? -unscaled : unscaled;
  if (size < EXACT_DIGITS && scale <= 22) return Number(unscaled) / 10 ** scale;
  const digits = String(size).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = `.${digits.slice(point)}`.replace(/\.?0*$/, "");
  return (unscaled < 0n ? "-" : "") + digits.slice(0, point) + fraction;
}

/** Unlike a decimal's, its bytes are little-endian. */
function toPolarsInteger(value: unknown, signs: boolean[], place: Place): number | string {
  const integer = toInteger(Uint8Array.from(value as Uint8Array).reverse());
  if (integer >= 0n || (signs.includes(true) && !signs.includes(false))) return toDecimal(integer, 0);
  if (signs.includes(false) && !signs.includes(true)) return toDecimal(BigInt.asUintN(128, integer), 0);
  throw errorAt(place, "the value may be a negative `Int128` or a large `UInt128`. Cast the column to `pl.String`.");
}

function convertLeaf(element: SchemaElement, file: FileMetaData, place: Place): Convert | undefined {
  const { logical_type: logical } = element;
  if (element.converted_type === "DECIMAL" || logical?.type === "DECIMAL") {
    const scale = element.scale ?? (logical?.type === "DECIMAL" ? logical.scale : 0);
    if (!(scale >= 0 && scale <= 1000)) throw new Error("a decimal has an impossible scale");
    // Without its type, hyparquet hands over the unscaled value.
    element.converted_type = undefined;
    element.logical_type = undefined;
    return (value) => toDecimal(toInteger(value), scale);
  }
  if (!element.type?.endsWith("BYTE_ARRAY") || element.converted_type || logical) return undefined;
  if (element.type_length !== 16 || !/^polars/i.test(file.created_by ?? "")) return bytesText;
  const signs = listSignsOfLongIntegers(file);
  return (value) => toPolarsInteger(value, signs, place);
}

function convertGroup({ element, children }: SchemaTree, file: FileMetaData, place: Place): Convert | undefined {
  const isList = element.converted_type === "LIST" || element.logical_type?.type === "LIST";
  if (isList && children[0]?.children.length === 1) {
    const convert = findConversion(children[0].children[0]!, file, place);
    return convert && ((items) => Array.from(items as ArrayLike<unknown>, convert));
  }
  if (element.converted_type || element.logical_type) return undefined;
  const fields = children.flatMap((child) => {
    const convert = findConversion(child, file, place);
    return convert ? [{ name: child.element.name, convert }] : [];
  });
  if (fields.length === 0) return undefined;
  return (value) => {
    const record = value as Record<string, unknown>;
    for (const { name, convert } of fields) record[name] = convert(record[name]);
    return record;
  };
}

/** How to convert the values of a column, within lists and structs too. It gives nothing where they need no change. */
export function findConversion(node: SchemaTree, file: FileMetaData, place: Place): Convert | undefined {
  if (node.element.repetition_type === "REPEATED") return undefined;
  const convert = node.children.length > 0 ? convertGroup(node, file, place) : convertLeaf(node.element, file, place);
  return convert && ((value) => (value === null || value === undefined ? null : convert(value)));
}

/** A `Date` stops at milliseconds, so a finer time is written out with its other digits. */
function toTime(nanos: bigint): Date | string {
  const rest = ((nanos % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const date = new Date(Number((nanos - rest) / 1_000_000n));
  if (rest === 0n) return date;
  return date.toISOString().replace("Z", `${String(rest).padStart(6, "0").replace(/000$/, "")}Z`);
}

export const EXACT_TIMES = {
  timestampFromMicroseconds: (micros: bigint) => toTime(micros * 1000n),
  timestampFromNanoseconds: toTime,
};

const RANGE_INDEX = /"kind": "range", "name": "([^"\\]+)", "start": (-?\d+), "stop": -?\d+, "step": (-?\d+)/;

/** pandas keeps an evenly spaced index in the footer, not in a column. If it has a name, it may be the id. */
export function findRangeIndex(metadata: FileMetaData): { name: string; at(row: bigint): bigint } | undefined {
  const [, name, start, step] =
    RANGE_INDEX.exec(metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "") ?? [];
  return name === undefined ? undefined : { name, at: (row) => BigInt(start!) + row * BigInt(step!) };
}
