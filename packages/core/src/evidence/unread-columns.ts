// Compares the columns that nothing measures, so that no change in a file goes unaccounted for.
import type { BoundTask } from "../measure/bound-task.js";
import { outputColumns } from "../pairing/match.js";
import { isUnchanged, type Pairing, pairSides } from "../pairing/pair.js";
import { runsInSplit } from "../pairing/runs.js";
import type { Prepared } from "../prepare.js";
import { take } from "../rows/column.js";
import { namesResult, namesRun, namesStatus } from "../rows/column-names.js";
import { rowComparer } from "../rows/compare-cells.js";
import type { Rows } from "../rows/rows.js";
import type { HashedColumn } from "../rows/side.js";

export interface UnreadChange {
  column: string;
  change: "changed" | "added" | "removed";
  rows: number;
  /** Whether it has the name of a truth, an output or a score. */
  isResult: boolean;
}

/** One run of one split, on both sides. */
interface RunPair {
  base: Rows;
  head: Rows;
  paired: boolean;
}

function listPairs({ compared: { base, head, paired } }: Pairing): RunPair[] {
  return base.slice(0, head.length).map((rows, run) => ({ base: rows, head: head[run]!, paired }));
}

/** Pairs every split, with the rows that are not measured. It is `null` for a split that only one side has. */
function pairWholeFiles({ base, head, pairing }: Prepared): (Pairing | null)[] {
  const sides = [base!, head];
  if (sides.every(({ all, runs }) => all.length === runs.length * runs[0]!.length)) return [pairing];
  const splits = new Set(sides.flatMap(({ side }) => side.predictions.splits?.values ?? []));
  return [...(splits.size > 0 ? splits : [undefined])].map((split) => {
    const [before, after] = sides.map(({ side: { predictions: file }, all }) => {
      const hasSplit = file.splits ? file.splits.values.includes(split!) : split === (base!.split ?? head.split);
      return hasSplit ? runsInSplit(file, all, split).map(({ rows }) => rows) : [];
    });
    const guessed = { base: !base!.side.predictions.ids, head: !head.side.predictions.ids };
    return before!.length > 0 && after!.length > 0 ? pairSides(before!, after!, guessed) : null;
  });
}

/** How many of the fewer values have no equal among the others. It sorts both. */
function countUnmatched(a: Int32Array, b: Int32Array): number {
  a.sort();
  b.sort();
  let matched = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const order = a[i]! - b[j]!;
    if (order === 0) matched++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return Math.min(a.length, b.length) - matched;
}

/** A key inside a cell that the task reads counts only in the rows where the task saw no change. */
function countChanged({ base, head, paired }: RunPair, before: HashedColumn, after: HashedColumn): number {
  const [was, is, inside] = [before.hashes, after.hashes, before.inside ?? after.inside];
  if (!paired) return inside ? 0 : countUnmatched(take(was, base.picked), take(is, head.picked));
  const read = (rows: Rows) => (inside === "model" ? outputColumns(rows) : rows.file.truth);
  const looksSame = inside && rowComparer(read(base), read(head));
  let changed = 0;
  for (let position = 0; position < base.length; position++) {
    const a = base.picked[position]!;
    const b = head.picked[position]!;
    if (was[a] !== is[b] && (!looksSame || looksSame(a, b))) changed++;
  }
  return changed;
}

const isConstant = ({ hashes }: HashedColumn): boolean =>
  hashes.length > 1 && hashes.every((hash) => hash === hashes[0]);

function describesRun(name: string, sides: [HashedColumn, HashedColumn]): boolean {
  if (namesResult(name) || namesStatus(name) || sides.some(({ inside }) => inside)) return false;
  const filled = sides.filter(({ holds }) => holds !== "nothing");
  if (filled.every(({ holds }) => holds === "times")) return true;
  if (sides.every(isConstant)) return namesRun(name) || filled.every(({ holds }) => holds !== "numbers");
  if (!filled.every(({ holds }) => holds === "uuids")) return false;
  const [before, after] = sides.map(({ hashes }) => hashes.filter((hash) => hash !== 0)) as [Int32Array, Int32Array];
  // Hashes of different ids meet by chance, about once in 2³² pairs.
  const byChance = Math.floor((4 * before.length * after.length) / 2 ** 32 + before.length / 5000);
  return Math.min(before.length, after.length) - countUnmatched(before, after) <= byChance;
}

