// Tells the data rows of delimited text from titles, empty rows and repeated headers.
import { type Finding, plural, quote } from "@predgate/core";
import { isNumber } from "../bytes/decimal.js";
import { QUOTE, TAB } from "../bytes/text.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt } from "../place.js";
import type { Layout } from "./csv-header.js";
import { joinsRows } from "./csv-quotes.js";
import type { RowBounds } from "./csv-rows.js";
import type { BatchOptions } from "./source.js";

const STRAY_QUOTES = 'Put quotes around a cell that holds a quote, and write that quote as `""`.';

function areEmpty(bounds: Int32Array, from: number, to: number): boolean {
  for (let at = from; at < to; at += 2) if (bounds[at] !== bounds[at + 1]) return false;
  return true;
}

/** Sifts the rows of one file, piece by piece, and remembers what it left out. */
export class RowFilter {
  private skipped = 0;
  /** Rows of separators alone. Unlike blank lines, they may be examples whose cells are all missing. */
  private emptyRows = 0;
  /** Filled rows down to the header, which is one of them. */
  private above = 0;
  /** The first line of a row that may be several, joined by stray quotes. */
  private joinedLine: number | undefined;
  /** The header without its empty last cells, which a row need not have. */
  private readonly names: string[] | undefined;
  /** A row whose second cell starts with this byte may be the header again. */
  private readonly headerByte: number | undefined;

  constructor(
    private readonly file: string,
    private readonly layout: Layout,
    private readonly options: BatchOptions,
  ) {
    this.names = layout.header?.slice(0, layout.header.findLastIndex(Boolean) + 1);
    const isUnlikeData = this.names?.some((name) => name !== "" && !isNumber(name));
    this.headerByte = isUnlikeData ? Buffer.from(this.names![1] ?? "")[0] : undefined;
  }

  /** Moves the data rows to the front of `split`, checks their widths, and returns how many there are. */
  keepData(bytes: Buffer, split: RowBounds): number {
    const { bounds, rows, lines, length } = split;
    const { width, firstLine } = this.layout;
    const headerByte = this.headerByte ?? -1;
    const hasBreaks = split.line - lines[0]! > length;
    let kept = 0;
    for (let row = 0; row < length; row++) {
      const from = rows[row]!;
      const line = lines[row]!;
      const isPlain =
        line >= firstLine &&
        rows[row + 1]! - from === 2 * width &&
        bounds[from] !== bounds[from + 1] &&
        (headerByte < 0 || bytes[bounds[from + 2]!] !== headerByte);
      if (!isPlain && !this.isData(bytes, split, row)) continue;
      if (hasBreaks) this.lookForJoin(bytes, split, row);
      rows[kept] = from;
      lines[kept++] = line;
    }
    return kept;
  }

  /** What was left out or doubted, once all the rows have passed. */
  listFindings(): Finding[] {
    const file = quote(this.file);
    const findings: Finding[] = [];
    const report = (code: string, rows: number, which: string) => {
      const message = `Skipped ${plural(rows, "row")} of ${file} ${which}.`;
      if (rows > 0) findings.push({ code, severity: "info", message, data: { rows } });
    };
    if (this.joinedLine) {
      const message =
        `A quote on line ${this.joinedLine} of ${file} makes one row of lines that each look like a whole row. ` +
        STRAY_QUOTES;
      findings.push({ code: "joined-rows", severity: "warning", doubt: "a stray quote may have joined rows", message });
    }
    report("rule-rows", this.layout.rule ? 1 : 0, "that underlines its header");
    report("title-rows", this.above - 1, "above its header");
    if (!this.options.keepEmptyRows) report("empty-rows", this.emptyRows, "with nothing but separators");
    else if (this.emptyRows > 0) {
      const message =
        `${file} has ${plural(this.emptyRows, "row")} with nothing but separators. Each counts as an example whose ` +
        "truth and prediction are empty. If that is wrong, remove them, or add a column of ids.";
      findings.push({ code: "empty-examples", severity: "notice", message, data: { rows: this.emptyRows } });
    }
    return findings;
  }

  private isData(bytes: Buffer, { bounds, rows, lines }: RowBounds, row: number): boolean {
    const { file, layout } = this;
    const [from, to, line] = [rows[row]!, rows[row + 1]!, lines[row]!];
    const cells = (to - from) / 2;
    const isEmpty = areEmpty(bounds, from, to);
    if (line < layout.firstLine) {
      if (!isEmpty && line !== layout.rule) this.above++;
      return false;
    }
    // pandas writes the missing value of a lone column as "", which is a cell, not an empty row.
    if (isEmpty && (layout.width > 1 || bytes[bounds[from]!] !== QUOTE)) {
      if (cells > 1) this.emptyRows++;
      if (++this.skipped > LIMITS.rows) throw pastLimit("rows", { file, line });
      if (cells === 1 || !this.options.keepEmptyRows) return false;
    }
    if (cells < (this.names?.length ?? layout.width) || !areEmpty(bounds, from + 2 * layout.width, to)) {
      throw this.wrongWidth(cells, line);
    }
    if (!this.isHeaderAgain(bytes, bounds, from)) return true;
    if (this.options.skipRepeatedHeaders) return false;
    throw errorAt({ file, line }, "the header is repeated here. Remove this line.");
  }

  private wrongWidth(cells: number, line: number): Error {
    const { header, width, firstLine } = this.layout;
    let fix = cells < width ? "Is the file cut short?" : "Put quotes around a cell that holds the separator.";
    if (header && cells > width && line === firstLine) fix += " If the header lacks a name, add it.";
    const model = header ? "the header" : "the first row";
    return errorAt(
      { file: this.file, line },
      `this row has ${plural(cells, "cell")}, but ${model} has ${width}. ${fix}`,
    );
  }

  /** `cat` and resumed training leave headers among the rows. One that began a file may follow a byte order mark. */
  private isHeaderAgain(bytes: Buffer, bounds: Int32Array, from: number): boolean {
    if (this.headerByte === undefined || bytes[bounds[from + 2]!] !== this.headerByte) return false;
    return this.names!.every((name, column) => {
      const cell = bytes.toString("utf8", bounds[from + 2 * column], bounds[from + 2 * column + 1]).trim();
      return cell === name || (column === 0 && cell === `"${name}"`);
    });
  }

  private lookForJoin(bytes: Buffer, split: RowBounds, row: number): void {
    const { bounds, rows, lines } = split;
    const { separator } = this.layout;
    const line = lines[row]!;
    const nextLine = row + 1 < split.length ? lines[row + 1]! : split.line;
    if (this.joinedLine !== undefined || nextLine === line + 1) return;
    const [from, to] = [rows[row]!, rows[row + 1]!];
    if (!joinsRows(bytes.subarray(bounds[from], bounds[to - 1]), separator, (to - from) / 2)) return;
    this.joinedLine = line;
    if (separator !== TAB) return;
    throw errorAt({ file: this.file, line }, `a quote here joins several whole rows into one. ${STRAY_QUOTES}`);
  }
}
