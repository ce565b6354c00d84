// From files to the rows that are measured: bind the task, pick the split and the runs, and pair the sides.

import { InputError } from "./error.js";
import { withholdError } from "./evidence/withhold.js";
import type { Rules } from "./gates/rules.js";
import type { BoundTask } from "./measure/bound-task.js";
import { faceAgainstMove } from "./measure/either-way.js";
import { makeScope, type Scope } from "./measure/scope.js";
import { FEWEST_RUNS } from "./noise/intervals.js";
import { type Pairing, pairSides } from "./pairing/pair.js";
import { chooseSplit, measuredRuns } from "./pairing/runs.js";
import type { Plugin } from "./plugin.js";
import type { Column } from "./rows/column.js";
import type { Ids } from "./rows/ids.js";
import type { AnyPredictions, Split } from "./rows/predictions.js";
import { allPositions, allRows, type Rows, takeRows } from "./rows/rows.js";
import type { AnySide } from "./rows/side.js";
import { bindTask } from "./tasks/bind.js";
import { plural, quote } from "./wording.js";

export interface PreparedSide {
  side: AnySide;
  /** Every row of the file. */
  all: Rows;
  split: Split | undefined;
  /** The measured rows of each run, before pairing. */
  runs: Rows[];
}

export interface Prepared {
  base: PreparedSide | null;
  head: PreparedSide;
  pairing: Pairing | null;
  /** The rows that changes are measured on. */
  compared: Scope;
  /** All of each side's rows, for bounds. */
  whole: Scope;
  /** Where one side has been given the other's true labels: the sides with their own. */
  asSaved?: Prepared;
}

function refuseFewRuns({ side, runs }: PreparedSide): void {
  if (runs.length >= FEWEST_RUNS) return;
  const { source } = side.predictions;
  throw new InputError(
    `\`noise: runs\` needs at least ${FEWEST_RUNS} runs of the base, and ${quote(source)} holds ${plural(runs.length, "run")}. ` +
      "Save each seed's predictions in the one file, and name the seed's column with `run-column`.",
    { file: source },
  );
}

function keepJudgeable(task: BoundTask, rows: Rows, { source }: AnyPredictions): Rows {
  const kept = task.judgeable?.(rows);
  if (kept?.length === 0)
    throw new InputError(`No row of ${quote(source)} has a truth to judge it by.`, { file: source });
  return kept && kept.length < rows.length ? takeRows(rows, kept) : rows;
}

/** Each side's inputs. The base says which there are, so a PR that loses one has changed every row. */
function listInputs(files: AnyPredictions[], { inputColumns = [] }: Rules): (Column[] | undefined)[] {
  const { source, inputs: ofBase = {} } = files[0]!;
  // A nested key may well be absent from every row.
  const absent = inputColumns.find((name) => !/[.*?]/.test(name) && files.every(({ inputs }) => !inputs?.[name]));
  if (absent !== undefined) {
    throw new InputError(`\`input-column\` names ${quote(absent)}, but ${quote(source)} has no such column.`, {
      file: source,
    });
  }
  const names = Object.keys(ofBase).sort();
  const empty = (length: number): Column => ({ type: "numbers", values: new Float64Array(length) });
  return names.length === 0
    ? []
    : files.map(({ inputs, length }) => names.map((name) => inputs?.[name] ?? empty(length)));
}

/** Scripts that put no space between words count by their length. */
const SEVERAL_WORDS = /\s|.{65}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u;

/** Makes `idAt` give a row's number for an id that `id-column` does not name, and a hash for one that is really a text. */
function withholdIds(side: AnySide, { withhold }: Rules): AnySide {
  if (!withhold) return side;
  const { ids, guessedIds } = side.predictions;
  const hides = withhold.namesIds ? SEVERAL_WORDS : "all";
  const hidden = { ids: ids && { ...ids, hides }, guessedIds: guessedIds && { ...guessedIds, hides: "all" } };
  return { ...side, predictions: { ...side.predictions, ...hidden } } as AnySide;
}

function runsOf(task: BoundTask, { predictions: file }: AnySide, all: Rows, { split, withhold }: Rules): Rows[] {
  try {
    return measuredRuns(file, all, split).map((run) => keepJudgeable(task, run, file));
  } catch (error) {
    throw withhold ? withholdError(error, withhold.vocabulary) : error;
  }
}

function pairRuns(base: PreparedSide, head: PreparedSide, { maxRelabelled }: Rules): Pairing {
  const isGuessed = ({ all, side }: PreparedSide): boolean => all.ids() === side.predictions.guessedIds;
  return pairSides(base.runs, head.runs, { base: isGuessed(base), head: isGuessed(head) }, maxRelabelled);
}

export function prepare(before: AnySide | null, after: AnySide, rules: Rules & { plugins?: Plugin[] }): Prepared {
  const [baseSide, headSide] = [before && withholdIds(before, rules), withholdIds(after, rules)];
  const sides = baseSide ? [baseSide, headSide] : [headSide];
  const empty = sides.find(({ predictions }) => predictions.length === 0)?.predictions;
  if (empty) throw new InputError(`${quote(empty.source)} holds no rows.`, { file: empty.source });
  const task = bindTask(sides, rules);
  // The PR pairs by the column that the base's ids are from, if it has that.
  const prefersGuess = !sides[0]!.predictions.ids;
  const pairingIds = ({ ids, guessedIds }: AnyPredictions): Ids | null =>
    (prefersGuess ? (guessedIds ?? ids) : (ids ?? guessedIds)) ?? null;
  const positions = allPositions(Math.max(...sides.map(({ predictions }) => predictions.length)));
  const inputs = listInputs(
    sides.map(({ predictions }) => predictions),
    rules,
  );
  const prepareSide = (side: AnySide, index: number, ofBase?: Split): PreparedSide => {
    const file = side.predictions;
    const all = allRows(file, { ...task.files[index]!, inputs: inputs[index] }, pairingIds(file), positions);
    const split = chooseSplit(file, rules.split, ofBase);
    return { side, all, split, runs: runsOf(task, side, all, { ...rules, split }) };
  };
  const base = baseSide && prepareSide(baseSide, 0);
  const head = prepareSide(headSide, sides.length - 1, base?.split);
  if (!base) {
    const scope = makeScope(task, { base: null, head: head.runs, paired: false });
    return { base, head, pairing: null, compared: scope, whole: scope };
  }
  if (rules.noise === "runs") refuseFewRuns(base);
  const pairing = pairRuns(base, head, rules);
  const compared = makeScope(task, pairing.compared);
  task.gauges = task.gauges.map((gauge) => faceAgainstMove(gauge, compared));
  return {
    base,
    head,
    pairing,
    compared,
    whole: pairing.whole === pairing.compared ? compared : makeScope(task, pairing.whole),
  };
}

/** Pairs the rows of another split than the gated one. */
export function pairSplit({ base, head, whole }: Prepared, split: Split, rules: Rules): Pairing {
  const [before, after] = [base!, head].map((own) => ({
    ...own,
    runs: runsOf(whole.task, own.side, own.all, { ...rules, split }),
  }));
  return pairRuns(before!, after!, rules);
}
