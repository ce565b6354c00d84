// Pairs the items of two lists that have no order, so that the most leaves are right.
import { munkres } from "munkres";
import { child, isBranch, type Value } from "../values.js";

/** Pairs of positions, one in each list. */
type Pairs = [number, number][];

/** The pairs of equal texts in two sorted lists. */
function pairEqual(a: Value[], b: Value[]): Pairs {
  const pairs: Pairs = [];
  for (let i = 0, j = 0; typeof a[i] === "string" && typeof b[j] === "string"; ) {
    if (a[i] === b[j]) pairs.push([i++, j++]);
    else if (a[i]! < b[j]!) i++;
    else j++;
  }
  return pairs;
}

function pairBest(a: Value[], b: Value[]): { pairs: Pairs; right: number } {
  if (a.length === 0 || b.length === 0) return { pairs: [], right: 0 };
  const costs = a.map((truth) => b.map((output) => 0 - countRight(truth, output)));
  const pairs = munkres(costs);
  return { pairs, right: pairs.reduce((sum, [i, j]) => sum - costs[i]![j]!, 0) };
}

const isScalar = (item: Value): boolean => typeof item === "string";
const isNested = (item: Value): boolean => typeof item !== "string";

/** How many leaves are right under the best pairing of every list. */
function countRight(truth: Value, output: Value): number {
  if (typeof truth === "string") return Number(truth === output);
  if (Array.isArray(truth)) {
    if (!Array.isArray(output)) return 0;
    const nested = isScalar(truth.at(-1)!) ? 0 : pairBest(truth.filter(isNested), output.filter(isNested)).right;
    return pairEqual(truth, output).length + nested;
  }
  if (!isBranch(truth) || !isBranch(output)) return 0;
  let right = 0;
  for (const key in truth) {
    const value = truth[key]!;
    right += typeof value === "string" ? Number(value === output[key]) : countRight(value, child(output, key));
  }
  return right;
}

export type OnPair = (truth: Value, output: Value) => void;

/** Reports the pairs, and gives the items of each list that are left. */
function takePairs(a: Value[], b: Value[], pairs: Pairs, onPair: OnPair): [Value[], Value[]] {
  const [leftOfA, leftOfB] = [[...a], [...b]];
  for (const [i, j] of pairs) {
    onPair(a[i]!, b[j]!);
    leftOfA[i] = null;
    leftOfB[j] = null;
  }
  return [leftOfA.filter((item) => item !== null), leftOfB.filter((item) => item !== null)];
}

/** An item that has no partner is paired with `null`. */
export function pairByPosition(truth: Value[], output: Value[], onPair: OnPair): void {
  for (let at = 0; at < Math.max(truth.length, output.length); at++) onPair(truth[at] ?? null, output[at] ?? null);
}

/** Both lists are sorted, as `toValue` leaves them. */
export function pairByContent(truth: Value[], output: Value[], onPair: OnPair): void {
  const scalars = [truth.filter(isScalar), output.filter(isScalar)] as const;
  pairByPosition(...takePairs(...scalars, pairEqual(...scalars), onPair), onPair);

  const nested = [truth.filter(isNested), output.filter(isNested)] as const;
  // No pairing gains by parting two equal items, so only the others need the search.
  const [truthTexts, outputTexts] = nested.map((items) => items.map((item) => JSON.stringify(item)));
  const others = takePairs(...nested, pairEqual(truthTexts!, outputTexts!), onPair);
  pairByPosition(...takePairs(...others, pairBest(...others).pairs, onPair), onPair);
}
