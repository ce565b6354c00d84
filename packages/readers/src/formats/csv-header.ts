// Finds the header among the first rows of delimited text, once they are split by some separator.
import { isNumber } from "../bytes/decimal.js";
import type { RoleOf } from "./source.js";
import { isMissing } from "./words.js";

/** How a delimited file is laid out, as judged from its first rows. */
export interface Layout {
  /** A byte, or −1 for one value a line. */
  separator: number;
  /** Absent when the first row is data. */
  header?: string[];
  width: number;
  /** Rows that start before this line are titles or the header. */
  firstLine: number;
  /** The line of dashes under the header, as in Markdown and the output of SQL shells. */
  rule?: number;
}

export interface SampleRow {
  cells: string[];
  line: number;
  /** Whether its first cell is in quotes. */
  quoted: boolean;
}

/** The table that one separator gives, with the evidence for it. */
export interface PossibleTable {
  layout: Layout;
  /** How many roles its header names. */
  roles: number;
  /** The share of its rows that have the usual number of cells, or 0 if that number is one. */
  evenness: number;
}

/** The first rows under one separator. */
interface FirstRows {
  separator: string;
  rows: SampleRow[];
  /** For each row, how many roles it would name as the header. */
  roles: number[];
  /** The usual number of cells, and the share of the rows that have it. */
  width: number;
  share: number;
}

const isWhole = (cell: string) => /^-?\d+$/.test(cell);

/** `numpy.savetxt` puts "# " before its header. */
function readNames({ cells }: SampleRow): string[] {
  return cells.with(0, cells[0]!.replace(/^#\s+/, ""));
}

function findUsualWidth(rows: SampleRow[]): { width: number; share: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width, count] = [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best), [1, 0]);
  return { width, share: count / Math.max(1, rows.length) };
}

function withHeader({ separator, rows }: FirstRows, index: number): Layout {
  const row = rows[index]!;
  let header = readNames(row);
  if (separator === " " && header[0] === "#") header = header.slice(1);
  const data = rows.slice(index + 1);
  // R's write.table leaves the row names out of the header.
  const rowNames = data.every(({ cells, quoted }) => quoted && cells.length === header.length + 1 && cells.at(-1));
  if (separator !== "," && row.quoted && data.length > 0 && rowNames) header = ["", ...header];
  return { separator: separator.charCodeAt(0), header, width: header.length, firstLine: row.line + 1 };
}

/** A spreadsheet pads a title to the table's width. The header under it fills more cells, and none with a number. */
function isPaddedTitle(cells: string[], next: string[] = []): boolean {
  const filled = (row: string[]) => row.findLastIndex(Boolean) + 1;
  return next.length === cells.length && filled(cells) < filled(next) && !next.some(isNumber);
}

/** Names with data right under them are the header even if one is lacking, so that the error can say so. */
function isShortHeader({ separator, rows, roles, width }: FirstRows, index: number): boolean {
  const { cells } = rows[index]!;
  const overData = roles[index + 1] === 0 && rows[index + 1]!.cells.some((cell) => isNumber(cell));
  return separator !== " " && cells.length === width - 1 && !cells.some(isNumber) && overData;
}

function isTitle(sample: FirstRows, index: number): boolean {
  const { cells } = sample.rows[index]!;
  if (!cells.slice(1).some(Boolean)) return true;
  if (sample.roles[index]! > 0) return false;
  if (cells[0]!.startsWith("# ") || isPaddedTitle(cells, sample.rows[index + 1]?.cells)) return true;
  return cells.length < sample.width && !isShortHeader(sample, index);
}

/** Whether a line's one cell is a usual name for a column, and unlikely as a class. R calls a vector `"x"`. */
function isName({ cells: [cell = ""], quoted }: SampleRow, roleOf: RoleOf): boolean {
  if (roleOf(cell) !== undefined) return !["y", "Y", "gold"].includes(cell);
  return (quoted && cell === "x") || /^(?:class|classes|category|species|outcome|column_0)$/i.test(cell);
}

