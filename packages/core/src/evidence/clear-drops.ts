import { countRows, isWithinNoise } from "../gates/decide.js";
import type { Spot } from "../gates/expand.js";
import { describeSpot } from "../gates/explain.js";
import { allowance, type Tolerance } from "../gates/rules.js";
import type { Gauge } from "../measure/gauge.js";
import { makeScope, measureChange } from "../measure/scope.js";
import { chanceOfBreaking } from "../noise/breakage.js";
import { TAIL } from "../noise/quantiles.js";
import { type Allowance, allowForNoise, dropSign, groupsAgree } from "../noise/weigh.js";
import type { Change } from "../result.js";
import { remember } from "../rows/memo.js";
import { type Rows, withFields } from "../rows/rows.js";
import { quote } from "../wording.js";
import { countFlips, type Part } from "./parts.js";

/** The smallest drop that matters: an amount for a score, and a share of the base for a loss. */
export const LEAST_DROP = 0.05;
const LEAST_GROWTH = 0.1;
/** Where there is no interval, a drop counts from this many times that size, on at least so many rows. */
export const COLLAPSE = 4;
const COLLAPSE_ROWS = 30;
/** A click rate, a recommender or the small objects may score so low that 0.05 is most of it. This share is enough. */
const LEAST_SHARE = 0.2;
/** Rare classes and slices tend to be harder, so their rows may flip this many times as often as the others. */
const HARDER = 2;
/** However many rows a PR fixes, no more than this share is taken for the chance that a row breaks. */
const MOST_CHURN = 0.25;

/** A few runs can agree exactly on a small class by luck, so its margin is at least this many rows. */
const LUCKY_ROWS = 3;

export interface Drop<S extends Spot = Spot> {
  spot: S;
  change: Change;
  /** How much worse the metric is. */
  harm: number;
  /** The smallest harm that matters. */
  least: number;
  /** The harm in multiples of that. */
  size: number;
}

/** The score of which a share is a clear drop. One hard class or slice does not make a metric a low one. */
function findLevel({ scope, target: { gauge } }: Spot, base: number): number {
  if (gauge.partOf) return base;
  if (!gauge.gated && !gauge.rowLoss) return Infinity;
  const whole = scope.within ?? scope;
  const overall = remember(whole.memo, `level of ${gauge.id}`, () => measureChange(whole, { gauge }).base ?? Infinity);
  return Math.max(Math.abs(base), Math.abs(overall));
}

export function measureDrop<S extends Spot>(spot: S): Drop<S> {
  const change = measureChange(spot.scope, spot.target);
  const base = change.base ?? 0;
  // A measure declares no scale, and may run far past 1, or far below 0 as a log-likelihood does.
  const { better, scale = Math.max(1, Math.abs(base)) } = spot.target.gauge;
  const ofScore = (): number => Math.min(LEAST_DROP * scale, LEAST_SHARE * findLevel(spot, base));
  const least = better === "higher" ? ofScore() : LEAST_GROWTH * Math.abs(base);
  const harm = dropSign(spot.target) * (change.delta ?? 0);
  return { spot, change, harm, least, size: harm / least };
}

export const isLarge = ({ size }: Drop): boolean => size >= 1 - 1e-9;

/** The drop in each run of the PR by itself, with no groups, so that only the noise of the rows counts. */
function measureInRows(spot: Spot): Drop[] {
  const { task, base, head, paired, share, memo } = spot.scope;
  const ungroup = (runs: Rows[], run: number): Rows[] => [withFields(runs[run % runs.length]!, { groups: null })];
  const scopes = remember(memo, measureInRows, () =>
    head.map((_, run) => makeScope(task, { base: ungroup(base!, run), head: ungroup(head, run), paired }, share)),
  );
  return scopes.map((scope) => measureDrop({ ...spot, scope }));
}

const showsInRows = ({ spot, change }: Drop): boolean => !isWithinNoise(spot, change, 0, weighSpot(spot, 1));

