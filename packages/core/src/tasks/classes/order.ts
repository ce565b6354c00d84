import { sortByKeys } from "../../rows/radix.js";
import { allPositions } from "../../rows/rows.js";

/** Which of a number's two words holds its sign, on this machine. */
const HIGH = new Uint32Array(Float64Array.of(1).buffer)[0] === 0 ? 1 : 0;
const LOW = 1 - HIGH;
const NEGATIVE_ZERO = -(2 ** 31);

/** Keys that fall as the numbers rise: first their high words, then their low ones. */
function splitIntoKeys(scores: Float64Array): [high: Uint32Array, low: Uint32Array] {
  const words = new Int32Array(scores.buffer, scores.byteOffset, 2 * scores.length);
  const high = new Uint32Array(scores.length);
  const low = new Uint32Array(scores.length);
  for (let row = 0; row < scores.length; row++) {
    const second = words[2 * row + LOW]!;
    const first = words[2 * row + HIGH] === NEGATIVE_ZERO && second === 0 ? 0 : words[2 * row + HIGH]!;
    const ifPositive = ~(first >> 31);
    high[row] = first ^ (ifPositive >>> 1);
    low[row] = second ^ ifPositive;
  }
  return [high, low];
}

/** 1 where the next key differs. */
function markEnds(keys: Uint32Array, ends: Uint8Array, start: number, end: number): void {
  for (let rank = start + 1; rank < end; rank++) ends[rank - 1] = +(keys[rank] !== keys[rank - 1]);
}

/** Sorts each block of equal high words by the low words, which `keys` holds. */
function breakTies(order: Int32Array, keys: Uint32Array, ends: Uint8Array): void {
  for (let rank = 1; rank < order.length; rank++) {
    // One rare branch, in place of two that the processor cannot predict.
    if (+(keys[rank] !== keys[rank - 1]) <= ends[rank - 1]!) continue;
    let start = rank - 1;
    while (start > 0 && !ends[start - 1]) start--;
    while (!ends[rank]) rank++;
    sortByKeys(order, keys, start, rank + 1);
    markEnds(keys, ends, start, rank + 1);
  }
}

function gather(from: Uint32Array, order: Int32Array, to: Uint32Array): void {
  for (let rank = 0; rank < order.length; rank++) to[rank] = from[order[rank]!]!;
}

/** The rows from the highest score to the lowest, and `ends[i] = 1` where the next score differs from the one at `i`. */
export interface ScoreOrder {
  order: Int32Array;
  ends: Uint8Array;
}

/** Orders that are found ahead of need, perhaps on another thread. */
export const knownOrders = new WeakMap<Float64Array, () => ScoreOrder | undefined>();

/** A radix sort on each number's high word, then on the low word among ties: several times faster than a comparator. */
export function descendingOrder(scores: Float64Array): ScoreOrder {
  const known = knownOrders.get(scores)?.();
  if (known) return known;
  const order = allPositions(scores.length);
  const ends = new Uint8Array(scores.length).fill(1, -1);
  const [keys, low] = splitIntoKeys(scores);
  sortByKeys(order, keys);
  markEnds(keys, ends, 0, scores.length);
  gather(low, order, keys);
  breakTies(order, keys, ends);
  return { order, ends };
}