/** Whether the commas are decimal marks in one column: `0,9` is a probability, and so is any number under a name. */
function hasDecimalCommas(rows: SampleRow[], roleOf: RoleOf): boolean {
  const [first] = rows;
  const hasHeader = first?.cells.length === 1 && !isNumber(first.cells[0]!);
  const lines = rows.slice(hasHeader ? 1 : 0).map(({ cells }) => cells.join(","));
  if (hasHeader && (roleOf(first.cells[0]!) || isName(first, roleOf))) return lines.every(isNumber);
  const isProbability = (line: string) => /^(?:0(?:,\d+)?|1(?:,0+)?|\d(?:,\d+)?e-\d+)$/i.test(line);
  // Rows of `0,1` and `1,0` alone are one-hot vectors.
  return lines.every(isProbability) && lines.some((line) => /,(?:[2-9]|\d\d)/.test(line));
}

type Found = Omit<PossibleTable, "evenness"> | undefined;

/** The first rule: a row that names two roles or more is the header. */
function findByRoles(sample: FirstRows): Found {
  const { separator, rows, roles, width } = sample;
  const most = Math.max(0, ...roles);
  // Words in a title can look like a header that spaces separate, so they count for less.
  const isSpaced = separator === " ";
  if (most < 2 || (isSpaced && width === 1)) return undefined;
  const index = roles.findIndex((count, row) => count >= 2 && (count === most || rows[row]!.cells.length >= width));
  return { layout: withHeader(sample, index), roles: isSpaced ? 1 : most };
}

/** The second rule: the table starts at the first row that is not a title. That row is the header, or is numbers. */
function findUnderTitles(sample: FirstRows, roleOf: RoleOf): Found {
  const { separator, rows, roles, width, share } = sample;
  const index = rows.findIndex((_, row) => !isTitle(sample, row));
  if (index < 0 || (index > 0 && width === 1)) return undefined;
  if (roles[index] === 0 && (width === 1 || share <= 0.5)) return undefined;
  if (separator === "," && hasDecimalCommas(rows, roleOf)) return undefined;
  const { cells, line } = rows[index]!;
  const below = rows.slice(index + 1);
  // A header of whole numbers over fractions names classes, as `DataFrame(probabilities)` does.
  const namesClasses = cells.every(isWhole) && below.some((row) => !row.cells.every(isWhole));
  if (cells.every(isNumber) && !namesClasses) {
    return { layout: { separator: separator.charCodeAt(0), width: cells.length, firstLine: line }, roles: 0 };
  }
  if (separator === " " && below.some((row) => !isNumber(row.cells[0]!))) return undefined;
  return { layout: withHeader(sample, index), roles: roles[index]! };
}

/** The table that the rows form under this separator, if they form one. */
export function findTable(separator: string, rows: SampleRow[], roleOf: RoleOf): PossibleTable | undefined {
  const countRoles = (row: SampleRow) => new Set(readNames(row).map(roleOf).filter(Boolean)).size;
  const sample: FirstRows = { separator, rows, roles: rows.map(countRoles), ...findUsualWidth(rows) };
  const found = findByRoles(sample) ?? findUnderTitles(sample, roleOf);
  return found && { ...found, evenness: sample.width > 1 ? sample.share : 0 };
}

/** One value a line. The first is data, unless it is a usual name that never returns, or is unlike the others. */
export function findList(lines: SampleRow[], roleOf: RoleOf): Layout {
  const comments = lines.findIndex(({ cells }) => !cells[0]!.startsWith("# "));
  const rows = lines.slice(Math.max(0, comments));
  const [first = "", ...rest] = rows.map(({ cells }) => cells[0]!);
  const line = rows[0]?.line ?? 1;
  const isValue = (cell: string) => isNumber(cell) || isMissing(cell) || /^(true|false)$/i.test(cell);
  const named = rows.length > 0 && isName(rows[0]!, roleOf);
  const wordOverNumbers = !isValue(first) && rest.length > 0 && rest.every(isValue);
  const zeroOverWords = first === "0" && rest.length > 0 && !rest.some(isValue);
  const isHeader = (named && !rest.includes(first)) || wordOverNumbers || zeroOverWords;
  return { separator: -1, width: 1, header: isHeader ? [first] : undefined, firstLine: isHeader ? line + 1 : line };
}
