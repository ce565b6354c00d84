// The contract of a task. A task says what a cell means. predgate does the reading, pairing, noise, gates and reports.
// A function here reports bad input or a bad option by throwing an error whose message gives the value and the fix.

import type { Finding } from "./finding.js";
import type { Measured, MetricInfo } from "./metric.js";
import type { Cell, Column, Shape } from "./rows/column.js";
import type { Average } from "./rows/sample.js";
import type { MarkedText } from "./shown.js";

export interface TaskSettings {
  /** The setting `task-options`. */
  options: Record<string, unknown>;
  /** The side's own threshold: one number, or one for each label. It is not given to `setUp`. */
  threshold?: number | Record<string, number>;
  average?: Average;
  beta?: number;
  /** The setting `ignore-label`. It is not given to `setUp`. */
  ignoreLabel?: string;
}

/** One column that a task reads. The roles `label` and `prediction` also go by their usual names and settings. */
export interface TaskRole {
  /** A change to a `test-set` cell fails gate `test-set`. `model` is the output. `context` is only shown. */
  of: "test-set" | "model" | "context";
  /** Column names that fill the role, the best first. */
  names?: string[];
  /** How the cells are kept, after `parse`. */
  shape: Shape;
  /** Whether a file may lack the column. */
  optional?: boolean;
  /** Whether the order of a cell's items counts, so that a Python set is an error. */
  ordered?: boolean;
  /** Whether `null` is a value, such as "no tool is called". It then goes to `parse`, and is never missing. */
  nullable?: boolean;
  /**
   * Whether a file with no such column may give a column of numbers for each label, when `truth` is a second file.
   * They arrive as one column of `records`, without `parse`.
   */
  wide?: boolean;
  /** The keys of a cell's objects that hold prose which `parse` passes over. A change in one is named as unread. */
  prose?: string[];
  /** Claims every column whose name it accepts, such as `q10`. They hold numbers, and arrive as `wide` ones do. */
  claims?(column: string, settings: TaskSettings): boolean;
  /**
   * Turns a cell into its one true form: a set is sorted, for example. Unless the shape is text, a list or mapping
   * that a CSV holds as text has already been parsed. predgate adds the line to any error.
   */
  parse?(cell: Cell, settings: TaskSettings): Cell;
}

/** One side's file, by role. Treat it as read-only. */
export interface TaskRows {
  length: number;
  columns: Record<string, Column>;
  /** 1 for each row whose prediction is missing, under `missing-prediction: wrong`. Its cell is then empty. */
  missing: Uint8Array | null;
  /** One cell as plain data, or `null` where the file lacks the role. */
  cell(role: string, row: number): Cell;
}

/** A table in any format that predgate reads, for a task that makes its own rows from the lines. */
export interface TaskTable {
  columns: string[];
  /** The column that has the first of these names, however it is spelt. */
  find(names: string[]): string | undefined;
  /**
   * Visits each line's cells in these columns. Delimited text stays text, unless it spells a list or a mapping. An
   * empty cell is `null`. predgate adds the place to an error that `visit` throws.
   */
  each(columns: string[], visit: (cells: Cell[], row: number) => void): Promise<void>;
  /** An error to throw, which names the place of a row that has been visited. */
  errorAt(row: number, message: string): Error;
}

/** A file that a task reads in its own way. */
export interface TaskFile {
  name: string;
  /** Its first 64 KiB as text, for telling the layout. It is empty for a binary file or a folder. */
  opening: string;
  /** Its content in blocks of whole lines, decompressed, with no byte order mark. Each is valid until the next. */
  blocks(): AsyncIterable<Uint8Array>;
  /** Reads an ordinary table: each id, with the role's unparsed cell. predgate joins its other columns to the rows. */
  rows(role: string): Promise<{ id: string; cell: Cell; line?: number }[]>;
  /** Opens it as a table. `names` are those that its columns may have, by which a header is told from a title. */
  table(names: string[]): Promise<TaskTable>;
  /** For a folder, the files in it by name, each with a function that opens it. `null` for a file. */
  entries(): Promise<Map<string, () => Promise<TaskFile>> | null>;
  /** An error to throw, which names this file and the line. */
  errorAt(line: number | undefined, message: string): Error;
}

interface RowOrigin {
  /** Give one to every row or to none. */
  id?: string;
  line?: number;
  /** Whether the cells skip `parse`. */
  parsed?: boolean;
  /** Whether only the truth mentions the row, so that its prediction is an empty stand-in. */
  unpredicted?: boolean;
  /** What else the files say of the row, for slices, groups, weights and measures. */
  columns?: Record<string, Cell>;
  /** By role, the keys of a cell that the task leaves out, or a digest of each, so that a change in one is named. */
  unread?: Record<string, Cell>;
}

export interface Gathering {
  predictions: TaskFile;
  truth?: TaskFile;
  /** The file that each of the task's `pathOptions` names, where it is set. */
  named: Record<string, TaskFile>;
  settings: TaskSettings;
  /** The setting `run-column`. A task that tells runs apart adds each row once a run, with the run among `columns`. */
  runColumn?: string;
  /** Adds a row, with a cell for each role. */
  add(cells: Record<string, Cell>, origin: RowOrigin): void;
  note(finding: Finding): void;
}

/** Where a row adds its share to the totals. predgate applies the row's weight. */
export interface Tally {
  /** Adds to one of the task's `sums`. */
  add(sum: string, amount: number): void;
  /** Adds to one class: how many the truth holds, how many were predicted, and how many of those are right. */
  count(label: number, support: number, predicted: number, correct: number): void;
}

