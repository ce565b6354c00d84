// Edit distance by Myers' bit vectors (J. ACM 46, 1999). The table of distances has a line for each symbol of the
// reference and a column for each of the hypothesis. Neighbours differ by at most 1, so a band of 32 lines is two
// integers a column: the lines where the distance rises on the way down, and those where it falls.

const BAND = 32;
const FIRST_SLACK = 64;

/** For each symbol, the lines of the current band that hold it. A symbol is a code point, or a word's number. */
let linesWith: Int32Array | undefined;

/**
 * Only the diagonals between the table's corners, and `slack` more on either side, are worked out (Ukkonen, 1985).
 * A way that strays further costs more than twice the slack, on top of the difference in length.
 */
interface Table {
  said: number[];
  heard: number[];
  slack: number;
}

interface Band {
  rises: Int32Array;
  falls: Int32Array;
}

/**
 * Works out the band that starts at `top`. `steps` holds the change from each column to the next along the line above
 * it, and is left holding that along its last line. `kept` receives the band's columns from the position `offset`.
 */
function crossBand({ said, heard, slack }: Table, top: number, steps: Int8Array, kept?: Band, offset = 0): void {
  const longer = heard.length - said.length;
  const from = Math.max(0, top + Math.min(0, longer) - slack);
  const to = Math.min(heard.length, top + BAND + Math.max(0, longer) + slack);
  linesWith ??= new Int32Array(0x110000);
  const lines = linesWith;
  const last = Math.min(BAND, said.length - top) - 1;
  for (let line = 0; line <= last; line++) lines[said[top + line]!]! |= 1 << line;
  let rises = -1;
  let falls = 0;
  for (let column = from; column < to; column++) {
    const step = steps[column]!;
    const fallsAbove = step >>> 31;
    const matches = lines[heard[column]!]!;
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
  for (let line = 0; line <= last; line++) lines[said[top + line]!] = 0;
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

/** The slack that holds every way of so many edits, with a column to spare on either side. */
const slackFor = (said: number[], heard: number[], edits: number): number =>
  ((edits - Math.abs(heard.length - said.length)) >> 1) + 2;

/** The fewest symbols to insert, delete or replace to turn one list into the other. */
export function editDistance(said: number[], heard: number[]): number {
  for (let slack = FIRST_SLACK; ; ) {
    const table = { said, heard, slack };
    const steps = new Int8Array(heard.length).fill(1);
    for (let top = 0; top < said.length; top += BAND) crossBand(table, top, steps);
    let distance = said.length;
    for (let column = 0; column < steps.length; column++) distance += steps[column]!;
    const needed = slackFor(said, heard, distance);
    if (needed <= slack) return distance;
    slack = Math.min(needed, 4 * slack);
  }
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
  const mostEdits = width > FIRST_SLACK ? editDistance(said, heard) : Math.max(said.length, width);
  const table = { said, heard, slack: slackFor(said, heard, mostEdits) };
  const bandsAtOnce = Math.ceil(Math.sqrt(said.length / BAND));
  const stretch = BAND * bandsAtOnce;
  const starts = [new Int8Array(width).fill(1)];
  for (let first = 0; first + stretch < said.length; first += stretch) {
    const steps = starts.at(-1)!.slice();
    for (let top = first; top < first + stretch; top += BAND) crossBand(table, top, steps);
    starts.push(steps);
  }
  const kept = { rises: new Int32Array(bandsAtOnce * width), falls: new Int32Array(bandsAtOnce * width) };
  let line = said.length - 1;
  let column = width - 1;
  while (line >= 0 && column >= 0) {
    const steps = starts.pop()!;
    const first = starts.length * stretch;
    const offsetOf = (at: number): number => Math.floor((at - first) / BAND) * width;
    for (let top = first; top <= line; top += BAND) crossBand(table, top, steps, kept, offsetOf(top));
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
