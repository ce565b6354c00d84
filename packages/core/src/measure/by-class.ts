// A class's own metric moves only with the rows that name the class, so those are listed once for all classes.
import { doubled } from "../rows/column.js";
import { type Draw, type Influences, signedSides } from "./gauge.js";
import { type AddToSlot, indexIn, KINDS, kindIn, SUM } from "./slots.js";
import type { Ledger } from "./totals.js";

/** What some rows add to one class, in the order of the rows. */
export interface ClassEntries {
  length: number;
  /** For each amount, `position * CASES + side * KINDS + kind`. */
  keys: Int32Array;
  amounts: Float64Array;
}

const CASE_BITS = 3;
export const CASES = 2 ** CASE_BITS;

const noEntries = (): ClassEntries => ({ length: 0, keys: new Int32Array(8), amounts: new Float64Array(8) });

export function indexByClass(ledger: Ledger, draw: Draw, positions: Int32Array): (label: number) => ClassEntries {
  const sides = signedSides(draw).map(([rows]) => rows);
  const byClass: ClassEntries[] = [];
  const none = noEntries();
  let key = 0;
  const collect: AddToSlot = (slot, amount) => {
    if (kindIn(slot) === SUM) return;
    byClass[indexIn(slot)] ??= noEntries();
    const own = byClass[indexIn(slot)]!;
    if (own.length === own.keys.length) Object.assign(own, { keys: doubled(own.keys), amounts: doubled(own.amounts) });
    own.keys[own.length] = key + kindIn(slot);
    own.amounts[own.length++] = amount;
  };
  for (let at = 0; at < positions.length; at++) {
    for (let side = 0; side < sides.length; side++) {
      key = positions[at]! * CASES + side * KINDS;
      ledger.visit(sides[side]!, positions[at]!, collect);
    }
  }
  return (label) => byClass[label] ?? none;
}

/** The rows that name the class. */
export function listPositions({ length, keys }: ClassEntries): number[] {
  const positions: number[] = [];
  for (let at = 0; at < length; at++) {
    if (keys[at]! >> CASE_BITS !== positions[positions.length - 1]) positions.push(keys[at]! >> CASE_BITS);
  }
  return positions;
}

/** Each row that names the class, with its amounts times their `slopes`, which are by `side * KINDS + kind`. */
export function addByRow({ length, keys, amounts }: ClassEntries, slopes: Float64Array): Influences {
  const [positions, values] = [new Int32Array(length), new Float64Array(length)];
  let last = -1;
  for (let at = 0, before = -1; at < length; at++) {
    const position = keys[at]! >> CASE_BITS;
    last += +(position !== before);
    before = position;
    positions[last] = position;
    values[last]! += amounts[at]! * slopes[keys[at]! & (CASES - 1)]!;
  }
  return { positions: positions.subarray(0, last + 1), values: values.subarray(0, last + 1) };
}
