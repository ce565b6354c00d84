import type { Finding } from "../finding.js";
import type { Column } from "./column.js";
import type { Ids } from "./ids.js";

/** A text column with its values interned: row `i` holds `values[codes[i]]`. */
export interface Categories {
  values: string[];
  codes: Int32Array;
}

export type Split = "train" | "validation" | "test";

/** Scores as the file holds them: finite, and valid probabilities unless `logits` is set. */
export interface FileScores {
  logits: boolean;
  /**
   * One column for each class, or a single one when there are two classes.
   * A single column that names no class has the label `null`: it scores the positive class.
   */
  columns: { label: string | null; values: Float64Array }[];
}

interface PredictionColumns {
  /** The file's name, for messages. */
  source: string;
  /** The length of every column. */
  length: number;
  /** Unique within one run and split. */
  ids?: Ids;
  /** In a file with no `ids`: a column of unique values whose name ends in the word `id` or `key`. */
  guessedIds?: Ids;
  /** Rows of one group, such as a patient, are resampled together. */
  groups?: Categories;
  /** By the measure's id: `numbers`, or with `repeats` a list of numbers for each row. NaN is a skipped one. */
  measures?: Record<string, Column>;
  /** By the entry of `input-column`, for those that the file has: a hash of each row's cells. */
  inputs?: Record<string, Column>;
  /** Finite and not negative. */
  weights?: Float64Array;
  /** How many identical rows each row stands for: a whole number from 1. */
  counts?: Float64Array;
  /** Its values are those of `Split`. */
  splits?: Categories;
  runs?: Categories;
  /** By the name that the settings gave the column. */
  slices?: Record<string, Categories>;
  /** The file's column for each role that it fills: label, prediction, score, id, weight, count, split, run. */
  columns?: Record<string, string>;
  /** What the reader assumed or noticed. */
  findings?: Finding[];
}

export interface ClassPredictions extends PredictionColumns {
  kind: "classes";
  /** Every true or predicted label, in canonical form. `truth` and `predicted` index into it. */
  labels: string[];
  truth: Int32Array;
  /** Absent when the file holds only scores. */
  predicted?: Int32Array;
  scores?: FileScores;
}

export interface ValuePredictions extends PredictionColumns {
  kind: "values";
  truth: Float64Array;
  predicted: Float64Array;
}

/** One file of predictions, in columns. */
export type Predictions = ClassPredictions | ValuePredictions;

/** One file of a task that a plugin adds, or of the task `measures`, which has no cells. */
export interface TaskPredictions extends PredictionColumns {
  kind: "task";
  /** How many rows only the truth mentions, where the task counts those as misses. */
  unpredicted?: number;
  /** The task's id. */
  task: string;
  /** By role. */
  cells: Record<string, Column>;
  /** 1 for each row whose prediction is missing, and counts as wrong. */
  missing?: Uint8Array;
}

/** A small file, such as a learning curve. Numeric cells are numbers (NaN included), and empty ones are `null`. */
export interface Table {
  source: string;
  columns: string[];
  rows: (string | number | null)[][];
}

export type AnyPredictions = Predictions | TaskPredictions;
