import { plural, quote } from "@predgate/core";
import { numberOf, quickNumber, THOUSANDS } from "../bytes/decimal.js";
import { withRoom } from "../bytes/grow.js";
import { type CellRanges, cellText } from "../formats/source.js";
import { infinityIn, isMissing } from "../formats/words.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt } from "../place.js";
import { asText, type Collector, type ColumnInfo, type NumberColumn, type TextColumn } from "./column.js";
import { splitVector, unwrap } from "./vector.js";

const [COMMA, POINT] = [44, 46];

interface OtherCells {
  /** True and false are 1 and 0, a blank is NaN, and neither it nor an infinity is a fault. */
  flagsAndGaps?: boolean;
  /** The number that a word stands for. With `looksUpNumbers`, it is asked about numbers too. */
  lookUp?(cell: string): number | undefined;
  looksUpNumbers?: boolean;
}

/** Parses numbers, or vectors of them. A column has decimal points or decimal commas, never both. */
export class NumberCollector implements Collector<NumberColumn> {
  private vectors = [new Float64Array(1024)];
  private length = 0;
  private fault: NumberColumn["fault"];
  /** The decimal mark: a point, until a cell has a comma. */
  private mark = POINT;
  private fractions = false;
  /** The numbers that words have stood for. They say nothing of the decimal mark. */
  private readonly ofWords = new Set<number>();
  /** Whether a cell has shown that the points in this column are decimal points. */
  private hasDecimalPoints = false;
  /** The first cell with a mark, for as long as every mark could also separate thousands. */
  private doubt: { row: number; text: string } | undefined;

  constructor(
    private readonly origin: ColumnInfo,
    private readonly accepts: OtherCells = {},
  ) {}

  addCells(cells: CellRanges, length: number): void {
    this.reserve(length);
    for (let row = this.addPlain(cells, 0, length); row < length; row = this.addPlain(cells, row + 1, length)) {
      this.add(cellText(cells, row), length);
    }
  }

  addValues(values: ArrayLike<unknown>, length: number): void {
    this.reserve(length);
    for (let row = 0; row < length; row++) {
      const value = values[row];
      if (Number.isFinite(value) && this.takesPlain) this.vectors[0]![this.length++] = value as number;
      else this.add(value, length);
    }
  }

  /** Takes over a column that was first read as text. Each distinct value is parsed once. */
  addText({ values, codes }: TextColumn): void {
    this.reserve(codes.length);
    const parsed = new Float64Array(values.length).fill(Number.NaN);
    for (const code of codes) {
      if (Number.isNaN(parsed[code])) parsed[code] = this.parse(values[code]);
      this.vectors[0]![this.length++] = parsed[code]!;
    }
  }

  finish(): NumberColumn {
    if (this.doubt) {
      const message =
        `the ${this.mark === COMMA ? "comma" : "point"} in ${quote(this.doubt.text)} may mark decimals or thousands. ` +
        "Save plain numbers, such as 1234.5.";
      throw errorAt(this.origin.at(this.doubt.row), message);
    }
    const vectors = this.vectors.map((vector) => vector.subarray(0, this.length));
    return { ...this.origin, kind: "numbers", vectors, fault: this.fault };
  }

  private get takesPlain(): boolean {
    return this.vectors.length === 1 && !this.accepts.looksUpNumbers;
  }

  private get mayGroup(): boolean {
    return this.origin.pointsMayGroup === true && this.mark === POINT && !this.hasDecimalPoints;
  }

  /** Adds plain decimals from row `first` on, and returns the first row that is anything else. */
  private addPlain({ bytes, bounds, rows, offset }: CellRanges, first: number, length: number): number {
    if (!this.takesPlain || this.doubt || this.mayGroup) return first;
    const values = this.vectors[0]!;
    const { mark } = this;
    const shift = this.length - first;
    let row = first;
    for (; row < length; row++) {
      const at = rows[row]! + offset;
      const value = quickNumber(bytes, bounds[at]!, bounds[at + 1]!, mark);
      if (Number.isNaN(value)) break;
      values[shift + row] = value;
    }
    this.length = shift + row;
    return row;
  }

