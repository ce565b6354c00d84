import type { ClassPredictions, Predictions, Side, TaskSide } from "@predgate/core";
import { take } from "@predgate/core/internal";
import type { OpenedPredictions, RowOptions } from "@predgate/readers/internal";

/** One side. A file of classes or values stays open, so that it can be read in another way. */
export type ReadSide = (Side | TaskSide) & {
  opened?: OpenedPredictions;
  /** For the output of a harness, the names of its prompts and providers. */
  variants?: Record<string, string[]>;
};

export type ClassSide = Side & { predictions: ClassPredictions; opened: OpenedPredictions };

export function holdsClasses(side: ReadSide): side is ClassSide {
  return side.predictions.kind === "classes" && side.opened !== undefined;
}

/** The rows of a side whose count is not 0. Reading a column as the count drops the others. */
async function findCountedRows({ opened }: ClassSide, column: string): Promise<Int32Array> {
  const counts = (await opened.more.read([column]))[column]!;
  const values = counts.type === "numbers" ? [...counts.values] : [];
  return Int32Array.from(values.flatMap((count, row) => (count === 0 ? [] : row)));
}

/** Reads a side again with some options changed. It keeps the ids, slices and scores that were settled for both. */
export async function reread(side: ClassSide, changes: RowOptions): Promise<Side & ReadSide> {
  const opened = await side.opened.reread(changes);
  const { ids, guessedIds, slices = {}, scores, length } = side.predictions;
  let predictions: Predictions = opened.predictions;
  if (predictions.length === length) {
    predictions = { ...predictions, ids, guessedIds, slices, ...(predictions.kind === "classes" && { scores }) };
  } else {
    const rows = await findCountedRows(side, changes.countColumn!);
    const kept = Object.entries(slices).map(([name, slice]) => [name, { ...slice, codes: take(slice.codes, rows) }]);
    predictions = { ...predictions, slices: Object.fromEntries(kept) };
  }
  const threshold = changes.predictionColumn === undefined ? side.threshold : undefined;
  return { predictions, more: opened.more, opened, threshold };
}
