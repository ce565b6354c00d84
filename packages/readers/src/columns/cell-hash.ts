// Hashes of cells, for telling whether they changed. One value has one hash in every format, and an empty cell has 0.
import { mix, mixNumber } from "@predgate/core/internal";
import { numberOf, quickNumber } from "../bytes/decimal.js";
import { type CellRanges, cellText } from "../formats/source.js";
import { isMissing } from "../formats/words.js";
import { asText } from "./column.js";

const [DASH, POINT, ZERO, FNV_PRIME] = [45, 46, 48, 0x01000193];

/** No number, boolean or word for a missing value is longer than this. */
const LONGEST_SPECIAL = 30;

/** The letters with which none of those starts. */
const OPENS_PLAIN_TEXT = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/(?![fint])[a-z]/i.test(String.fromCharCode(byte))),
);

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Fractions are rounded to single precision, so that a change of precision is no change. */
function hashNumber(value: number): number {
  if (Number.isNaN(value)) return 0;
  single[0] = value + 0;
  return Number.isInteger(value) && single[0] !== value ? mixNumber(1, value) : singleBits[0]! ^ 0x7fc00001;
}

/** The number that a text stands for, or NaN. Codes such as `007`, and ids too long for a double, stay text. */
export function numberIn(text: string): number {
  if (/^(?:true|false)$/i.test(text)) return Number(text.length === 4);
  return /^0\d+$|^\d{16,}$/.test(text) ? Number.NaN : numberOf(text.replace(",", "."));
}

export function hashValue(value: unknown): number {
  if (typeof value === "number") return hashNumber(value);
  const text = asText(value).trim().normalize();
  if (text.length <= LONGEST_SPECIAL && !OPENS_PLAIN_TEXT[text.charCodeAt(0)]) {
    const number = numberIn(text);
    if (!Number.isNaN(number) || isMissing(text)) return hashNumber(number);
  }
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return mix(hash, text.length);
}

/** A dash after a digit, as in `2026-03-14`, rules out a number and every word for a missing value. */
function opensWithYear(bytes: Uint8Array, start: number, end: number): boolean {
  return end - start > 4 && bytes[start + 4] === DASH && bytes[start + 3]! >= ZERO && bytes[start + 3]! <= ZERO + 9;
}

/** The same as `hashValue` of the cell's text. Plain numbers, dates and most ASCII text need no string. */
export function hashCell(cells: CellRanges, row: number): number {
  const { bytes, bounds, rows, offset } = cells;
  const start = bounds[rows[row]! + offset]!;
  const end = bounds[rows[row]! + offset + 1]!;
  const isText = start < end && (OPENS_PLAIN_TEXT[bytes[start]!] || opensWithYear(bytes, start, end));
  if (end - start <= LONGEST_SPECIAL && !isText) {
    const number = quickNumber(bytes, start, end, POINT);
    const mayBeCode = Number.isInteger(number) && end - start > 1 && (bytes[start] === ZERO || end - start > 15);
    return Number.isNaN(number) || mayBeCode ? hashValue(cellText(cells, row)) : hashNumber(number);
  }
  let hash = 1;
  let bits = 0;
  for (let at = start; at < end; at++) {
    bits |= bytes[at]!;
    hash = Math.imul(hash ^ bytes[at]!, FNV_PRIME);
  }
  const isPlain = bits < 128 && bytes[start]! > 32 && bytes[end - 1]! > 32;
  return isPlain ? mix(hash, end - start) : hashValue(cellText(cells, row));
}

/** Folds the bytes of neighbouring columns, from `first` to `last`, into each row's hash, four at a time. */
export function hashStretch(first: CellRanges, last: CellRanges, hashes: Int32Array): void {
  const { bytes, bounds, rows } = first;
  const [from, to] = [first.offset, last.offset + 1];
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let row = 0; row < hashes.length; row++) {
    const end = bounds[rows[row]! + to]!;
    let at = bounds[rows[row]! + from]!;
    let hash = hashes[row]! + end - at;
    for (; at + 4 <= end; at += 4) {
      hash = Math.imul(hash ^ words.getInt32(at, true), 0x85ebca6b);
      hash ^= hash >>> 15;
    }
    for (; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, FNV_PRIME);
    hashes[row] = mix(hash, 0);
  }
}
