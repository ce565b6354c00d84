// Rows of one group move together, so a segment of a few groups may show only their luck.
import type { ComparedRows } from "@predgate/core";
import type { Losses } from "./impact.js";
import { NEEDED_SURPRISE } from "./search.js";
import { surprise } from "./sums.js";

/** Fewer groups could all get worse by chance. */
const MIN_WORSE_GROUPS = 6;

/** A t test of the groups' growth in loss among `members`. `cost` corrects for the segments that were tried. */
export function groupsAgree(
  { groups, weights }: ComparedRows,
  { base, head }: Losses,
  members: Int32Array,
  cost: number,
): boolean {
  if (!groups) return true;
  const byGroup = new Map<number, { growth: number; weight: number }>();
  for (const row of members) {
    const sums = byGroup.get(groups[row]!) ?? { growth: 0, weight: 0 };
    const weight = weights?.[row] ?? 1;
    byGroup.set(groups[row]!, {
      growth: sums.growth + weight * (head[row]! - base[row]!),
      weight: sums.weight + weight,
    });
  }
  const all = [...byGroup.values()];
  if (all.filter(({ growth }) => growth > 0).length < MIN_WORSE_GROUPS) return false;
  const total = all.reduce((sum, { growth }) => sum + growth, 0);
  const mean = total / all.reduce((sum, { weight }) => sum + weight, 0);
  const squares = all.reduce((sum, { growth, weight }) => sum + (growth - mean * weight) ** 2, 0);
  // Wallace's approximation gives the normal score that is as rare as Student's t.
  const z = Math.sqrt((all.length - 1.5) * Math.log1p(total ** 2 / (squares * all.length)));
  return surprise(z) - cost >= NEEDED_SURPRISE;
}
