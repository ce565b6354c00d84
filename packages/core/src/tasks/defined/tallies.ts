import { InputError } from "../../error.js";
import { FALSE_ALARM, HIT, MISS, SUM, slotFor } from "../../measure/slots.js";
import type { Ledger } from "../../measure/totals.js";
import { doubled } from "../../rows/column.js";
import type { RowFile, Rows } from "../../rows/rows.js";
import type { Scorer, Tally, TaskRows, TaskSetup } from "../../task.js";
import { quote, quoteList } from "../../wording.js";

/** A file whose rows have each been scored once. Row `i` added the amounts from `starts[i]` to `starts[i + 1]`. */
export interface ScoredFile extends RowFile {
  rows: TaskRows;
  scorer: Scorer;
  starts: Int32Array;
  slots: Int32Array;
  amounts: Float64Array;
  losses: Float64Array;
}

export const scoredFile = ({ file }: Rows): ScoredFile => file as ScoredFile;

/** Room for this many amounts a row is set aside. Room that is never written to costs no memory. */
const USUAL_AMOUNTS = 8;

function finite(amount: number): number {
  if (Number.isFinite(amount)) return amount;
  throw new InputError(`Each amount in a task's tally must be a finite number, but one is ${quote(amount)}.`);
}

/** Asks the task for each row's tallies and loss, and keeps them. */
export function scoreRows(rows: TaskRows, setup: TaskSetup): Omit<ScoredFile, keyof RowFile> {
  const scorer = setup.scorer(rows);
  const sums = new Map((setup.sums ?? []).map((name, index) => [name, slotFor(SUM, index)]));
  const classes = setup.classes?.length ?? 0;
  const [starts, losses] = [new Int32Array(rows.length + 1), new Float64Array(rows.length)];
  let slots = new Int32Array(USUAL_AMOUNTS * (rows.length + 1));
  let amounts = new Float64Array(slots.length);
  let end = 0;
  const record = (slot: number, amount: number): void => {
    if (amount === 0) return;
    if (end === slots.length) [slots, amounts] = [doubled(slots), doubled(amounts)];
    slots[end] = slot;
    amounts[end++] = amount;
  };
  const tally: Tally = {
    add(name, amount) {
      const slot = sums.get(name);
      if (slot === undefined)
        throw new InputError(`The task adds to ${quote(name)}, but its \`sums\` are ${quoteList([...sums.keys()])}.`);
      record(slot, finite(amount));
    },
    count(label, support, predicted, correct) {
      if (!(Number.isInteger(label) && label >= 0 && label < classes))
        throw new InputError(`The task counts the class ${quote(label)}, which is not an index into its \`classes\`.`);
      record(slotFor(HIT, label), finite(correct));
      record(slotFor(MISS, label), finite(support) - correct);
      record(slotFor(FALSE_ALARM, label), finite(predicted) - correct);
    },
  };
  for (let row = 0; row < rows.length; row++) {
    if (!scorer.leavesOut?.(row)) losses[row] = scorer.score(row, tally);
    starts[row + 1] = end;
  }
  return { rows, scorer, starts, slots, amounts, losses };
}

/** Replays the kept tallies. */
export function recordedLedger({ sums = [], classes = [] }: TaskSetup): Ledger {
  return {
    sums,
    classes: classes.length,
    visit(rows, position, add) {
      const { starts, slots, amounts } = scoredFile(rows);
      const row = rows.picked[position]!;
      for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++) add(slots[at]!, amounts[at]!);
    },
    addInfluences(rows, slopes, ofRow, influences) {
      const { starts, slots, amounts } = scoredFile(rows);
      const { picked } = rows;
      for (let position = 0; position < picked.length; position++) {
        const row = picked[position]!;
        let influence = ofRow;
        for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++)
          influence += slopes[slots[at]!]! * amounts[at]!;
        influences[position]! += influence;
      }
    },
    differs(base, head) {
      const [before, after] = [scoredFile(base), scoredFile(head)];
      return (position) => {
        const was = base.picked[position]!;
        const is = head.picked[position]!;
        const length = before.starts[was + 1]! - before.starts[was]!;
        if (length !== after.starts[is + 1]! - after.starts[is]!) return true;
        for (let from = before.starts[was]!, to = after.starts[is]!; from < before.starts[was + 1]!; from++, to++) {
          if (before.slots[from] !== after.slots[to] || before.amounts[from] !== after.amounts[to]) return true;
        }
        return false;
      };
    },
  };
}
