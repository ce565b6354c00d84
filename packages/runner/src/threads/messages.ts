// What passes between the main thread and a worker that reads one side.
import type { Column, Predictions, TaskPredictions } from "@predgate/core";
import type { ScoreOrder } from "@predgate/core/internal";
import type { PortableColumns } from "@predgate/readers/internal";
import type { Source } from "../sides.js";

export interface Job {
  source: Source;
  /** Whether the unread columns are likely to be wanted, so that the worker should go on to them. */
  readsUnread: boolean;
}

/** A side without its functions. */
export interface SentSide {
  predictions: Predictions | TaskPredictions;
  more: PortableColumns;
  /** Whether a single score was read as the probability of the predicted class. */
  isConfidence: boolean;
  /** Shared memory for the order of `scoresToSort`. The worker fills it after sending, and then sets `isDone`. */
  sorted?: ScoreOrder & { isDone: Int32Array };
}

/** A lone column of scores that will be ranked whole. Each thread sorts its own side's, so that both sort at once. */
export function scoresToSort(file: Predictions | TaskPredictions): Float64Array | undefined {
  if (file.kind !== "classes" || file.splits || file.runs) return undefined;
  return file.scores?.columns.length === 1 ? file.scores.columns[0]!.values : undefined;
}

export interface Message {
  progress?: { name: string; rows: number };
  side?: SentSide;
  unread?: Record<string, Column>;
}

/** The memory of the typed arrays within a value, which can move to another thread without a copy. */
export function listBuffers(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  if (typeof value !== "object" || value === null) return [];
  return [...new Set(Object.values(value).flatMap(listBuffers))];
}
