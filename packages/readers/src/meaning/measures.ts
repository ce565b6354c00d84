import { canonicalLabel } from "@predgate/core";
import { quickNumber } from "../bytes/decimal.js";
import { withRoom } from "../bytes/grow.js";
import { asText, type Collector, type ColumnInfo, type NumberColumn } from "../columns/column.js";
import { finiteNumbers, NumberCollector } from "../columns/numbers.js";
import { type CellRanges, cellText } from "../formats/source.js";
import { isBlank } from "../formats/words.js";
import type { MeasureColumn } from "../options.js";
import { errorAt } from "../place.js";

/** Stands for a blank, null or NaN cell. NaN itself stands for a cell that is not a number. */
export const BLANK = -Infinity;

const POINT = 46;
const USUAL_WORDS = { true: 1, false: 0, pass: 1, fail: 0, yes: 1, no: 0 };

/** Reads numbers, words that stand for numbers, and blanks. */
export class MeasureCollector implements Collector<NumberColumn> {
  private readonly numbers: NumberCollector;
  private readonly words = new Map<string, number>();
  private readonly mapsNumbers: boolean;
  /** For each row, the number of its word or `BLANK`. It is NaN where the cell is parsed as a number. */
  private known = new Float64Array(1024);
  private length = 0;

  constructor(
    private readonly origin: ColumnInfo,
    values: MeasureColumn["values"] = {},
  ) {
    this.numbers = new NumberCollector(origin);
    const entries = [...Object.entries(USUAL_WORDS), ...Object.entries(values)];
    for (const [word, value] of entries) this.words.set(canonicalLabel(word).toLowerCase(), value);
    // Words that differ only by case keep their own numbers.
    for (const [word, value] of entries) this.words.set(canonicalLabel(word), value);
    this.mapsNumbers = entries.some(([word]) => /\d/.test(word));
  }

  addCells(cells: CellRanges, length: number): void {
    const { bytes, bounds, rows, offset } = cells;
    const values = new Array<number | string>(length);
    for (let row = 0; row < length; row++) {
      const at = rows[row]! + offset;
      const value = this.origin.pointsMayGroup ? Number.NaN : quickNumber(bytes, bounds[at]!, bounds[at + 1]!, POINT);
      values[row] = Number.isNaN(value) ? cellText(cells, row) : value;
    }
    this.addValues(values, length);
  }

  addValues(values: ArrayLike<unknown>, length: number): void {
    this.known = withRoom(this.known, this.length + length, this.origin.expected?.());
    const toParse = new Array<unknown>(length);
    for (let row = 0; row < length; row++) {
      const value = values[row];
      const known = Number.isFinite(value) && !this.mapsNumbers ? Number.NaN : this.lookUp(asText(value));
      this.known[this.length++] = known;
      toParse[row] = Number.isNaN(known) ? value : 0;
    }
    this.numbers.addValues(toParse, length);
  }

  finish(): NumberColumn {
    const column = this.numbers.finish();
    const values = column.vectors[0]!;
    for (let row = 0; row < values.length; row++) if (!Number.isNaN(this.known[row])) values[row] = this.known[row]!;
    return column;
  }

  private lookUp(cell: string): number {
    const exact = this.words.get(cell);
    if (exact !== undefined) return exact;
    const word = canonicalLabel(cell);
    const value = this.words.get(word) ?? this.words.get(word.toLowerCase());
    return value ?? (isBlank(word) ? BLANK : Number.NaN);
  }
}

/** A measure's numbers, with NaN for each that is skipped. */
export function settleMeasure(column: NumberColumn, { missing }: MeasureColumn): Float64Array {
  const values = finiteNumbers(column, "To give a word a number, list it in the measure's `values`.");
  const blank = values.indexOf(BLANK);
  if (blank < 0) return values;
  if (missing === undefined) {
    const message =
      "the cell is blank, null or NaN. Set the measure's `missing` to the number that this counts as, " +
      "or to `skip`.";
    throw errorAt(column.at(blank), message);
  }
  const filler = missing === "skip" ? Number.NaN : missing;
  return values.map((value) => (value === BLANK ? filler : value));
}
