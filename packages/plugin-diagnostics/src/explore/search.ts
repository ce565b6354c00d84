// Finds the one or two conditions that best hold the growth in loss.
// Every value and every range of quantile bins is tried, and then the most suspect of those with every second condition.
// A segment's excess loss must be significant after Bonferroni's correction for all possible segments.
import { type Feature, MIN_SEGMENT_ROWS } from "./features.js";
import {
  accumulate,
  damageScore,
  meanGain,
  meanGrowth,
  rateGain,
  type Sums,
  subtract,
  sumCodes,
  surprise,
} from "./sums.js";

/** −ln of the chance of a false alarm that a search may have, before it is shared among the segments tried. */
export const NEEDED_SURPRISE = -Math.log(0.01);
/** The loss must grow this many times as much in a segment as outside it. */
const CONTRAST = 3;
/** A segment with a greater share of the rows says no more than that the model got worse. */
const MAX_SHARE = 0.75;
/** A segment with this share of the changed rows, and at most half of all rows, confines the change. */
const CONFINED = 0.9;
/** How many of the most suspect single conditions are tried with every second one. */
const BEAM = 6;
/** Once those conditions hold this many rows between them, no more are tried. */
const BEAM_ROWS = 50_000;
/** The gain that a second condition must bring, beyond the cost of choosing it. */
const SECOND_CONDITION_GAIN = 2;

/** A condition: the rows whose code is from `first` to `last`. */
export interface Cut {
  feature: Feature;
  first: number;
  last: number;
  /** The logarithm of the number of such conditions, which corrects for having tried them all. */
  cost: number;
}

interface Segment {
  cuts: Cut[];
  /** Whether nearly nothing changed outside it. Such a segment beats any other. */
  confined: boolean;
  gain: number;
}

/** A single condition that may be part of a segment. */
interface Suspect {
  cut: Cut;
  suspicion: number;
}

const bySuspicion = (a: Suspect, b: Suspect): number => b.suspicion - a.suspicion;

/** The rows that pass a test. A typed array's own `filter` takes several times as long. */
export function keepRows(rows: Int32Array, keeps: (row: number) => boolean): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) if (keeps(rows[index]!)) kept[count++] = rows[index]!;
  return kept.subarray(0, count);
}

export function selectRows(rows: Int32Array, { feature: { codes }, first, last }: Cut): Int32Array {
  return keepRows(rows, (row) => codes[row]! >= first && codes[row]! <= last);
}

function listCuts(feature: Feature, featureCount: number): Cut[] {
  const { kind, size } = feature;
  const cuts: Cut[] = [];
  for (let first = 1; first <= size; first++) {
    for (let last = first; last <= (kind === "ranges" ? size : first); last++) {
      const twoEnds = kind === "ranges" && first > 1 && last < size;
      const oneEnd = kind === "ranges" ? 2 * size : size;
      cuts.push({ feature, first, last, cost: Math.log(featureCount * (twoEnds ? size ** 2 / 2 : oneEnd)) });
    }
  }
  return cuts;
}

function standsOut(inside: Sums, outside: Sums): boolean {
  if (inside.rows < MIN_SEGMENT_ROWS || outside.rows < MIN_SEGMENT_ROWS || inside.growth <= 0) return false;
  return meanGrowth(inside) >= CONTRAST * meanGrowth(outside);
}

/** Whether `part` is where the damage of `whole` lies, so that the `cut` that picks it is worth naming. */
function narrows(part: Sums, whole: Sums, cut: Cut): boolean {
  return standsOut(part, subtract(whole, part)) && meanGain(part, whole) >= cut.cost + SECOND_CONDITION_GAIN;
}

