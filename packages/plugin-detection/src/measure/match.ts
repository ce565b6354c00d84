// Matches each image's detections to its true boxes, once for every limit of overlap and every size.
import type { Options } from "../options.js";
import { listTrueBoxes, overlap, type Side } from "./side.js";

/** As NumPy spaces them, to the last bit. */
export const OVERLAP_LIMITS = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.8999999999999999, 0.95];

/** The areas of all, small, medium and large objects. Both ends count. */
const SIZES = [
  { from: 0, to: 1e10 },
  { from: 0, to: 32 ** 2 },
  { from: 32 ** 2, to: 96 ** 2 },
  { from: 96 ** 2, to: 1e10 },
];

export const isOfSize = (area: number, size: number): boolean => area >= SIZES[size]!.from && area <= SIZES[size]!.to;

/** What one size makes of the boxes. Each number has a bit for each of the `OVERLAP_LIMITS`. */
interface SizeMatches {
  /** For each detection, where it takes a true box of this size. */
  hits: Uint16Array;
  /** For each detection, where it takes a crowd or a box of another size, and so is left out. */
  excused: Uint16Array;
  /** For each true box, where it is taken. */
  taken: Uint16Array;
}

export interface MatchedSide extends Side {
  /** How many detections of its image and class come before each. */
  ranks: Int32Array;
  maxDetections: number;
  sizes: SizeMatches[];
  /** For each detection, the true box or crowd that it takes at the option `iou`, or −1. */
  took: Int32Array;
  /** For each true box, the detection that takes it there, or −1. That detection may be under the threshold. */
  takenBy: Int32Array;
  /** The limit for those two. */
  iou: number;
}

/** The true boxes that one detection could take, in the order of the file. */
interface Candidates {
  boxes: number[];
  overlaps: number[];
}

/** The free box with the largest overlap from `limit` up, the later one on a tie, or −1. */
function choose({ boxes, overlaps }: Candidates, limit: number, isFree: (box: number) => boolean): number {
  let chosen = -1;
  for (let at = 0, best = limit; at < boxes.length; at++) {
    if (overlaps[at]! < best || !isFree(boxes[at]!)) continue;
    best = overlaps[at]!;
    chosen = boxes[at]!;
  }
  return chosen;
}

function matchInSize(side: MatchedSide, size: number, detection: number, candidates: Candidates): void {
  const { hits, excused, taken } = side.sizes[size]!;
  const { crowds, areas } = side.truth;
  let bit = 1;
  const isWanted = (box: number): boolean => !crowds[box] && isOfSize(areas[box]!, size) && !(taken[box]! & bit);
  const isLeft = (box: number): boolean => crowds[box] === 1 || !(taken[box]! & bit);
  for (const limit of OVERLAP_LIMITS) {
    const wanted = choose(candidates, limit, isWanted);
    const box = wanted >= 0 ? wanted : choose(candidates, limit, isLeft);
    if (box >= 0) {
      taken[box]! |= bit;
      (wanted >= 0 ? hits : excused)[detection]! |= bit;
    }
    bit <<= 1;
  }
}

function matchAtOption(
  { truth: { crowds }, took, takenBy, iou }: MatchedSide,
  detection: number,
  candidates: Candidates,
): void {
  const free = choose(candidates, iou, (box) => !crowds[box] && takenBy[box]! < 0);
  if (free >= 0) takenBy[free] = detection;
  took[detection] = free >= 0 ? free : choose(candidates, iou, (box) => crowds[box] === 1);
}

/** `seen` counts the image's detections by class, and is left all zero again. */
function matchImage(side: MatchedSide, row: number, seen: Int32Array): void {
  const { truth, found, ranks, maxDetections, iou } = side;
  const boxes = listTrueBoxes(side, row);
  const least = Math.min(iou, OVERLAP_LIMITS[0]!);
  const [first, end] = [found.starts[row]!, found.starts[row + 1]!];
  for (let detection = first; detection < end; detection++) {
    const label = found.labels[detection]!;
    ranks[detection] = seen[label]!++;
    let candidates: Candidates | undefined;
    for (const box of boxes) {
      const shared = truth.labels[box] === label ? overlap(side, detection, box) : 0;
      if (shared < least) continue;
      candidates ??= { boxes: [], overlaps: [] };
      candidates.boxes.push(box);
      candidates.overlaps.push(shared);
    }
    if (!candidates) continue;
    matchAtOption(side, detection, candidates);
    if (ranks[detection]! >= maxDetections) continue;
    for (let size = 0; size < side.sizes.length; size++) matchInSize(side, size, detection, candidates);
  }
  for (let detection = first; detection < end; detection++) seen[found.labels[detection]!] = 0;
}

export function matchSide(side: Side, classes: number, { iou, maxDetections }: Options): MatchedSide {
  const [boxes, detections] = [side.truth.labels.length, side.found.labels.length];
  const matched: MatchedSide = {
    ...side,
    ranks: new Int32Array(detections),
    maxDetections,
    sizes: SIZES.slice(0, side.inPixels ? undefined : 1).map(() => ({
      hits: new Uint16Array(detections),
      excused: new Uint16Array(detections),
      taken: new Uint16Array(boxes),
    })),
    took: new Int32Array(detections).fill(-1),
    takenBy: new Int32Array(boxes).fill(-1),
    // Rounding can leave two equal boxes just short of an overlap of 1.
    iou: Math.min(iou, 1 - 1e-10),
  };
  const seen = new Int32Array(classes);
  for (let row = 0; row < side.rows.length; row++) matchImage(matched, row, seen);
  return matched;
}

/** At how many of the limits a bit is set. */
export function countLimits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest > 0; rest &= rest - 1) count++;
  return count;
}