  private reserve(more: number): void {
    if ((this.length + more) * this.vectors.length > LIMITS.scores)
      throw pastLimit("scores", this.origin.at(this.length));
    if (this.length + more <= this.vectors[0]!.length) return;
    const expected = Math.min(this.origin.expected?.() ?? 0, LIMITS.scores / this.vectors.length);
    this.vectors = this.vectors.map((vector) => withRoom(vector, this.length + more, expected));
  }

  private add(cell: unknown, batchLength: number): void {
    const named = this.accepts.lookUp?.(asText(cell));
    if (named !== undefined) {
      this.ofWords.add(named);
      this.vectors[0]![this.length++] = named;
      return;
    }
    const items = splitVector(cell) ?? [cell];
    if (this.length === 0 && items.length > 1) {
      if (items.length > LIMITS.classes) throw pastLimit("classes", this.origin.at(0));
      this.vectors = Array.from(items, () => new Float64Array(0));
      this.reserve(batchLength);
    }
    const { vectors } = this;
    if (items.length === vectors.length) {
      for (let i = 0; i < vectors.length; i++) vectors[i]![this.length] = this.parse(items[i]);
    } else {
      const lengths = `${plural(items.length, "value")}, but the first row has ${vectors.length}`;
      this.fail(`${quote(asText(cell))} has ${lengths}. Every row needs as many numbers.`);
      for (const vector of vectors) vector[this.length] = Number.NaN;
    }
    this.length++;
  }

  private fail(message: string): number {
    this.fault ??= { row: this.length, message };
    return Number.NaN;
  }

  private parse(cell: unknown): number {
    if (Number.isFinite(cell)) return cell as number;
    const text = unwrap(asText(cell).trim()).replace("−", "-");
    if (this.accepts.flagsAndGaps) {
      if (/^(?:true|false)$/i.test(text)) return Number(/^t/i.test(text));
      if (isMissing(text)) return infinityIn(text);
    }
    if (text === "") return this.fail("the cell is empty. Every row needs a number here.");
    const value = numberOf(text.replace(",", "."));
    if (!Number.isFinite(value))
      return this.fail(`${quote(text)} is not a finite number. Save plain numbers, such as 0.25.`);
    const hasComma = text.includes(",");
    if (hasComma && this.mark === POINT && !this.hasFractions()) {
      this.mark = COMMA;
      if (!this.origin.semicolons) this.doubt = { row: this.length, text };
    }
    if (hasComma ? this.mark === POINT : this.mark === COMMA && text.includes(".")) {
      return this.fail(
        `${quote(text)} does not have the decimal mark of the rows above. Use one mark, and none for thousands.`,
      );
    }
    if (this.mayGroup && text.includes(".")) {
      this.hasDecimalPoints = !THOUSANDS.test(text);
      this.doubt = this.hasDecimalPoints ? undefined : (this.doubt ?? { row: this.length, text });
    }
    if (hasComma && !THOUSANDS.test(text)) this.doubt = undefined;
    return value;
  }

  private hasFractions(): boolean {
    this.fractions ||= this.vectors[0]!.subarray(0, this.length).some(
      (value) => Math.abs(value % 1) > 0 && !this.ofWords.has(value),
    );
    return this.fractions;
  }
}

/** The column as numbers. */
export function asNumbers(column: TextColumn | NumberColumn): NumberColumn {
  if (column.kind === "numbers") return column;
  const { name, at, semicolons, pointsMayGroup } = column;
  const collector = new NumberCollector({ name, at, semicolons, pointsMayGroup });
  collector.addText(column);
  return collector.finish();
}

/** The column's vectors, once every cell is known to be a finite number. */
export function finiteVectors(column: NumberColumn, advice = ""): Float64Array[] {
  let first = Infinity;
  for (const vector of column.vectors) {
    for (let row = 0; row < vector.length && row < first; row++) if (Number.isNaN(vector[row])) first = row;
  }
  if (first === Infinity) return column.vectors;
  const message = column.fault?.row === first ? column.fault.message : "this is not a finite number.";
  throw errorAt(column.at(first), `${message} ${advice}`.trimEnd());
}

/** The column's numbers, once every cell is known to be one finite number. */
export function finiteNumbers(column: NumberColumn, advice?: string): Float64Array {
  if (column.vectors.length === 1) return finiteVectors(column, advice)[0]!;
  throw errorAt(column.at(0), `the cell holds a list of ${column.vectors.length} values. Save one number a row.`);
}