/** `null` for a segment that chance could explain. `isNeeded` says whether each of its conditions adds enough. */
function judge(cuts: Cut[], inside: Sums, all: Sums, isNeeded = (): boolean => true): Segment | null {
  const outside = subtract(all, inside);
  if (inside.rows > MAX_SHARE * all.rows || !standsOut(inside, outside)) return null;
  const cost = cuts.reduce((sum, cut) => sum + cut.cost, 0);
  const evidence = surprise(damageScore(inside, outside));
  if (inside.changed >= CONFINED * all.changed && inside.rows <= outside.rows) {
    // It is chosen by where rows changed, not by which way, so the test of the damage needs no correction.
    const gain = rateGain(inside, all) - cost;
    if (gain >= NEEDED_SURPRISE && evidence >= NEEDED_SURPRISE) return { cuts, confined: true, gain };
  }
  if (evidence - cost < NEEDED_SURPRISE || !isNeeded()) return null;
  return { cuts, confined: false, gain: meanGain(inside, all) - cost };
}

/** A quick test that rules most segments out before they are judged. */
function cannotBeat(best: Segment | null, inside: Sums, all: Sums, cost: number): boolean {
  if (inside.changed >= CONFINED * all.changed) return false;
  if (best) return best.confined || meanGain(inside, all) - cost <= best.gain;
  // The damage score is at most this, which it is when the other rows did not get worse.
  return surprise(inside.growth / Math.sqrt(inside.squares)) - cost < NEEDED_SURPRISE;
}

function chooseBetter(best: Segment | null, other: Segment | null): Segment | null {
  if (!best || !other) return best ?? other;
  if (best.confined !== other.confined) return best.confined ? best : other;
  return other.gain > best.gain ? other : best;
}

/** The weakest segment among `rows`, or `null` where none stands out from chance. */
export function findSegment(features: Feature[], packed: Float64Array, rows: Int32Array): Segment | null {
  const columns = features.map((feature) => ({
    feature,
    cuts: listCuts(feature, features.length),
    totals: accumulate(packed, rows, feature),
  }));
  const all = sumCodes(columns[0]!.totals, 0, features[0]!.size);
  let best = null as Segment | null;

  const suspects: Suspect[] = [];
  for (const { feature, cuts, totals } of columns) {
    // Ranges of one column overlap, so only its best is kept.
    const places = feature.kind === "ranges" ? 1 : 2;
    let leaders: Suspect[] = [];
    for (const cut of cuts) {
      const inside = sumCodes(totals, cut.first, cut.last);
      if (inside.rows < MIN_SEGMENT_ROWS) continue;
      best = chooseBetter(best, judge([cut], inside, all));
      const gain = Math.max(meanGain(inside, all), surprise(damageScore(inside, subtract(all, inside))));
      const suspicion = gain - cut.cost;
      if (suspicion <= (leaders[places - 1]?.suspicion ?? -Infinity)) continue;
      leaders = [...leaders, { cut, suspicion }].sort(bySuspicion).slice(0, places);
    }
    suspects.push(...leaders);
  }

  const trySecondCuts = (parent: Cut): number => {
    const members = selectRows(rows, parent);
    for (const { feature, cuts, totals } of columns) {
      if (feature.column === parent.feature.column) continue;
      const within = accumulate(packed, members, feature);
      const parentSums = sumCodes(within, 0, feature.size);
      for (const cut of cuts) {
        const inside = sumCodes(within, cut.first, cut.last);
        if (inside.growth <= 0 || inside.rows < MIN_SEGMENT_ROWS) continue;
        if (cannotBeat(best, inside, all, parent.cost + cut.cost)) continue;
        const isNeeded = (): boolean =>
          narrows(inside, parentSums, cut) && narrows(inside, sumCodes(totals, cut.first, cut.last), parent);
        best = chooseBetter(best, judge([parent, cut], inside, all, isNeeded));
      }
    }
    return members.length;
  };
  suspects.sort(bySuspicion);
  let scanned = 0;
  for (const { cut } of suspects.slice(0, BEAM)) {
    if (scanned < BEAM_ROWS) scanned += trySecondCuts(cut);
  }
  // The first condition was chosen alone, and may fit better once the second is known.
  if (best?.cuts[1]) trySecondCuts(best.cuts[1]);
  return best;
}
