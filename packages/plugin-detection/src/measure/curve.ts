// One class's precision and recall at one size, laid out so that 400 reweightings of the images are quick.
// The hot loops turn a comparison into 0 or 1, which is quicker than a branch that no processor can predict.
import { countLimits, isOfSize, type MatchedSide, OVERLAP_LIMITS } from "./match.js";

/** Boxes of one class, each with the position of its image among the measured rows. */
export interface Placed {
  boxes: Int32Array;
  positions: Int32Array;
}

export interface Curve {
  /** The image of each true box. */
  truth: Int32Array;
  /** The image of each detection of this size, by falling score, as far as the last that takes anything. */
  detections: Int32Array;
  /**
   * For each limit, the detections that take something. Each is its image, how many of `detections` it comes to, and
   * what it does: `HIT`, `HIT_OF_OTHER_SIZE` or `EXCUSED`.
   */
  events: Int32Array[];
  /** For each detection that hits: its image, its rank there, and at how many limits it hits. */
  hits: Int32Array;
}

/** What the event adds to the detections that count, which are at first those of the size. */
const [EXCUSED, HIT, HIT_OF_OTHER_SIZE] = [-1, 0, 1];

export function makeCurve(side: MatchedSide, size: number, truth: Placed, found: Placed): Curve {
  const { hits, excused } = side.sizes[size]!;
  const detections = new Int32Array(found.boxes.length);
  const events = OVERLAP_LIMITS.map((): number[] => []);
  const hitting: number[] = [];
  let [counted, needed] = [0, 0];
  for (let at = 0; at < found.boxes.length; at++) {
    const detection = found.boxes[at]!;
    const position = found.positions[at]!;
    const fits = isOfSize(side.found.areas[detection]!, size);
    if (fits) detections[counted++] = position;
    if (hits[detection] === 0 && !(fits && excused[detection])) continue;
    needed = counted;
    if (hits[detection]) hitting.push(position, side.ranks[detection]!, countLimits(hits[detection]!));
    for (let limit = 0; limit < events.length; limit++) {
      if (hits[detection]! & (1 << limit)) events[limit]!.push(position, counted, fits ? HIT : HIT_OF_OTHER_SIZE);
      else if (fits && excused[detection]! & (1 << limit)) events[limit]!.push(position, counted, EXCUSED);
    }
  }
  return {
    truth: truth.positions.filter((_, at) => isOfSize(side.truth.areas[truth.boxes[at]!]!, size)),
    detections: detections.slice(0, needed),
    events: events.map((list) => Int32Array.from(list)),
    hits: Int32Array.from(hitting),
  };
}

export function trueWeight({ truth }: Curve, weights: Float64Array): number {
  let total = 0;
  for (let at = 0; at < truth.length; at++) total += weights[truth[at]!]!;
  return total;
}

const RECALL_POINTS = 101;

/** How many of the points 0, 0.01, … 1 a recall reaches. They are `i * 0.01`, which is not always `i / 100`. */
function countPoints(recall: number): number {
  // Weights that are added in another order can leave a full recall just short of 1.
  if (recall > 1 - 1e-12) return RECALL_POINTS;
  const nearest = (recall * 100 + 0.5) | 0;
  return nearest + +(nearest * 0.01 <= recall);
}

let scratch = { running: new Float64Array(1024), found: new Float64Array(1024), precisions: new Float64Array(1024) };

function makeRoom(length: number): typeof scratch {
  const room = (): Float64Array<ArrayBuffer> => new Float64Array(2 * length);
  if (length > scratch.running.length) scratch = { running: room(), found: room(), precisions: room() };
  return scratch;
}

/** The mean over the recall points of the best precision there or beyond. `scratch.running` must be filled. */
function averagePrecision(events: Int32Array, weights: Float64Array, total: number): number {
  const { running, found, precisions } = scratch;
  let steps = 0;
  for (let at = 0, right = 0, added = 0; at < events.length; at += 3) {
    const weight = weights[events[at]!]!;
    const kind = events[at + 2]!;
    added += kind * weight;
    if (kind === EXCUSED) continue;
    right += weight;
    found[steps] = right;
    precisions[steps] = right / (running[events[at + 1]!]! + added);
    // A step of no weight is written over.
    steps += +(weight > 0);
  }
  let sum = 0;
  for (let step = steps - 1, best = 0; step >= 0; step--) {
    if (precisions[step]! <= best) continue;
    sum += (precisions[step]! - best) * countPoints(found[step]! / total);
    best = precisions[step]!;
  }
  return sum / RECALL_POINTS;
}

/** The average precision at each limit, where `total` is the weight of the true boxes. */
export function averagePrecisions({ detections, events, hits }: Curve, weights: Float64Array, total: number): number[] {
  const { running } = makeRoom(Math.max(detections.length, hits.length) + 1);
  for (let at = 0, sum = 0; at < detections.length; at++) {
    sum += weights[detections[at]!]!;
    running[at + 1] = sum;
  }
  return events.map((list) => averagePrecision(list, weights, total));
}

/** The mean over the limits of the recall of each image's first `most` detections. */
export function averageRecall({ hits }: Curve, weights: Float64Array, total: number, most: number): number {
  let found = 0;
  for (let at = 0; at < hits.length; at += 3) found += weights[hits[at]!]! * (hits[at + 2]! * +(hits[at + 1]! < most));
  return found / OVERLAP_LIMITS.length / total;
}
