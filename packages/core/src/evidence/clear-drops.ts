import { countRows, isWithinNoise } from "../gates/decide.js";
import type { Spot } from "../gates/expand.js";
import { describeSpot } from "../gates/explain.js";
import { makeScope, measureChange, type Scope } from "../measure/scope.js";
import { allowForNoise, dropSign, groupsAgree } from "../noise/weigh.js";
import type { Change } from "../result.js";
import { remember } from "../rows/memo.js";
import { type Rows, withFields } from "../rows/rows.js";
import { quote } from "../wording.js";

/** The smallest drop that matters: an amount for a score, and a share of the base for a loss. */
export const LEAST_DROP = 0.05;
const LEAST_GROWTH = 0.1;
/** Where there is no interval, a drop counts from this many times that size, on at least so many rows. */
const [COLLAPSE, COLLAPSE_ROWS] = [4, 30];

export interface Drop {
  spot: Spot;
  change: Change;
  /** In multiples of the smallest drop that matters. */
  size: number;
}

export function measureDrop(spot: Spot): Drop {
  const change = measureChange(spot.scope, spot.target);
  const base = change.base ?? 0;
  // A measure declares no scale, and may run far past 1.
  const { better, scale = Math.max(1, base) } = spot.target.gauge;
  const least = better === "higher" ? LEAST_DROP * scale : LEAST_GROWTH * Math.abs(base);
  return { spot, change, size: (dropSign(spot.target) * (change.delta ?? 0)) / least };
}

export const isLarge = ({ size }: Drop): boolean => size >= 1 - 1e-9;

function withoutGroups({ task, base, head, paired, share, memo }: Scope): Scope {
  const ungroup = (runs: Rows[]): Rows[] => runs.map((run) => withFields(run, { groups: null }));
  return remember(memo, "ungrouped", () =>
    makeScope(task, { base: ungroup(base!), head: ungroup(head), paired }, share),
  );
}

/** Too few groups give no interval. A drop is still clear if it is beyond the rows' noise, and the groups agree on it. */
function isClearInFewGroups({ spot, change }: Drop, tests: number): boolean {
  const { scope, target } = spot;
  if (!scope.head[0]!.groups || !scope.paired) return false;
  const ofRows = allowForNoise(withoutGroups(scope), target, tests);
  return ofRows.method !== "none" && !isWithinNoise(spot, change, 0, ofRows) && groupsAgree(scope, target, tests);
}

/** Those of the spots that are clearly worse, the largest drop first. */
export function findClearDrops(spots: Spot[]): Drop[] {
  const isClear = (drop: Drop): boolean => {
    const { spot, change, size } = drop;
    if (!isLarge(drop)) return false;
    const noise = allowForNoise(spot.scope, spot.target, spots.length);
    if (noise.method !== "none") return !isWithinNoise(spot, change, 0, noise);
    return (size >= COLLAPSE && countRows(spot) >= COLLAPSE_ROWS) || isClearInFewGroups(drop, spots.length);
  };
  return spots
    .map(measureDrop)
    .filter(isClear)
    .sort((a, b) => b.size - a.size);
}

/** A title inside a sentence. One that only spells out its id, such as "Log loss", is no proper name. */
export function asClause(spot: Spot, event: string): string {
  const { id, title } = spot.target.gauge;
  const clause = `${describeSpot(spot)} ${event}`;
  // A measure has only its id, which must keep its spelling at the start of a headline.
  if (title === id) return quote(id) + clause.slice(id.length);
  const isCommon = /^[A-Z][a-z ]+$/.test(title) && title.toLowerCase() === id.replaceAll("_", " ");
  return isCommon ? clause[0]!.toLowerCase() + clause.slice(1) : clause;
}
