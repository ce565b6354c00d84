// Whether a row is right, for any task.
import { type BoundTask, cellHider, type Prepared, type Rows, type Scope } from "@predgate/core/internal";
import type { TrackedRow } from "../types.js";

const LONGEST_TEXT = 500;

/** A measure says that a row is right only if it is all passes and failures. Its loss is its value, or minus that. */
function passesAndFailures(task: BoundTask, losses: Float64Array): Float64Array | null {
  const { better, eitherWay } = task.gauges[0]!;
  if (eitherWay) return null;
  const pass = better === "higher" ? -1 : 0;
  const missed = losses.map((loss) => loss - pass);
  return missed.every((amount) => amount === 0 || amount === 1 || Number.isNaN(amount)) ? missed : null;
}

/** Each row's loss. With several runs it is the middle one, so that a row is wrong if most runs get it wrong. */
export function rowLosses(task: BoundTask, runs: Rows[]): Float64Array {
  const [first, ...others] = runs.map((run) => task.loss(run));
  const middle = (position: number) =>
    [first!, ...others].map((lossAt) => lossAt(position)).sort((a, b) => a - b)[others.length >> 1]!;
  const lossAt = others.length === 0 ? first! : middle;
  const losses = new Float64Array(runs[0]!.length);
  for (let position = 0; position < losses.length; position++) losses[position] = lossAt(position);
  return losses;
}

/**
 * How far each row is from right: 0 if it is right, and NaN if it was skipped. `null` where no row is simply right, as
 * in a regression, or where a row of the file is not one example.
 */
export function shortfall(task: BoundTask, runs: Rows[]): Float64Array | null {
  const { counts, ids } = runs[0]!;
  if (!task.countsFlips || ((counts || runs.length > 1) && !ids())) return null;
  const losses = rowLosses(task, runs);
  if (task.id === "measures") return passesAndFailures(task, losses);
  // A loss that no row escapes, such as a forecast's, does not make every row wrong.
  return losses.includes(0) || losses.every(Number.isInteger) ? losses : null;
}

const cut = (cell: string | number) =>
  typeof cell === "string" && cell.length > LONGEST_TEXT ? `${cell.slice(0, LONGEST_TEXT)}…` : cell;

/** Gives a row's truth, and each different output that its runs gave. Unless `quoted`, only classes and numbers are left. */
export function cellDescriber(whole: Scope, quoted: boolean): (position: number) => Omit<TrackedRow, "id"> {
  const hideCell = quoted ? null : cellHider(whole).hideCell;
  const reveal = (cell: string | number) => (hideCell && typeof cell === "string" ? hideCell(cell) : cell);
  return (position) => {
    const shown = whole.head.map((run) => whole.task.show(run, position));
    const outputs = [...new Set(shown.map(({ head }) => reveal(head)))];
    return {
      truth: cut(reveal(shown[0]!.truth)),
      output: cut(outputs.length === 1 ? outputs[0]! : outputs.join(" / ")),
    };
  };
}

/** For each row that the versions are compared on, its position in the newer one's whole test set. */
export function positionsInWhole({ compared, whole }: Prepared): Int32Array {
  const { picked } = whole.head[0]!;
  const byFileRow = new Int32Array(picked.reduce((last, row) => Math.max(last, row), 0) + 1);
  for (let position = 0; position < picked.length; position++) byFileRow[picked[position]!] = position;
  return compared.head[0]!.picked.map((row) => byFileRow[row]!);
}
