import { take } from "../rows/column.js";
import { fingerprint } from "../rows/fingerprint.js";
import { allPositions, type Rows, rowsWhere, takeRows } from "../rows/rows.js";
import { adoptSlices, adoptTestSet } from "./adopt.js";
import { beginsWith, compareTruth, linesUp, matchRows, outputColumns, sameOutputs } from "./match.js";
import { withoutIds } from "./runs.js";
import { keepSharedScores, timesScored } from "./scores.js";

/** Some rows on both sides, with one entry for each training run. */
interface ComparedRuns {
  base: Rows[];
  head: Rows[];
  /** Whether the same position holds the same example in every entry. */
  paired: boolean;
}

/**
 * What became of the base's rows, as positions among them. `unscored` are those of the dropped that the PR holds, but
 * scores less often in some measure. `added` holds positions among the PR's rows, and so does `matches`: that of
 * each of the base's rows, or −1.
 */
export type Differences = Record<"kept" | "dropped" | "unscored" | "changed" | "added" | "matches", Int32Array>;

export interface Pairing {
  by: "id" | "position" | "unpaired";
  /** The rows that the sides are compared on. */
  compared: ComparedRuns;
  /** All of each side's rows, for bounds. */
  whole: ComparedRuns;
  /** `null` where every row is paired, or none can be. */
  differences: Differences | null;
  /** By measure, the shared rows that only the PR scored, in each of its runs. */
  newlyScored?: Map<string, Rows[]>;
  /** Whether guessed ids were set aside, because the sides share none. */
  idsDiffer?: boolean;
}

function pairAll(base: Rows[], head: Rows[], by: Pairing["by"]): Pairing {
  const whole = { base, head: head.map((run) => adoptTestSet(run, base[0]!)), paired: true };
  return { by, whole, differences: null, ...keepSharedScores(whole) };
}

/** `positions` gives the PR's row for each of the base's, or −1. */
function pairMatched(base: Rows[], head: Rows[], positions: Int32Array, by: Pairing["by"]): Pairing {
  const [before, after] = [base[0]!, head[0]!];
  const measures = Object.keys(before.measures);
  const sameTruth = compareTruth(before, after);
  const losesScore = (row: number, id: string): boolean =>
    timesScored(head, id, positions[row]!) < timesScored(base, id, row);
  const losesAnyScore = (row: number): boolean => measures.some((id) => losesScore(row, id));
  const isSame = (row: number): boolean => positions[row]! >= 0 && sameTruth(row, positions[row]!);
  const isUnscored = (row: number): boolean => isSame(row) && losesAnyScore(row);
  const isDropped = (row: number): boolean => positions[row]! < 0 || isUnscored(row);
  const inOrder = (taken: Int32Array): Rows[] => head.map((run) => takeRows(run, taken));
  const kept = rowsWhere(before.length, (row) => isSame(row) && !losesAnyScore(row));
  if (kept.length === before.length && kept.length === after.length) return pairAll(base, inOrder(positions), by);

  const matched = new Uint8Array(after.length);
  for (const position of positions) if (position >= 0) matched[position] = 1;
  const differences = {
    matches: positions,
    kept,
    dropped: rowsWhere(before.length, isDropped),
    unscored: rowsWhere(before.length, isUnscored),
    changed: rowsWhere(before.length, (row) => !isDropped(row) && !isSame(row)),
    added: rowsWhere(after.length, (position) => !matched[position]),
  };
  const whole = { base, head: head.map((run) => adoptSlices(run, before, positions)), paired: false };
  if (kept.length === 0) return { by: "unpaired", compared: whole, whole, differences };
  // A row that loses one measure still counts for every other metric.
  const hasMetricLeft = (row: number): boolean =>
    before.file.output.length > 0 || !measures.every((id) => losesScore(row, id));
  const shared = rowsWhere(before.length, (row) => isSame(row) && hasMetricLeft(row));
  const sharedRuns = base.map((run) => takeRows(run, shared));
  return { ...pairAll(sharedRuns, inOrder(take(positions, shared)), by), whole, differences };
}

/** Decides which rows the two sides are compared on. `guessed` says whose ids were found by a guess. */
export function pairSides(
  base: Rows[],
  head: Rows[],
  guessed = { base: false, head: false },
  maxRelabelled = 0,
): Pairing {
  const [first, ...others] = [...base, ...head] as [Rows, ...Rows[]];
  if (others.every((run) => linesUp(first, run))) {
    const by = first.ids() && head[0]!.ids() ? "id" : "position";
    if (Object.keys(first.measures).length === 0) return pairAll(base, head, by);
    return pairMatched(base, head, allPositions(first.length), by);
  }
  const positions = matchRows(first, head[0]!);
  if (!positions) {
    const inOrder = [base, head].every((runs) => runs.slice(1).every((run) => linesUp(runs[0]!, run)));
    if (inOrder && beginsWith(head[0]!, first, maxRelabelled))
      return pairMatched(base, head, allPositions(first.length), "position");
    const whole = { base, head, paired: false };
    return { by: "unpaired", compared: whole, whole, differences: null };
  }
  if (!(guessed.base || guessed.head) || positions.some((position) => position >= 0)) {
    return pairMatched(base, head, positions, "id");
  }
  const bare = pairSides(
    guessed.base ? base.map(withoutIds) : base,
    guessed.head ? head.map(withoutIds) : head,
    undefined,
    maxRelabelled,
  );
  return { ...bare, idsDiffer: true };
}

/** Whether both sides hold the same rows and outputs. */
export function isUnchanged({ whole: { base, head, paired }, differences }: Pairing): boolean {
  if (differences || base.length !== head.length) return false;
  if (paired) return base.every((run, index) => sameOutputs(run, head[index]!));
  const content = (run: Rows): string => fingerprint(run, null, [...run.file.truth, ...outputColumns(run)]);
  const contents = (runs: Rows[]): string => runs.map(content).sort().join();
  return Object.keys(base[0]!.slices()).length === 0 && contents(base) === contents(head);
}
