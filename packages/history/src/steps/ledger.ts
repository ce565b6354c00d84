// What became of each row, kept as a few counts for each id. No version's rows are held for it.
import { type Ids, matchIds } from "@predgate/core";
import { idsLineUp, largest, nameRow, type Prepared, type Rows, type Scope, takeIds } from "@predgate/core/internal";
import type { AlwaysWrongRow, TrackedRow, UnstableRow } from "../types.js";
import { cellDescriber, positionsInWhole, shortfall } from "./outcomes.js";

const MOST_ROWS = 1000;
const FEWEST_FLIPS = 2;

/** By slot. A row's slot is the place of its id in `ids`, or its own position where there are no ids. */
const COUNTS = ["versions", "wrong", "flips", "shortfall"] as const;

export interface Ledger extends Record<(typeof COUNTS)[number], Float32Array> {
  ids: Ids | null;
}

function emptyLedger(ids: Ids | null, length: number): Ledger {
  const [versions, wrong, flips, shortfall] = COUNTS.map(() => new Float32Array(length));
  return { ids, versions: versions!, wrong: wrong!, flips: flips!, shortfall: shortfall! };
}

function joinIds(first: Ids, second: Ids): Ids {
  const [count, end] = [first.offsets.length - 1, first.offsets.at(-1)!];
  const offsets = new Uint32Array(count + second.offsets.length);
  offsets.set(first.offsets);
  offsets.set(
    second.offsets.map((offset) => offset + end),
    count,
  );
  return { bytes: Buffer.concat([first.bytes.subarray(0, end), second.bytes]), offsets };
}

function grow(ledger: Ledger, ids: Ids | null, length: number): void {
  const grown = emptyLedger(ids, length);
  for (const count of COUNTS) grown[count].set(ledger[count]);
  Object.assign(ledger, grown);
}

/** The slot of each row. Rows that are new get slots of their own. */
function findSlots(ledger: Ledger, rows: Rows): Int32Array {
  const [ids, known, { length }] = [rows.ids(), ledger.ids, ledger.versions];
  if (!ids || !known || idsLineUp(ids, known)) {
    if (rows.length > length) grow(ledger, null, rows.length);
    return new Int32Array(rows.length).map((_, position) => position);
  }
  const slots = matchIds(ids, known);
  const added: number[] = [];
  for (let position = 0; position < slots.length; position++) {
    if (slots[position]! >= 0) continue;
    slots[position] = length + added.length;
    added.push(position);
  }
  if (added.length > 0) grow(ledger, joinIds(known, takeIds(ids, Int32Array.from(added))), length + added.length);
  return slots;
}

/** Both versions are judged by one truth, so a corrected label is no flip. */
function countFlips(ledger: Ledger, { task, base, head }: Scope, slots: Int32Array): void {
  const [before, after] = [shortfall(task, base!), shortfall(task, head)];
  if (!before || !after) return;
  for (let position = 0; position < slots.length; position++) {
    const [was, is] = [before[position]!, after[position]!];
    if ((was > 0 && is === 0) || (was === 0 && is > 0)) ledger.flips[slots[position]!]!++;
  }
}

/** Adds a version. Where its rows cannot be matched with the earlier ones, the ledger starts again. */
export function recordVersion(earlier: Ledger | null, prepared: Prepared): Ledger | null {
  const { pairing, compared, whole } = prepared;
  const rows = whole.head[0]!;
  const missed = shortfall(whole.task, whole.head);
  if (!missed) return null;
  const continues = rows.ids() ? earlier?.ids : pairing?.by === "position" && !earlier?.ids;
  const ledger = (continues && earlier) || emptyLedger(rows.ids(), rows.length);
  const slots = findSlots(ledger, rows);
  for (let position = 0; position < slots.length; position++) {
    const [slot, amount] = [slots[position]!, missed[position]!];
    if (Number.isNaN(amount)) continue;
    ledger.versions[slot]!++;
    ledger.wrong[slot]! += Number(amount > 0);
    ledger.shortfall[slot]! += amount;
  }
  if (ledger === earlier && compared.paired) {
    countFlips(
      ledger,
      compared,
      compared === whole ? slots : positionsInWhole(prepared).map((position) => slots[position]!),
    );
  }
  return ledger;
}

/** The rows of the latest version that never work, and those that flip. `versions` is how many were read. */
export function listRows(ledger: Ledger, whole: Scope, versions: number, quoted: boolean) {
  const rows = whole.head[0]!;
  const describeCells = cellDescriber(whole, quoted);
  const slots = findSlots(ledger, rows);
  const describe = (position: number): TrackedRow => ({
    id: nameRow(rows, position),
    ...describeCells(position),
  });
  const top = (size: (slot: number) => number) => largest(rows.length, MOST_ROWS, (position) => size(slots[position]!));

  // One miss of a row that has only just been added says nothing yet.
  const neverRight = (slot: number) =>
    ledger.wrong[slot] === ledger.versions[slot] && ledger.versions[slot]! >= Math.min(2, versions);
  const alwaysWrong = top((slot) => (neverRight(slot) ? ledger.shortfall[slot]! : Number.NaN)).map(
    (position): AlwaysWrongRow => ({ ...describe(position), versions: ledger.versions[slots[position]!]! }),
  );
  const unstable = top((slot) => (ledger.flips[slot]! >= FEWEST_FLIPS ? ledger.flips[slot]! : Number.NaN)).map(
    (position): UnstableRow => ({ ...describe(position), flips: ledger.flips[slots[position]!]! }),
  );
  return { alwaysWrong, unstable };
}
