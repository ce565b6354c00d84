import { idAt, quote } from "@predgate/core";
import { isNumber } from "../bytes/decimal.js";
import type { OutcomeColumn, TextColumn } from "../columns/column.js";
import { asNumbers } from "../columns/numbers.js";
import { errorAt } from "../place.js";
import type { Frame } from "./frame.js";
import { BLANK } from "./measures.js";

const SUMMARY = /^(?:(?:grand|sub|macro|micro|weighted)[ _-]?)?(?:totals?|sum|all|overall|average|avg|mean|median):?$/i;
const TOTAL = /^(?:(?:grand )?total|sum|all)$/i;
const UNIT = /^-$|^\([^,]*\)$|^\[[^\d,]*\]$/;
const RULE = /^[-=]{3,}$/;

const isText = (column: OutcomeColumn): column is TextColumn => column.kind === "text";
/** A plugin's task has its columns of plain numbers here, such as one for each quantile. */
const listOutcomes = ({ columns, cells }: Frame): OutcomeColumn[] => [
  ...[columns.label, columns.prediction].filter((column) => column !== undefined),
  ...[...cells.values()].filter((column) => column.kind === "numbers"),
];

function endsAlone(column: OutcomeColumn): boolean {
  const cells = isText(column) ? column.codes : column.vectors[0]!;
  return cells.indexOf(cells.at(-1)!) === cells.length - 1;
}

/** Whether the last number is the sum or the mean of the others, as rounded to two decimals or three digits. */
function endsInAggregate(column: OutcomeColumn): boolean {
  const values = asNumbers(column).vectors[0]!;
  const others = values.subarray(0, -1).filter((value) => value !== BLANK);
  const sum = others.reduce((total, value) => total + value, 0);
  const isNear = (value: number) => Math.abs(value - values.at(-1)!) <= 0.005 * Math.max(1, Math.abs(value));
  return isNear(sum) || isNear(sum / others.length);
}

/** Whether the last count is the sum of the others, as in a pivot table. */
function endsInTotalCount({ columns: { count } }: Frame): boolean {
  const counts = count?.vectors[0];
  if (!counts) return false;
  const sum = counts.subarray(0, -1).reduce((total, amount) => total + amount, 0);
  return Math.abs(sum - counts.at(-1)!) <= 1e-3 * Math.abs(sum);
}

/** The word that marks the last row as a summary. It may also be an id or a class, so the row must stand out too. */
function findSummaryWord(frame: Frame, firstCell: string): string | undefined {
  const last = frame.length - 1;
  const outcomes = listOutcomes(frame);
  const ids = frame.columns.id?.ids;
  const id = ids ? idAt(ids, last) : "";
  if (SUMMARY.test(id) && (/\d/.test(idAt(ids!, 0)) || outcomes.some(endsAlone))) return id;
  const words = [id];
  for (const column of outcomes.filter(isText)) {
    const word = column.values[column.codes[last]!]!;
    const isAmongNumbers = SUMMARY.test(word) && column.values.every((value) => value === word || isNumber(value));
    if ((RULE.test(word) || isAmongNumbers) && endsAlone(column)) return word;
    words.push(word);
  }
  const total = words.find((word) => TOTAL.test(word));
  if (total && endsInTotalCount(frame)) return total;
  if (!SUMMARY.test(firstCell)) return undefined;
  // A summary often leaves some measures blank, and sums up only the others.
  const measures = [...frame.measures.values()].filter(({ vectors }) => vectors[0]!.at(-1) !== BLANK);
  const numbers = outcomes.length > 0 ? outcomes : measures;
  return numbers.some(endsAlone) && numbers.every(endsInAggregate) ? firstCell : undefined;
}

/** Refuses a last row such as `Total` or `Average`. `firstCell` is that row's, and may be in an unread column. */
export function refuseSummary(frame: Frame, firstCell = ""): void {
  const [column] = [...listOutcomes(frame), ...frame.measures.values()];
  const word = column && frame.length > 2 && findSummaryWord(frame, firstCell);
  if (!word) return;
  const message = `${quote(word)} looks like a row of totals, averages or rules, not an example. Remove it.`;
  throw errorAt({ ...column.at(frame.length - 1), column: undefined }, message);
}

/** Refuses a line of units under the header, such as `(kg)`, in a column that otherwise holds numbers. */
export function refuseUnits(frame: Frame): void {
  for (const { values, codes, at } of listOutcomes(frame).filter(isText)) {
    const first = values[codes[0]!]!;
    if (!UNIT.test(first.trim()) || values.length < 3 || codes.includes(codes[0]!, 1)) continue;
    if (!values.every((value) => value === first || isNumber(value))) continue;
    throw errorAt(at(0), `${quote(first)} looks like a unit, not a value. Remove this line.`);
  }
}

/**
 * Joining files with `cat` leaves their headers among the rows, where they would count as a class. A class may share
 * its column's name, as `spam` does, so it takes a second name in the row, a BOM, or numbers in all other rows.
 */
export function refuseSecondHeader(frame: Frame): void {
  const { id } = frame.columns;
  const outcomes = listOutcomes(frame).filter(isText);
  const names = [...outcomes, ...(id ? [id] : [])].map(({ name }) => name.toLowerCase());
  const bare = (cell: string) => cell.trim().replace(/^"|"$/g, "").toLowerCase();
  const [first] = outcomes;
  const isName = first?.values.map((value) => names.includes(bare(value)));
  if (!first || !isName?.includes(true) || first.at(0).column === undefined) return;
  const amongNumbers = isName.includes(false) && first.values.every((value, code) => isName[code] || isNumber(value));
  const row = first.codes.findIndex((code, at) => {
    if (!isName[code]) return false;
    const cells = [...outcomes.map(({ values, codes }) => values[codes[at]!]!), ...(id ? [idAt(id.ids, at)] : [])];
    const found = new Set(cells.map(bare).filter((cell) => names.includes(cell)));
    return found.size > 1 || amongNumbers || cells[0]!.startsWith("\ufeff");
  });
  if (row >= 0)
    throw errorAt({ ...first.at(row), column: undefined }, "the header is repeated here. Remove this line.");
}
