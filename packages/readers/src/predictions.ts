import type { MoreColumns } from "@predgate/core/internal";
import type { RowSource } from "./formats/source.js";
import { planOutcomes } from "./meaning/outcome-columns.js";
import { type Outcomes, readOutcomes } from "./meaning/outcomes.js";
import { findPooledRows } from "./meaning/pooled-rows.js";
import { openSources, readRows } from "./meaning/rows.js";
import type { FileRef, RowOptions } from "./options.js";

export { infinityIn, isBlank, isMissing, looseName } from "./formats/words.js";
export { lacksRole } from "./meaning/outcome-columns.js";
export { missesAreNear } from "./meaning/possible-tasks.js";
export { looksLikeId } from "./meaning/roles.js";
export type { Gap, RowOptions } from "./options.js";

/** A file of classes or values that has been read, and can be read in other ways. */
export interface OpenedPredictions extends Outcomes {
  more: MoreColumns;
  /** Reads the files again with some options changed. They are not opened again, so this works for a pipe too. */
  reread(changes: RowOptions): Promise<OpenedPredictions>;
}

async function readSources(sources: [RowSource, RowSource?], options: RowOptions): Promise<OpenedPredictions> {
  const plans = await planOutcomes(sources, options);
  const rows = await readRows(plans, options);
  const { more } = rows;
  const outcomes = await readOutcomes(plans, rows, options);
  if (outcomes.predictions.columns?.score === undefined) delete plans[0].roles.score;
  outcomes.predictions.findings!.push(...(await findPooledRows(rows.frame, more)));
  return {
    ...outcomes,
    more,
    reread: (changes) => readSources(sources, { ...options, ...changes }),
  };
}

/** `readPredictions`, with ways to read more of the file. */
export async function openPredictions(file: FileRef, options: RowOptions = {}): Promise<OpenedPredictions> {
  return readSources(await openSources(file, options), options);
}