/** The weighted tallies of some rows. */
export interface Totals {
  /** The weight of the rows. Divide a sum by it for a mean. */
  rows: number;
  sums: Record<string, number>;
  /** By index into the task's `classes`. */
  support: Float64Array;
  predicted: Float64Array;
  correct: Float64Array;
}

/** A metric that is not a function of totals, made ready for some rows. `weights` has one number for each of them. */
export interface WeightedMetric {
  /** `label` asks for one class, of a metric that is `perClass`. */
  value(weights: Float64Array | null, label?: number): Measured;
  /** For each row, the derivative of the value in that row's weight. Without it, the interval takes many `value` calls. */
  influence?(weights: Float64Array | null, label?: number): ArrayLike<number>;
  /** The positions of the rows whose truth the value rests on, such as those of one class. `null` means all. */
  holders?(label?: number): Int32Array | null;
}

export type TaskMetric = MetricInfo & {
  /** Whether neither direction is better in itself, as for an interval's width. Only a gate that names it judges it. */
  neutral?: boolean;
  /** The metric that this one measures on a part of the truth, such as small objects. Gate `damage` covers it. */
  partOf?: string;
} & (
    | {
        /** A smooth function that gives the same value when every total is doubled. */
        fromTotals(totals: Totals): Measured;
        /** The value for one class, which gives it a column in the table of classes and allows gates with `class`. */
        ofClass?(counts: { support: number; predicted: number; correct: number }): Measured;
      }
    | {
        fromRows(rows: TaskRows, picked: Int32Array): WeightedMetric;
        /** Whether it has a value for each class. */
        perClass?: boolean;
        /** Whether its interval is always the percentiles of 400 reweightings, however long those take. */
        percentiles?: boolean;
      }
  );

/** What one side's rows mean. */
export interface Scorer {
  /** Tallies one row, and returns its loss: 0 for a perfect row, and more for a worse one. */
  score(row: number, tally: Tally): number;
  /** Whether the truth leaves nothing to judge a row by. Such a row is neither measured nor counted. */
  leavesOut?(row: number): boolean;
  /** A row's loss on a `fromRows` metric, or on one class of it. By default it is what `score` returned. */
  lossOn?(row: number, metric: string, label?: number): number | undefined;
  /** Names the true items that a row got right. A row that loses one is listed, even if it gains another. */
  found?(row: number): (string | number)[];
  /**
   * A row in words. By default its `label` and `prediction` cells. `other` is the same example on the other side, and
   * `metric` is the one that the listed rows follow. `truth` and `text` are taken from the PR's side.
   */
  show?(
    row: number,
    beside: { metric?: string; other?: { rows: TaskRows; row: number } },
  ): { truth: MarkedText; output: MarkedText; text?: MarkedText };
}

/** The rows that are measured on one side. */
export interface Picked {
  rows: TaskRows;
  /** Indices into `rows`. With paired sides, the same position holds the same example on both. */
  picked: Int32Array;
  /** The weight at each position, counts included. `null` where all weigh 1. */
  weights: Float64Array | null;
  /** The id at a position of `picked`, or `row 12` where there are no ids. */
  name(position: number): string;
}

/** A task, ready for the files of one evaluation. */
export interface TaskSetup {
  /** One list of classes for both sides. */
  classes?: string[];
  /** The names of the sums that rows add to. */
  sums?: string[];
  metrics: TaskMetric[];
  /** Called once for each side. */
  scorer(rows: TaskRows): Scorer;
  /** Findings on what broke, in the task's own terms. `base` is `null` with one side only. */
  explain?(sides: { base: Picked | null; head: Picked; paired: boolean }): Finding[];
}

/** Another value of an option, which the files make plausible. */
export interface OptionReading {
  option: string;
  value: string | number | boolean;
  /** Completes "If …, the PR fails". */
  supposition: string;
  /** The value that the option has by default, which the report offers as the other way to settle it. */
  otherwise: string | number | boolean;
}

export interface TaskDefinition {
  /** The value of the setting `task`. */
  id: string;
  /** The keys that `task-options` may have. */
  options?: string[];
  /** Those of `options` that describe a file. Each commit is read with its own, so `setUp` must not use them. */
  ownOptions?: string[];
  /** Those of `ownOptions` that hold the path of a further file, which `gather` is given. */
  pathOptions?: string[];
  /** The `threshold` of a side that sets none. */
  threshold?: number;
  /** Which of these settings the task uses. Any other of them is an error. */
  uses?: ("threshold" | "average" | "beta" | "ignore-label")[];
  /** Column names that are the id where a file has none of the usual ones. */
  idNames?: string[];
  roles: Record<string, TaskRole>;
  /** Reads a layout of the task's own, such as a token a line. It gives `false` for a file that is an ordinary table. */
  gather?(files: Gathering): Promise<boolean>;
  /**
   * Checks one side's roles against each other, and gives the columns to keep in their place. Each must be a role, so
   * a column that only this function makes is declared as an optional role with no names.
   */
  arrange?(
    rows: TaskRows,
    settings: TaskSettings,
    errorAt: (role: string, row: number, message: string) => Error,
  ): Record<string, Column>;
  /** Gives each side's columns as they are compared, so that a part which only the PR has is no change of the truth. */
  align?(sides: TaskRows[]): Record<string, Column>[];
  /** Until its option is set, gate `reading` tries each: `setUp` gets the same rows again, with the option's value. */
  secondReadings?(sides: { base: TaskRows; head: TaskRows }, settings: TaskSettings): OptionReading[];
  /** `sides` holds the base, if there is one, and then the PR. */
  setUp(sides: TaskRows[], settings: TaskSettings): TaskSetup;
}
