import type { Column } from "./column.js";
import type { Predictions, TaskPredictions } from "./predictions.js";

/** A hash of each row's cell, which is 0 for an empty one. */
export interface HashedColumn {
  hashes: Int32Array;
  /** What its first cells hold. */
  holds: "nothing" | "numbers" | "times" | "uuids" | "text";
  /** For a key within the cells of one of the task's roles: the kind of that role. */
  inside?: "model" | "test-set";
  /** Where the task reads all of those cells but some keys: the role's `prose`. */
  prose?: string[];
}

/** The columns and nested keys that are not measured, not inputs and not ignored. */
export interface HashedColumns {
  /** The names of the columns that are measured. */
  read: string[];
  /** One hash over many of the columns. Where it is the same on both sides, those need not be read. */
  joint?: HashedColumn;
  /** By dotted name. `also` are columns of `read` to include all the same. */
  columns(wanted: { withJoint: boolean; also: string[] }): Promise<Map<string, HashedColumn>>;
}

/** The columns of a file that have no role. */
export interface MoreColumns {
  unread: string[];
  /** The columns that slices are made from. They describe the example too. */
  sliced?: string[];
  hashed?: HashedColumns;
  /** Gives `numbers` where every cell is a number or empty, else `categories` or `text`, row for row with the predictions. */
  read(names: string[], setting?: string): Promise<Record<string, Column>>;
}

/** One model's output. The threshold is part of the model, so each side has its own. */
export interface Side {
  predictions: Predictions;
  threshold?: number;
  /** Reads more of the file, when a report needs it. */
  more?: MoreColumns;
}

/** One model's output for a task that a plugin adds, or for `measures`. */
export interface TaskSide {
  predictions: TaskPredictions;
  more?: MoreColumns;
}

export type AnySide = Side | TaskSide;
