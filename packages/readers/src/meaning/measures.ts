import { canonicalLabel } from "@predgate/core";
import type { ColumnInfo, NumberColumn } from "../columns/column.js";
import { finiteNumbers, NumberCollector } from "../columns/numbers.js";
import { isBlank } from "../formats/words.js";
import type { MeasureColumn } from "../options.js";
import { errorAt } from "../place.js";

/** Stands for a blank, null or NaN cell. NaN itself stands for a cell that is not a number. */
export const BLANK = -Infinity;

const USUAL_WORDS = { true: 1, false: 0, pass: 1, fail: 0, yes: 1, no: 0 };

/** Reads numbers, words that stand for numbers, and blanks. */
export function measureCollector(origin: ColumnInfo, values: MeasureColumn["values"] = {}): NumberCollector {
  const entries = [...Object.entries(USUAL_WORDS), ...Object.entries(values)];
  const words = new Map(entries.map(([word, value]) => [canonicalLabel(word).toLowerCase(), value]));
  // Words that differ only by case keep their own numbers.
  for (const [word, value] of entries) words.set(canonicalLabel(word), value);
  function lookUp(cell: string): number | undefined {
    const word = words.has(cell) ? cell : canonicalLabel(cell);
    return words.get(word) ?? words.get(word.toLowerCase()) ?? (isBlank(word) ? BLANK : undefined);
  }
  return new NumberCollector(origin, { lookUp, looksUpNumbers: entries.some(([word]) => /\d/.test(word)) });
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
