// Cuts a column of numbers or dates into categories: bins, periods, empty and filled, or in and around a range.
import { type Categories, type Column, InputError, quote } from "@predgate/core";
import { cellAt } from "@predgate/core/internal";
import { infinityIn, isBlank } from "@predgate/readers/internal";
import type { CutColumn } from "../settings/forms.js";
import { findBin } from "./edges.js";
import { BLANK, rangeValue } from "./plan.js";

/** One side's column, and its file's name for messages. */
export interface Cells {
  column: Column;
  length: number;
  file: string;
}

const ISO_DATE = /^(\d{4})[-/](0[1-9]|1[0-2])(?:[-/](0[1-9]|[12]\d|3[01])(?:[T ](.*))?)?$/;
const PERIOD_LENGTH = { year: 4, month: 7, day: 10 };

function isEmpty(cell: unknown): boolean {
  return cell === null || Number.isNaN(cell) || (typeof cell === "string" && isBlank(cell.trim()));
}

/** Gives each row the name of its category. A value that repeats is named once. */
function categorise({ column, length }: Cells, name: (cell: unknown) => string): Categories {
  const codeByName = new Map<string, number>();
  const encode = (cell: unknown): number => {
    const value = isEmpty(cell) ? BLANK : name(cell);
    if (!codeByName.has(value)) codeByName.set(value, codeByName.size);
    return codeByName.get(value)!;
  };
  const codes = new Int32Array(length);
  const known = new Int32Array(column.type === "categories" ? column.values.length : 0).fill(-1);
  for (let row = 0; row < length; row++) {
    if (column.type !== "categories") codes[row] = encode(cellAt(column, row));
    else {
      const code = column.codes[row]!;
      if (known[code] === -1) known[code] = encode(column.values[code]);
      codes[row] = known[code]!;
    }
  }
  return { values: [...codeByName.keys()], codes };
}

function unsuitable({ file }: Cells, { column }: CutColumn, cell: unknown, wanted: string): InputError {
  const held = `column ${quote(column)} holds ${quote(String(cell))}`;
  return new InputError(`${quote(file)}: ${held}, but its \`slice\` needs ${wanted}.`, { file });
}

function asNumber(cells: Cells, cut: CutColumn, cell: unknown): number {
  const number = typeof cell === "string" ? infinityIn(cell.trim()) || Number(cell) : cell;
  if (typeof number === "number" && !Number.isNaN(number)) return number;
  throw unsuitable(cells, cut, cell, "numbers. For dates use `by: month`, and for words the column's name alone");
}

/** A date as `2026-03-14T09:30`, cut off where the cell ends. The time zone is left as the file has it. */
function asDate(cells: Cells, cut: CutColumn, cell: unknown): string {
  const text = String(cell)
    .trim()
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  const [, year, month, day, time] = ISO_DATE.exec(text) ?? [];
  if (!year) throw unsuitable(cells, cut, cell, "dates that start with the year, such as `2026-03-14`");
  return [[year, month, day].filter(Boolean).join("-"), time].filter(Boolean).join("T");
}

/** A column's numbers, with NaN for a blank. */
export function readNumbers(cells: Cells, cut: CutColumn): Float64Array {
  const { column, length } = cells;
  if (column.type === "numbers") return column.values;
  return Float64Array.from({ length }, (_, row) => {
    const cell = cellAt(column, row);
    return isEmpty(cell) ? Number.NaN : asNumber(cells, cut, cell);
  });
}

/** A bin holds its lower edge and not its upper one. */
export function cutIntoBins(cells: Cells, cut: CutColumn, edges: number[]): Categories {
  const inner = edges.slice(1).map((edge, at) => `${edges[at]} to < ${edge}`);
  const names = edges.length === 0 ? ["all"] : [`< ${edges[0]}`, ...inner, `≥ ${edges.at(-1)}`];
  return categorise(cells, (cell) => names[findBin(asNumber(cells, cut, cell), edges)]!);
}

export function cutIntoPeriods(cells: Cells, cut: CutColumn): Categories {
  return categorise(cells, (cell) => asDate(cells, cut, cell).slice(0, PERIOD_LENGTH[cut.by!]));
}

export const cutOutEmpty = (cells: Cells): Categories => categorise(cells, () => "(filled)");

/** Both ends are inside. A date is compared only as finely as the end is written, so `max: 2026-03` holds all of March. */
export function cutIntoRange(cells: Cells, cut: CutColumn): Categories {
  const offsetFrom = (end: number | string | undefined): ((cell: unknown) => number) => {
    if (end === undefined) return () => 0;
    if (typeof end === "number") return (cell) => asNumber(cells, cut, cell) - end;
    const endDate = asDate(cells, cut, end);
    return (cell) => {
      const date = asDate(cells, cut, cell).slice(0, endDate.length);
      return Number(date > endDate) - Number(date < endDate);
    };
  };
  const [fromMin, fromMax] = [offsetFrom(cut.min), offsetFrom(cut.max)];
  const [below, inside, above] = [`< ${cut.min}`, rangeValue(cut)!, `> ${cut.max}`];
  return categorise(cells, (cell) => {
    if (fromMin(cell) < 0) return below;
    return fromMax(cell) > 0 ? above : inside;
  });
}