/** What noise can explain of a drop that is one of `tests`. */
export function weighSpot(spot: Spot, tests: number): Allowance {
  const noise = allowForNoise(spot.scope, spot.target, tests);
  // From a loss of 0 every error is an outlier, and yet one or two are no clear drop.
  const isUnproved = noise.method === "exact" && !noise.proved;
  if (isUnproved && measureChange(spot.scope, spot.target).base === 0) return { ...noise, margin: Infinity };
  if (noise.method !== "runs") return noise;
  // A few runs can agree on a small slice by luck.
  if (spot.scope.share < 1 && !measureInRows(spot).some(showsInRows)) return { ...noise, margin: Infinity };
  if (!spot.target.gauge.countsClasses) return noise;
  return { ...noise, margin: Math.max(noise.margin, LUCKY_ROWS / countRows(spot)) };
}

/**
 * Whether more rows break in a part than the rate at which the other rows were broken, or fixed, can explain.
 * Between equal models the two rates are the same, but only the second never rises when a PR gets worse.
 */
export function breaksMoreThanOthers(
  { spot, change }: Drop<Spot | Part>,
  by: "broken" | "fixed",
  tests: number,
): boolean {
  const flips = "family" in spot && countFlips(spot);
  if (!flips) return false;
  const rate = (HARDER * (flips.others[by] + 1)) / (flips.others.total + 1);
  if (chanceOfBreaking(flips.own, by === "fixed" ? Math.min(rate, MOST_CHURN) : rate) > TAIL / tests) return false;
  const alone = weighSpot(spot, 1);
  return alone.method !== "none" && !isWithinNoise(spot, change, 0, alone);
}

/** Those of the spots that are clearly worse, the largest drop first. */
export function findClearDrops<S extends Spot>(
  spots: S[],
  tolerance: (gauge: Gauge) => Tolerance = () => 0,
  isGated = ({ gated }: Gauge): boolean => gated === true,
): Drop<S>[] {
  const isBeyond = (drop: Drop, noise: Allowance): boolean => {
    const { spot, change, size } = drop;
    if (!isWithinNoise(spot, change, 0, noise)) return true;
    // Where rows break evenly, some small part always loses a little more on a metric that nobody gates.
    const matters =
      isGated(spot.target.gauge) || size >= COLLAPSE || breaksMoreThanOthers(drop, "broken", spots.length);
    return matters && breaksMoreThanOthers(drop, "fixed", spots.length);
  };
  const isClear = (drop: Drop): boolean => {
    const { spot, change, harm, least, size } = drop;
    if (!isLarge(drop) || harm <= allowance(tolerance(spot.target.gauge), change.base!) * (1 + 1e-9)) return false;
    const noise = weighSpot(spot, spots.length);
    if (noise.method !== "none") return isBeyond(drop, noise);
    const { scope, target } = spot;
    const hasCollapsed = size >= COLLAPSE && countRows(spot) >= COLLAPSE_ROWS;
    const hasGroups = scope.head[0]!.groups && scope.paired;
    if (!hasCollapsed && !(hasGroups && groupsAgree(scope, target, spots.length, least))) return false;
    // Too few groups or runs give no interval, but the drop must at least be beyond the noise of their rows.
    return measureInRows(spot).some((inRows) => isBeyond(inRows, weighSpot(inRows.spot, spots.length)));
  };
  return spots
    .map(measureDrop)
    .filter(isClear)
    .sort((a, b) => b.size - a.size);
}

/** A clause for the middle of a sentence. A title that only spells out its id, such as "Log loss", loses its capital. */
export function asClause(spot: Spot, event: string): string {
  const { id, title } = spot.target.gauge;
  const clause = `${describeSpot(spot)} ${event}`;
  // A measure has only its id, which must keep its spelling at the start of a headline.
  if (title === id) return quote(id) + clause.slice(id.length);
  const isCommon = /^[A-Z][a-z ]+$/.test(title) && title.toLowerCase() === id.replaceAll("_", " ");
  return isCommon ? clause[0]!.toLowerCase() + clause.slice(1) : clause;
}
