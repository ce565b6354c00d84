import type { MoreColumns } from "@predgate/core/internal";
import type { RowSource } from "./formats/source.js";
import { readOpeningRows } from "./meaning/opening-rows.js";
import { planOutcomes } from "./meaning/outcome-columns.js";
import { type Outcomes, readOutcomes } from "./meaning/outcomes.js";
import { type Plan, spareColumns } from "./meaning/plan.js";
import { openSources, readRows } from "./meaning/rows.js";
import type { FileRef, RowOptions } from "./options.js";

export { infinityIn, isBlank, isMissing, looseName } from "./formats/words.js";
export { lacksRole } from "./meaning/outcome-columns.js";
export { missesAreNear } from "./meaning/possible-tasks.js";
export { lacksColumn, looksLikeId } from "./meaning/roles.js";
export type { Gap, RowOptions } from "./options.js";

/** A file of classes or values that has been read, and can be read in other ways. */
export interface OpenedPredictions extends Outcomes {
  more: MoreColumns;
  /** The first cells of each unread column of the predictions' own file. It costs little, whatever the file's size. */
  peek(): Promise<Map<string, string[]>>;
  /** Reads the files again with some options changed. They are not opened again, so this works for a pipe too. */
  reread(changes: RowOptions): Promise<OpenedPredictions>;
}

async function peekAtUnread(plan: Plan, more: MoreColumns): Promise<Map<string, string[]>> {
  const { columns } = plan.source;
  const unread = new Set(more.unread);
  const indexes = spareColumns(plan).filter((index) => unread.has(columns[index]!));
  const opening = await readOpeningRows(plan.source, indexes);
  return new Map(indexes.map((index, at) => [columns[index]!, opening[at]!]));
}

async function readSources(sources: [RowSource, RowSource?], options: RowOptions): Promise<OpenedPredictions> {
  const plans = await planOutcomes(sources, options);
  const rows = await readRows(plans, options);
  const { more } = rows;
  const outcomes = await readOutcomes(plans, rows, options);
  if (outcomes.predictions.columns?.score === undefined) delete plans[0].roles.score;
  return {
    ...outcomes,
    more,
    peek: () => peekAtUnread(plans[0], more),
    reread: (changes) => readSources(sources, { ...options, ...changes }),
  };
}

/** `readPredictions`, with ways to read more of the file. */
export async function openPredictions(file: FileRef, options: RowOptions = {}): Promise<OpenedPredictions> {
  return readSources(await openSources(file, options), options);
}
