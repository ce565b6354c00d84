// What every task reads alike: ids, weights, counts, splits, runs, groups, slices, measures and the truth file.
import { type Column, type Finding, quoteList, type TaskPredictions } from "@predgate/core";
import type { MoreColumns } from "@predgate/core/internal";
import { ignoreBadInput } from "@predgate/core/internal";
import type { IdColumn } from "../columns/column.js";
import { type OpenedFile, openSource } from "../formats/open.js";
import type { RoleOf, RowSource } from "../formats/source.js";
import { orGap, type ReadOptions, type RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import { checkCounts, checkWeights } from "./amounts.js";
import { settleCategories, toCategories } from "./categories.js";
import { dropRows } from "./drop.js";
import { type Frame, readFrame } from "./frame.js";
import { guessIds, listGuesses } from "./guessed-ids.js";
import { combineIds, refuseEmptyId, refuseRepeatedId } from "./ids.js";
import { joinTruth } from "./join.js";
import { settleMeasure } from "./measures.js";
import { offerMore } from "./more.js";
import type { Plan, Plans } from "./plan.js";
import { gatherRepeats } from "./repeats.js";
import { columnsFound, listColumnNames, looksLikeId, roleFinder } from "./roles.js";
import { refuseSecondHeader, refuseSummary, refuseUnits } from "./stray-rows.js";
import { listInputs } from "./unread.js";

type SharedColumns = Omit<TaskPredictions, "kind" | "task" | "cells" | "missing" | "columns" | "findings">;

export interface FileRows {
  frame: Frame;
  common: SharedColumns & { columns: Record<string, string>; findings: Finding[] };
  more: MoreColumns;
  plans: Plans;
}

/** `roleOf` and `names` are a task's: how it tells its columns, and the dotted paths that they go by. */
export async function openSources(
  file: OpenedFile,
  options: ReadOptions,
  roleOf?: RoleOf,
  names: string[] = [],
): Promise<[main: RowSource, truth?: RowSource]> {
  const findRole = roleFinder(options, roleOf);
  const opening = { records: options.records, names: [...listColumnNames(options), ...names] };
  const main = await openSource(file, findRole, opening);
  if (options.truth === undefined) return [main];
  return [main, await openSource(options.truth, findRole, { ...opening, mayLackRecords: true })];
}

/** A guessed id is read in the same pass as the rest. If that fails, the guess may be the cause, so it is left out. */
async function readWithGuess(plan: Plan, options: ReadOptions): ReturnType<typeof readFrame> {
  const read = plan.guess === undefined ? undefined : await readFrame(plan, options).catch(ignoreBadInput);
  return read ?? readFrame({ ...plan, guess: undefined }, options);
}

async function readCheckedFrame(plan: Plan, options: ReadOptions, findings: Finding[]): Promise<Frame> {
  const { frame: read, idParts } = await readWithGuess(plan, options);
  if (idParts.length > 0) read.columns.id = combineIds(idParts);
  const frame = settleCategories(read, options, findings);
  refuseSecondHeader(frame);
  refuseUnits(frame);
  refuseSummary(frame, plan.source.lastRowStart?.());
  refuseEmptyId(frame);
  findings.push(...(plan.source.findings ?? []));
  return frame;
}

/** Whether there is nothing to read but measures, as in the task `measures`. */
function hasOnlyMeasures(plans: Plans): boolean {
  return plans.every((plan) => !plan || (plan.cells.size === 0 && plan.roles.label === undefined));
}

async function readJoinedFrame(plans: Plans, options: RowOptions, findings: Finding[]): Promise<Frame> {
  const [main, truth] = plans;
  const frame = await readCheckedFrame(main, options, findings);
  if (!options.repeats) refuseRepeatedId(frame, hasOnlyMeasures(plans));
  if (!truth) return frame;
  const known = await readCheckedFrame(truth, options, findings);
  refuseRepeatedId(known, false);
  const joined = joinTruth(frame, known, options, findings);
  refuseSecondHeader(joined);
  return { ...joined, hashes: [...frame.hashes, ...known.hashes] };
}

function noIds({ source }: Plan, { repeats }: ReadOptions): Error {
  const sentences = [
    `\`task: measures\` needs an id for each row. ${columnsFound(source)}`,
    "Name one or several with `id-column`.",
  ];
  const idLike = source.columns.filter(looksLikeId);
  if (!repeats && idLike.length > 0) {
    sentences.push(
      `If ${quoteList(idLike, 3)} repeats because each example was run several times, set \`repeats\` too.`,
    );
  }
  return errorAt({ file: source.name }, sentences.join(" "));
}

function settleMeasures(frame: Frame, options: ReadOptions): { frame: Frame; measures: [string, Column][] } {
  const numbers = [...frame.measures].flatMap(([id, column]): [string, Float64Array][] => {
    const values = orGap(options, "measure", id, () => settleMeasure(column, options.measures![id]!));
    return values ? [[id, values]] : [];
  });
  if (options.repeats) return gatherRepeats(frame, numbers);
  return { frame, measures: numbers.map(([id, values]) => [id, { type: "numbers", values }]) };
}

function describeRows(frame: Frame, guess: IdColumn | undefined): Omit<FileRows["common"], "source" | "findings"> {
  const { id, weight, count, split, run, group } = frame.columns;
  const roles = Object.entries({ id: id ?? guess, weight, count, split, run, group });
  return {
    length: frame.length,
    ids: id?.ids,
    ...(guess && { guessedIds: guess.ids }),
    ...(group && { groups: toCategories(group) }),
    counts: count && checkCounts(count),
    weights: weight && checkWeights(weight),
    splits: split && toCategories(split),
    runs: run && toCategories(run),
    slices: Object.fromEntries([...frame.slices].map(([name, column]) => [name, toCategories(column)])),
    columns: Object.fromEntries(roles.flatMap(([role, column]) => (column ? [[role, column.name]] : []))),
  };
}

/** Reads the planned columns, joins the truth file, and settles the columns that every task shares. */
export async function readRows(plans: Plans, options: RowOptions): Promise<FileRows> {
  const [main] = plans;
  if (options.repeats && !hasOnlyMeasures(plans)) {
    const message = "`repeats` is only for `task: measures`. For several training runs in one file, set `run-column`.";
    throw errorAt({ file: main.source.name }, message);
  }
  const guesses = listGuesses(plans, options);
  if (guesses[0]) guesses[0].plan.guess = guesses[0].index;
  const findings: Finding[] = [];
  const rows = dropRows(await readJoinedFrame(plans, options, findings), options.ignoreLabel, findings);
  const guess = await guessIds(guesses, plans, rows);
  if (hasOnlyMeasures(plans) && !rows.columns.id && !guess) throw noIds(main, options);
  for (const { plan, index } of guesses) if (plan.source.columns[index] === guess?.name) plan.used.add(index);

  const { frame, measures } = settleMeasures(rows, options);
  const common = {
    source: main.source.name,
    ...describeRows(frame, guess),
    inputs: listInputs(frame.hashes, frame),
    findings,
  };
  return {
    frame,
    common: measures.length > 0 ? { ...common, measures: Object.fromEntries(measures) } : common,
    more: offerMore(plans, frame, options),
    plans,
  };
}
