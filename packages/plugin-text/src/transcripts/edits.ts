// Edit distance by Myers' bit vectors (J. ACM 46, 1999). The table of distances has a line for each symbol of the
// reference and a column for each of the hypothesis. Neighbours differ by at most 1, so a band of 32 lines is two
// integers a column: the lines where the distance rises on the way down, and those where it falls.

const BAND = 32;

/** For each symbol, the lines of the current band that hold it. A symbol is a code point, or a word's number. */
let linesWith: Int32Array | undefined;

interface Band {
  rises: Int32Array;
  falls: Int32Array;
}

/**
 * Works out the band that starts at `top`. `steps` holds the change from each column to the next along the line above
 * it, and is left holding that along its last line. `kept` receives the band's columns from the position `offset`.
 */
function crossBand(said: number[], heard: number[], top: number, steps: Int8Array, kept?: Band, offset = 0): void {
  linesWith ??= new Int32Array(0x110000);
  const table = linesWith;
  const last = Math.min(BAND, said.length - top) - 1;
  for (let line = 0; line <= last; line++) table[said[top + line]!]! |= 1 << line;
  let rises = -1;
  let falls = 0;
  for (let column = 0; column < heard.length; column++) {
    const step = steps[column]!;
    const fallsAbove = step >>> 31;
    const matches = table[heard[column]!]!;
    const down = matches | falls;
    const starts = matches | fallsAbove;
    const across = ((((starts & rises) + rises) | 0) ^ rises) | starts;
    const risesAcross = falls | ~(across | rises);
    const fallsAcross = rises & across;
    steps[column] = ((risesAcross >>> last) & 1) - ((fallsAcross >>> last) & 1);
    const shifted = (risesAcross << 1) | (-step >>> 31);
    rises = (fallsAcross << 1) | fallsAbove | ~(down | shifted);
    falls = shifted & down;
    if (!kept) continue;
    kept.rises[offset + column] = rises;
    kept.falls[offset + column] = falls;
  }
  for (let line = 0; line <= last; line++) table[said[top + line]!] = 0;
}

export function countSharedStart<T>(said: T[], heard: T[]): number {
  let start = 0;
  while (start < said.length && said[start] === heard[start]) start++;
  return start;
}

/** Both lists without the start and the end that they share. */
export function withoutSharedEnds<T>(said: T[], heard: T[]): [T[], T[]] {
  const shorter = Math.min(said.length, heard.length);
  const start = countSharedStart(said, heard);
  let end = 0;
  while (start + end < shorter && said[said.length - 1 - end] === heard[heard.length - 1 - end]) end++;
  return [said.slice(start, said.length - end), heard.slice(start, heard.length - end)];
}

/** The fewest symbols to insert, delete or replace to turn one list into the other. */
export function editDistance(said: number[], heard: number[]): number {
  const steps = new Int8Array(heard.length).fill(1);
  for (let top = 0; top < said.length; top += BAND) crossBand(said, heard, top, steps);
  let distance = said.length;
  for (let column = 0; column < steps.length; column++) distance += steps[column]!;
  return distance;
}

const SUBSTITUTION = 0;
export const DELETION = 1;
export const INSERTION = 2;

/** An edit, and its position in each list. In the list that lacks the symbol, that is the position before it. */
type OnEdit = (edit: 0 | 1 | 2, said: number, heard: number) => void;

/**
 * Reports the fewest edits, from the last to the first. Of equally short ways it takes the one that jiwer does.
 * The table is never held whole: it is cut into √bands stretches, and each is worked out again on the way back.
 */
export function findEdits(said: number[], heard: number[], onEdit: OnEdit): void {
  const width = heard.length;
  const bandsAtOnce = Math.ceil(Math.sqrt(said.length / BAND));
  const stretch = BAND * bandsAtOnce;
  const starts = [new Int8Array(width).fill(1)];
  for (let first = 0; first + stretch < said.length; first += stretch) {
    const steps = starts.at(-1)!.slice();
    for (let top = first; top < first + stretch; top += BAND) crossBand(said, heard, top, steps);
    starts.push(steps);
  }
  const kept = { rises: new Int32Array(bandsAtOnce * width), falls: new Int32Array(bandsAtOnce * width) };
  let line = said.length - 1;
  let column = width - 1;
  while (line >= 0 && column >= 0) {
    const steps = starts.pop()!;
    const first = starts.length * stretch;
    const offsetOf = (at: number): number => Math.floor((at - first) / BAND) * width;
    for (let top = first; top <= line; top += BAND) crossBand(said, heard, top, steps, kept, offsetOf(top));
    while (line >= first && column >= 0) {
      const at = offsetOf(line) + column;
      const bit = 1 << (line % BAND);
      if (kept.rises[at]! & bit) onEdit(DELETION, line--, column);
      else if (column > 0 && kept.falls[at - 1]! & bit) onEdit(INSERTION, line, column--);
      else {
        if (said[line] !== heard[column]) onEdit(SUBSTITUTION, line, column);
        line--;
        column--;
      }
    }
  }
  while (line >= 0) onEdit(DELETION, line--, column);
  while (column >= 0) onEdit(INSERTION, line, column--);
}
