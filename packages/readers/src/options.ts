import { type InputError, isInputError, type Task } from "@predgate/core";

/** A path, or a path with the name that messages should show for it. */
export type FileRef = string | { path: string; name: string };

/** Where a measure's numbers are, and how its cells are read. */
export interface MeasureColumn {
  column: string;
  /** The number for each word. true/false, pass/fail and yes/no need none. */
  values?: Record<string, number>;
  /** What a blank, null or NaN counts as. Without it, one is an error. */
  missing?: number | "skip";
}

/** Each option is the setting of the same name: `labelColumn` is `label-column`. */
export interface ReadOptions {
  /** The file of true labels, where they are not beside the predictions. */
  truth?: FileRef;
  /** For rows that a task gathers in its own way: a table by id, with their slices, groups and weights. */
  metadata?: FileRef;
  /** The files that the task's `pathOptions` name, by option. */
  optionFiles?: Record<string, FileRef>;
  labelColumn?: string;
  predictionColumn?: string;
  scoreColumn?: string;
  idColumn?: string;
  /** In place of `idColumn`: columns that together are the id. An empty list says that the rows have no id. */
  idColumns?: string[];
  weightColumn?: string;
  splitColumn?: string;
  countColumn?: string;
  runColumn?: string;
  groupColumn?: string;
  /** Columns that are part of the question, and columns whose changes do not matter. Both may be globs. */
  inputColumns?: string[];
  ignoreColumns?: string[];
  /** The dotted path to the list of rows in a JSON document. */
  records?: string;
  /** By the measure's id. */
  measures?: Record<string, MeasureColumn>;
  /** Rows that share an id are repeats of one example. It is only for the task `measures`. */
  repeats?: boolean;
  /** An empty prediction counts as a miss. By default it is an error. */
  missingPrediction?: "wrong";
  /** Columns to keep, for breaking the metrics down. */
  slice?: string[];
  /** Other columns that will be asked for later. A dotted path is found only if it is named here. */
  laterColumns?: string[];
  /** Overrides the choice between classes and values. */
  task?: Task;
  /** The scores are logits, so any finite number is valid. */
  logits?: boolean;
  /** The class that a single score belongs to. Only `missingPrediction` needs it. */
  positive?: string | number | boolean;
  /** Drops the rows with this true label. */
  ignoreLabel?: string;
  /** Called after each batch of rows, with the number read so far from that file. */
  onProgress?(progress: { name: string; rows: number }): void;
}

/** The options, with what the PR's side learns from the base's. */
export interface RowOptions extends ReadOptions {
  /** The column that the base's ids came from. Where ids must be guessed, it is tried first. */
  baseIdColumn?: string;
  /** The other side's predictions. A look at them tells which columns to hash apart, and changes no result. */
  otherSide?: { path: string; name: string };
  /** For old predictions beside a newer truth file: a row that only one of the two has is left out. */
  sharedRowsOnly?: boolean;
  /** For the column of a measure or of the groups: another name, for a file that lacks the first. */
  otherNames?: Map<string, string>;
  /** If given, a column that only one rule needs is left out where it is missing or unreadable. */
  onGap?(gap: Gap): void;
}

/** A column that one rule needs, and that a file cannot give. */
export interface Gap {
  kind: "measure" | "slice" | "group" | "explore";
  /** The measure's id, or the name of the slice or column. */
  name: string;
  error: InputError;
}

/** Does the work for one such column. Bad input in it is a gap, if the caller takes those. */
export function orGap<T>({ onGap }: RowOptions, kind: Gap["kind"], name: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!onGap || !isInputError(error)) throw error;
    onGap({ kind, name, error });
    return undefined;
  }
}
