// Finds the separator and the header of delimited text, from its first rows.
import type { Content } from "../bytes/file.js";
import { CR, LF, markLength, QUOTE } from "../bytes/text.js";
import { LIMITS } from "../limits.js";
import { findList, findTable, type Layout, type PossibleTable, type SampleRow } from "./csv-header.js";
import { emptyRows, splitRows } from "./csv-rows.js";
import type { RoleOf } from "./source.js";

/** Where the evidence is equal, the earlier one wins. */
const SEPARATORS = ["\t", ";", ",", "|", " "];
const NO_SEPARATOR = -1;
/** Excel's first line, as in `sep=;`. */
const DECLARED_SEPARATOR = /^"?sep=([^\r\n"\x80-\xff])"?[,;\t]*[\r\n]/i;
const SAMPLE_ROWS = 60;
const SAMPLE_CELLS = 250_000;
/** Only the first line is followed further than this. */
const SAMPLE_BYTES = 8 * 2 ** 20;
/** A header and two rows under it. */
const LEAST_LINES = 3;

/** Whether the text has a vector a line, as `print` writes them. Its commas and spaces separate no columns. */
export function hasListALine(text: Buffer): boolean {
  return text[0] === 91 && /^\[.*\]\r?\n\[/.test(text.toString("latin1"));
}

/** The line ends in some bytes, counted up to the few that a sample needs. */
function countLineEnds(bytes: Buffer): number {
  let found = 0;
  for (let at = 0; at < bytes.length && found < LEAST_LINES; at++) {
    if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) found++;
  }
  return found;
}

/** The start of the text, and whether that is all of it. It goes past the file's head where the lines are very long. */
async function readOpening({ head, isWhole, chunks }: Content): Promise<{ text: Buffer; whole: boolean }> {
  const skip = markLength(head);
  if (isWhole || countLineEnds(head) >= LEAST_LINES) return { text: head.subarray(skip), whole: isWhole };
  const pieces: Buffer[] = [];
  let size = 0;
  let lines = 0;
  let whole = true;
  for await (const chunk of chunks()) {
    pieces.push(chunk);
    size += chunk.length;
    lines += countLineEnds(chunk);
    whole = lines < LEAST_LINES && size <= (lines === 0 ? LIMITS.rowBytes : SAMPLE_BYTES);
    if (!whole) break;
  }
  return { text: Buffer.concat(pieces).subarray(skip), whole };
}

function sampleRows(text: Buffer, separator: number, whole: boolean): SampleRow[] {
  // Splitting removes escapes in place, so it works on a copy.
  const bytes = Buffer.from(text);
  const split = emptyRows(1, Math.min(text.length, 4096));
  splitRows(bytes, separator, whole, split, SAMPLE_ROWS);
  const rows: SampleRow[] = [];
  for (let row = 0; row < split.length && split.rows[row]! < 2 * SAMPLE_CELLS; row++) {
    const cells: string[] = [];
    for (let at = split.rows[row]!; at < split.rows[row + 1]! && cells.length < SAMPLE_CELLS; at += 2) {
      cells.push(bytes.toString("utf8", split.bounds[at], split.bounds[at + 1]).trim());
    }
    const quoted = bytes[split.bounds[split.rows[row]!]! - 1] === QUOTE;
    if (cells.some(Boolean)) rows.push({ cells, line: split.lines[row]!, quoted });
  }
  return rows;
}

/** The header that names more roles is likelier. Where they name as many, the table whose rows are more even is. */
function likeliestFirst(a: PossibleTable, b: PossibleTable): number {
  return b.roles - a.roles || b.evenness - a.evenness;
}

function skipRule(layout: Layout, lines: SampleRow[]): Layout {
  const next = lines.find(({ line }) => line === layout.firstLine)?.cells[0] ?? "";
  const isRule = layout.header && /^[-=:+|,;\s]+$/.test(next) && /---|===|:-|-:/.test(next);
  return isRule ? { ...layout, rule: layout.firstLine, firstLine: layout.firstLine + 1 } : layout;
}

/** Tries each separator. Text that forms a table under none of them has one value a line. */
export async function findLayout(content: Content, roleOf: RoleOf): Promise<Layout> {
  const { text, whole } = await readOpening(content);
  if (hasListALine(text)) return { separator: NO_SEPARATOR, width: 1, firstLine: 1 };
  const declared = DECLARED_SEPARATOR.exec(text.toString("latin1", 0, 200))?.[1];
  const splitBy = (separator: number) => sampleRows(text, separator, whole).filter((row) => !declared || row.line > 1);
  const separators = (declared ? [declared] : SEPARATORS).filter((separator) => text.includes(separator));
  const tables = separators.flatMap(
    (separator) => findTable(separator, splitBy(separator.charCodeAt(0)), roleOf) ?? [],
  );
  const lines = splitBy(NO_SEPARATOR);
  return skipRule(tables.sort(likeliestFirst)[0]?.layout ?? findList(lines, roleOf), lines);
}