/** Whether the column has one value for the right rows and another for the wrong ones, on both sides. */
function marksRightRows(task: BoundTask, { compared }: Pairing, columns: [HashedColumn, HashedColumn]): boolean {
  const runs = [compared.base, compared.head].flatMap((own, side) => own.map((rows) => ({ rows, side })));
  const ranges = new Map<number, { least: number; most: number }>();
  for (const { rows, side } of runs) {
    const lossAt = task.loss(rows);
    for (let position = 0; position < rows.length; position++) {
      const [mark, loss] = [columns[side]!.hashes[rows.picked[position]!]!, lossAt(position)];
      const { least, most } = ranges.get(mark) ?? { least: loss, most: loss };
      if (ranges.set(mark, { least: Math.min(least, loss), most: Math.max(most, loss) }).size > 2) return false;
    }
  }
  const [right, wrong] = [...ranges.values()].sort((a, b) => a.least - b.least);
  return wrong !== undefined && right!.least === right!.most && right!.most < wrong.least;
}

async function findUnreadChanges(prepared: Prepared, pairs: RunPair[]): Promise<UnreadChange[]> {
  const sides = [prepared.base!, prepared.head];
  const [ofBase, ofHead] = sides.map(({ side }) => side.more?.hashed);
  if (!ofBase || !ofHead) return [];
  const count = (a: HashedColumn, b: HashedColumn) => pairs.reduce((sum, pair) => sum + countChanged(pair, a, b), 0);
  const isJointSame = ofBase.joint && ofHead.joint && count(ofBase.joint, ofHead.joint) === 0;
  const wanted = { withJoint: !isJointSame, also: prepared.compared.task.idleColumns ?? [] };
  const [before, after] = await Promise.all([ofBase.columns(wanted), ofHead.columns(wanted)]);
  const [noneBefore, noneAfter] = sides.map(({ all }) => ({ hashes: new Int32Array(all.length), holds: "nothing" }));

  /** A column that one side lacks is no change if the other side has it under another name, or reads it. */
  function isMoved(column: string): boolean {
    const [own, others, otherFile] = before.has(column) ? [before, after, ofHead!] : [after, before, ofBase!];
    const isWithin = (name: string) => !own.get(column)!.inside && column.startsWith(`${name}.`);
    if (otherFile.read.some((name) => name === column || isWithin(name))) return true;
    const isSame = (other: HashedColumn) =>
      (own === before ? count(own.get(column)!, other) : count(other, own.get(column)!)) === 0;
    return [...others].some(([name, other]) => !own.has(name) && isSame(other));
  }
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((column): UnreadChange[] => {
    const both = [before.get(column) ?? noneBefore, after.get(column) ?? noneAfter] as [HashedColumn, HashedColumn];
    const change = !before.has(column) ? "added" : after.has(column) ? "changed" : "removed";
    const rows = count(...both);
    if (rows === 0 || describesRun(column, both) || (change !== "changed" && isMoved(column))) return [];
    if (change === "changed" && marksRightRows(prepared.compared.task, prepared.pairing!, both)) return [];
    // A score inside a prediction moves with every model, and is saved to go with its label.
    const isOwnScore = both.some(({ inside }) => inside === "model") && /\.(?:score|confidence|prob\w*)$/i.test(column);
    return [{ column, change, rows, isResult: namesResult(column) && !isOwnScore && !both.some(({ prose }) => prose) }];
  });
}

/** What changed beside the measured columns, and whether every row of the two files is the same. */
export async function compareWholeFiles(prepared: Prepared): Promise<{ unread: UnreadChange[]; unchanged: boolean }> {
  const pairings = pairWholeFiles(prepared);
  const pairs = pairings.flatMap((pairing) => (pairing ? listPairs(pairing) : []));
  const unread = await findUnreadChanges(prepared, pairs);
  return { unread, unchanged: unread.length === 0 && pairings.every((pairing) => pairing && isUnchanged(pairing)) };
}
