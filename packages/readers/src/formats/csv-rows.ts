// CSV is split here, not by a library, because libraries make a string of every cell, and papaparse takes longer
// to do that than the whole read takes here. A property test holds this file to papaparse's answers.
import { withRoom } from "../bytes/grow.js";
import { CR, LF, QUOTE } from "../bytes/text.js";
import { LIMITS } from "../limits.js";

/** The complete rows of a piece of text. Row `i` has the start and end pairs `bounds[rows[i]..rows[i + 1])`. */
export interface RowBounds {
  length: number;
  bounds: Int32Array;
  rows: Int32Array;
  lines: Int32Array;
  /** The first byte that was not used, and its line. */
  end: number;
  line: number;
  /** Why splitting stopped early: a quote that is not closed at the end of a cell, or too many cells in a row. */
  fault?: "quote" | "width";
}

const SPACE = 32;
const BACKSLASH = 92;

/** Room for the rows of about `size` bytes. It grows where that is too little. */
export function emptyRows(line: number, size = 0): RowBounds {
  const room = (share: number) => new Int32Array(16 + Math.ceil(share * size));
  return { length: 0, bounds: room(2.5), rows: room(1 / 4), lines: room(1 / 4), end: 0, line };
}

/** What the last call of `closingQuote` passed: line breaks, and the byte that escapes quotes (0 if none is). */
const passed = { breaks: 0, escape: 0 };

function endsCell(byte: number | undefined, separator: number): boolean {
  return byte === separator || byte === LF || byte === CR || byte === undefined;
}

/** Spark writes a quote as `\"`. That is believed once it stands where a closing or doubled quote cannot. */
function closingQuote(bytes: Uint8Array, start: number, separator: number): number {
  passed.breaks = 0;
  passed.escape = 0;
  for (let i = start; i < bytes.length; i++) {
    const byte = bytes[i]!;
    if (byte === QUOTE) {
      if (passed.escape === BACKSLASH || bytes[i + 1] !== QUOTE) return i;
      passed.escape = QUOTE;
      i++;
    } else if (byte === BACKSLASH) {
      const opens = passed.escape === 0 && bytes[i + 1] === QUOTE && bytes[i + 2] !== QUOTE;
      if (opens && !endsCell(bytes[i + 2], separator)) passed.escape = BACKSLASH;
      if (passed.escape === BACKSLASH && (bytes[i + 1] === QUOTE || bytes[i + 1] === BACKSLASH)) i++;
    } else if (byte === LF || (byte === CR && bytes[i + 1] !== LF)) passed.breaks++;
  }
  return -1;
}

/** Also makes each CRLF a line feed: a Windows checkout changes the line ends inside a cell too. */
function removeEscapes(bytes: Uint8Array, bounds: Int32Array, at: number, mark: number): void {
  const end = bounds[at + 1]!;
  let to = bounds[at]!;
  for (let from = to; from < end; from++) {
    if (bytes[from] === mark && (bytes[from + 1] === QUOTE || bytes[from + 1] === mark)) from++;
    else if (bytes[from] === CR && bytes[from + 1] === LF) from++;
    bytes[to++] = bytes[from]!;
  }
  bytes.fill(SPACE, to, end);
  bounds[at + 1] = to;
}

/**
 * Most files have no quote and no space, and a far simpler loop splits them. This one takes whole rows until it meets
 * either, or runs out of room. It returns how many it took, and `into.end` is where they end.
 */
function splitPlainRows(bytes: Uint8Array, separator: number, into: RowBounds, most: number): number {
  const { bounds, rows, lines, line } = into;
  const mostRows = Math.min(most, rows.length - 1) | 0;
  // A byte ends at most one cell, so the bounds cannot run out.
  const lastByte = Math.min(bytes.length - 1, bounds.length >> 1);
  // The engine would load each constant from memory for every byte.
  const [quote, space, feed, back] = [QUOTE, SPACE, LF, CR];
  let length = 0;
  let at = 0;
  let start = 0;
  into.end = 0;
  if (separator === space) return 0;
  for (let i = 0; i < lastByte; i++) {
    const byte = bytes[i]!;
    if (byte === separator) {
      bounds[at++] = start;
      bounds[at++] = i;
      start = i + 1;
    } else if (byte <= quote) {
      if (byte === quote || byte === space) break;
      if (byte !== feed && byte !== back) continue;
      bounds[at++] = start;
      bounds[at++] = i;
      if (byte === back && bytes[i + 1] === feed) i++;
      start = i + 1;
      lines[length] = line + length;
      rows[++length] = at;
      into.end = start;
      if (length >= mostRows) break;
    }
  }
  return length;
}

/**
 * Splits `bytes` into `into`, starting on line `into.line`. Cells are trimmed and unquoted in place.
 * Unless the piece is the `last`, a row that reaches its end is left for the next call.
 */
export function splitRows(bytes: Uint8Array, separator: number, last: boolean, into: RowBounds, most = Infinity): void {
  const size = bytes.length;
  const highestStop = Math.max(separator, CR);
  const escapes: number[] = [];
  let { bounds, rows, lines, line } = into;
  rows[0] = 0;
  let length = splitPlainRows(bytes, separator, into, most);
  line += length;
  let at = rows[length]!;
  let i = into.end;
  scan: while (i < size && length < most) {
    let breaks = 0;
    for (; ; i++) {
      while (i < size && bytes[i] === SPACE) i++;
      let start = i;
      let end = -1;
      if (i < size && bytes[i] === QUOTE) {
        const close = closingQuote(bytes, i + 1, separator);
        let next = close + 1;
        while (separator !== SPACE && bytes[next] === SPACE) next++;
        if (close >= 0 && endsCell(bytes[next], separator)) {
          start = i + 1;
          end = close;
          i = next;
          breaks += passed.breaks;
          if (passed.escape !== 0 || passed.breaks > 0) escapes.push(at, passed.escape || QUOTE);
        } else if (close < 0 || passed.breaks > 0) {
          if (last || close >= 0) into.fault = "quote";
          break scan;
        }
      }
      if (end < 0) {
        for (; i < size; i++) {
          const byte = bytes[i]!;
          if (byte <= highestStop && (byte === separator || byte === LF || byte === CR)) break;
        }
        end = i;
      }
      while (end > start && bytes[end - 1] === SPACE) end--;
      if (at + 2 > bounds.length) {
        if (at - rows[length]! > 2 * LIMITS.columns) {
          into.fault = "width";
          break scan;
        }
        bounds = withRoom(bounds, at + 2);
      }
      bounds[at++] = start;
      bounds[at++] = end;
      if (i >= size || bytes[i] !== separator) break;
    }
    if (!last && (i >= size || (i === size - 1 && bytes[i] === CR))) break;
    i += i + 1 < size && bytes[i] === CR && bytes[i + 1] === LF ? 2 : 1;
    while (escapes.length > 0) {
      const mark = escapes.pop()!;
      removeEscapes(bytes, bounds, escapes.pop()!, mark);
    }
    if (length + 2 > rows.length) {
      rows = withRoom(rows, length + 2);
      lines = withRoom(lines, length + 2);
    }
    lines[length++] = line;
    rows[length] = at;
    line += breaks + 1;
    into.end = Math.min(i, size);
  }
  Object.assign(into, { length, bounds, rows, lines, line });
}
