import type { Finding } from "@predgate/core";

/** One column of a batch of text: cell `i` is `bytes[bounds[at]..bounds[at + 1])`, where `at = rows[i] + offset`. */
export interface CellRanges {
  bytes: Buffer;
  bounds: Int32Array;
  rows: Int32Array;
  offset: number;
}

/** Some consecutive rows. It is valid only until the next batch is asked for. */
export interface Batch {
  file: string;
  length: number;
  /** A guess at the rows of the whole file. */
  expected?: number;
  /** Each row's line. Without it, rows are known by their number in the file. */
  lines?: ArrayLike<number>;
  /** The columns asked for, in that order: unparsed text, or values that the format has typed. */
  columns: (CellRanges | ArrayLike<unknown>)[];
  /** The columns that `BatchOptions.others` wants. JSON gives its whole rows instead, with no name. */
  others?: [name: string | null, cells: CellRanges | ArrayLike<unknown>][];
}

/** Takes any of a file's stored columns, beside those that are asked for by index. */
export interface Others {
  /** In a format of `columns`, one that is left for later costs nothing now. */
  wants(name: string, format: "rows" | "columns"): boolean;
  add(batch: Batch): void;
}

export interface OpenOptions {
  /** The setting `records`: the dotted path to the list of rows in a JSON document. */
  records?: string;
  /** A document with no such list is read as usual. The truth need not be laid out as the predictions are. */
  mayLackRecords?: boolean;
  /** The columns that settings name. Each is looked for in every record, and as a dotted path. */
  names?: string[];
}

export interface BatchOptions {
  /** For each column that is asked for, whether its numbers should come as the text that spells them. */
  asSpelt?: boolean[];
  /** A row of nothing but separators is an example whose cells are all empty. */
  keepEmptyRows?: boolean;
  /** A row that repeats the header is left out. Otherwise it is an error. */
  skipRepeatedHeaders?: boolean;
  others?: Others;
}

/** What every format turns into. */
export interface RowSource {
  name: string;
  columns: string[];
  /** The file names no columns, so it has just one: a value or a vector a row. */
  headerless?: boolean;
  /** It is headerless, and each row is a vector of the same length. */
  matrix?: boolean;
  /** Semicolons separate the cells, so a comma in a number is a decimal comma. */
  semicolons?: boolean;
  /** The file seems to write decimal commas, so `1.520` may be a thousand and more. */
  pointsMayGroup?: boolean;
  /** How it gives the other columns: each stored apart, or as whole records. By default they are cut from its rows. */
  stores?: "columns" | "records";
  /** Complete once the batches have been read. */
  findings?: Finding[];
  /** The first cell of the last row of delimited text, once the batches have been read. */
  lastRowStart?(): string;
  /** Sentences to add to the error for a column that is not there, each after a space. */
  explain?(name: string): string;
  batches(columns: number[], options?: BatchOptions): AsyncIterable<Batch>;
}

/** What a column of this name would be used for, if anything. It lets a format tell a header from a title. */
export type RoleOf = (name: string) => string | undefined;

/** The name of a headerless file's column. */
export const ONLY_COLUMN = "values";

export function isCellRanges(column: CellRanges | ArrayLike<unknown>): column is CellRanges {
  return "bounds" in column;
}

export function cellText({ bytes, bounds, rows, offset }: CellRanges, row: number): string {
  return bytes.toString("utf8", bounds[rows[row]! + offset], bounds[rows[row]! + offset + 1]);
}
