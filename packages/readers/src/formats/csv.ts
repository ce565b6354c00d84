import type { Finding } from "@predgate/core";
import { THOUSANDS } from "../bytes/decimal.js";
import type { Content } from "../bytes/file.js";
import { readPieces } from "../bytes/pieces.js";
import { requireUtf8 } from "../bytes/text.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt } from "../place.js";
import { RowFilter } from "./csv-data.js";
import { findLayout } from "./csv-layout.js";
import { emptyRows, type RowBounds, splitRows } from "./csv-rows.js";
import {
  type Batch,
  type BatchOptions,
  type CellRanges,
  cellText,
  ONLY_COLUMN,
  type RoleOf,
  type RowSource,
} from "./source.js";

const [COMMA, SEMICOLON] = [44, 59];

async function* splitPieces(content: Content, separator: number): AsyncGenerator<[Buffer, RowBounds]> {
  const file = content.name;
  const split = emptyRows(1, content.head.length);
  for await (const piece of readPieces(content)) {
    const { bytes, isLast } = piece;
    const firstLine = split.line;
    splitRows(bytes, separator, isLast, split);
    requireUtf8(bytes.subarray(0, split.end), file, firstLine);
    const place = { file, line: split.line };
    if (split.fault === "width") throw pastLimit("columns", place);
    if (split.fault === "quote")
      throw errorAt(place, 'a quote opens here and is not closed. Write a quote in a cell as `""`.');
    if (bytes.length - split.end > LIMITS.rowBytes) throw pastLimit("rowBytes", place);
    piece.bytes = bytes.subarray(split.end);
    yield [bytes, split];
  }
}

function readVectors(cells: CellRanges, length: number, width: number): string[][] {
  const columns = Array.from({ length: width }, (_, column) => ({ ...cells, offset: 2 * column }));
  return Array.from({ length }, (_, row) => columns.map((column) => cellText(column, row)));
}

/** Whether the opening has a decimal comma or, among semicolons, no point that can only be a decimal point. */
function mayGroupWithPoints({ head }: Content, separator: number): boolean {
  if (separator === COMMA) return false;
  const cells = head
    .toString("latin1", 0, 2 ** 16)
    .split(/[;|\t\r\n"]/)
    .slice(0, -1);
  if (cells.some((cell) => /^-?\d+,\d+$/.test(cell))) return true;
  return separator === SEMICOLON && !cells.some((cell) => /^-?\d*\.\d+$/.test(cell) && !THOUSANDS.test(cell));
}

/** CSV, TSV and their kin, and one value a line. */
export async function openCsv(content: Content, roleOf: RoleOf | undefined): Promise<RowSource> {
  const file = content.name;
  const layout = await findLayout(content, roleOf ?? (() => undefined));
  const { header, width, separator } = layout;
  if (width > LIMITS.columns) throw pastLimit("columns", { file });
  const matrix = !header && width > 1;
  const findings: Finding[] = [];
  let lastStart = "";

  async function* batches(wanted: number[], options: BatchOptions = {}): AsyncGenerator<Batch> {
    const filter = new RowFilter(file, layout, options);
    for await (const [bytes, split] of splitPieces(content, separator)) {
      const length = filter.keepData(bytes, split);
      const { bounds, rows, lines, end } = split;
      const pickColumn = (column: number): CellRanges => ({ bytes, bounds, rows, offset: 2 * column });
      if (length > 0) lastStart = cellText(pickColumn(0), length - 1);
      const cells = wanted.map(pickColumn);
      const columns = matrix ? cells.map((first) => readVectors(first, length, width)) : cells;
      yield { file, length, expected: (length * content.size) / (end || 1), lines, columns };
    }
    findings.splice(0, findings.length, ...filter.listFindings());
  }
  return {
    name: file,
    columns: header?.slice(0, header.findLastIndex(Boolean) + 1) ?? [ONLY_COLUMN],
    headerless: !header,
    matrix,
    semicolons: separator === SEMICOLON,
    pointsMayGroup: mayGroupWithPoints(content, separator),
    findings,
    lastRowStart: () => lastStart,
    batches,
  };
}
