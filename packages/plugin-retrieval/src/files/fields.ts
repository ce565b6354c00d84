// Finds the fields of a TREC line and reads its numbers, without making a string of each.
const [TAB, LINE_FEED, RETURN, SPACE, MINUS, POINT, ZERO] = [9, 10, 13, 32, 45, 46, 48];

/** A whole number of up to 15 digits is exact in a double, and so is each of these. */
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** One line's fields, which white space separates. Only the first few have a start and an end. */
export interface Fields {
  count: number;
  starts: Int32Array;
  ends: Int32Array;
}

export const noFields = (): Fields => ({ count: 0, starts: new Int32Array(8), ends: new Int32Array(8) });

/** Splits the line that begins at `start`, and returns where it ends. */
export function findFields(bytes: Uint8Array, start: number, fields: Fields): number {
  const { starts, ends } = fields;
  let count = 0;
  for (let at = start, first = start; ; at++) {
    while (at < bytes.length && bytes[at]! > SPACE) at++;
    const byte = at < bytes.length ? bytes[at]! : LINE_FEED;
    if (byte !== SPACE && (byte < TAB || byte > RETURN)) continue;
    if (at > first) {
      starts[count] = first;
      ends[count++] = at;
    }
    first = at + 1;
    if (byte !== LINE_FEED) continue;
    fields.count = count;
    return at;
  }
}

function numberFromText(bytes: Uint8Array, start: number, end: number): number {
  let text = "";
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at]!);
  return Number(text);
}

/** More than a double is ever written with. */
const LONGEST_NUMBER = 32;

/** The same as `Number` of a field, or NaN where the field is very long. */
export function numberIn(bytes: Uint8Array, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS;
  let whole = 0;
  let digits = 0;
  let point = -1;
  for (let at = isNegative ? start + 1 : start; at < end; at++) {
    const byte = bytes[at]!;
    if (byte >= ZERO && byte <= ZERO + 9 && ++digits < POWERS_OF_TEN.length) whole = 10 * whole + (byte - ZERO);
    else if (byte === POINT && point < 0) point = digits;
    else return end - start > LONGEST_NUMBER ? Number.NaN : numberFromText(bytes, start, end);
  }
  if (digits === 0) return Number.NaN;
  const size = point < 0 ? whole : whole / POWERS_OF_TEN[digits - point]!;
  return isNegative ? -size : size;
}
