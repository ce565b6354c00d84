// A column such as `patient_id` can pair the rows of a file that has no id. A guess must never be an error.
import { matchIds } from "@predgate/core";
import { findRepeatedId, ignoreBadInput, rowsWhere, takeIds } from "@predgate/core/internal";
import type { IdColumn } from "../columns/column.js";
import { IdCollector } from "../columns/ids.js";
import { looseName } from "../formats/words.js";
import type { RowOptions } from "../options.js";
import { type Frame, readLater } from "./frame.js";
import { findEmptyId, findRepeat, numberParts } from "./ids.js";
import { type Plan, type Plans, takenColumns } from "./plan.js";
import { looksLikeId, namedIdColumns } from "./roles.js";

export interface Guess {
  plan: Plan;
  index: number;
}

const OPENING_ROWS = 4096;

/** The columns that may be the id, the likeliest first. A row that stands for a count is no one example. */
export function listGuesses([main, truth]: Plans, options: RowOptions): Guess[] {
  if (namedIdColumns(options) || options.countColumn !== undefined || options.repeats) return [];
  const plans = truth ? [truth, main] : [main];
  const free = plans.flatMap((plan) => {
    const taken = new Set([...takenColumns(plan), ...plan.measures.values()]);
    return plan.source.columns.flatMap((name, index) => (taken.has(index) ? [] : { plan, index, name }));
  });
  const { baseIdColumn } = options;
  const asInBase = free.filter(({ name }) => baseIdColumn && looseName(name) === looseName(baseIdColumn));
  if (plans.some(({ roles }) => roles.id !== undefined)) return asInBase;
  return [...new Set([...asInBase, ...free.filter(({ name }) => looksLikeId(name))])];
}

/** Whether the column names each row once within a run and split, and the same rows in every run. */
function canPair({ ids }: IdColumn, frame: Frame): boolean {
  const opening = { bytes: ids.bytes, offsets: ids.offsets.subarray(0, OPENING_ROWS + 1) };
  if (findRepeatedId(opening, numberParts(frame)) || findEmptyId(ids) >= 0 || findRepeat(ids, frame)) return false;
  const { run } = frame.columns;
  if (!run) return true;
  const firstRun = rowsWhere(frame.length, (row) => run.codes[row] === 0);
  return !matchIds(ids, takeIds(ids, firstRun)).includes(-1);
}

async function readGuesses(guesses: Guess[], plan: Plan, rows: Int32Array | undefined): Promise<IdColumn[]> {
  const indexes = guesses.filter((guess) => guess.plan === plan).map(({ index }) => index);
  if (indexes.length === 0) return [];
  const reading = readLater(plan.source, indexes, (origin) => new IdCollector(origin), rows);
  return (await reading.catch(ignoreBadInput)) ?? [];
}

/** The first of the guesses that can pair rows. The frame holds the likeliest, and the others take a second pass. */
export async function guessIds(guesses: Guess[], [main, truth]: Plans, frame: Frame): Promise<IdColumn | undefined> {
  const { guess } = frame.columns;
  if (guess && canPair(guess, frame)) return guess;
  const others = guesses.slice(1);
  const inTruth = truth ? await readGuesses(others, truth, frame.truthRows) : [];
  const columns = [...inTruth, ...(await readGuesses(others, main, frame.kept))];
  return columns.find((column) => canPair(column, frame));
}
