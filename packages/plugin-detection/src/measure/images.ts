// What one image adds to the totals, and how much it loses.
import type { Tally } from "@predgate/core";
import { countLimits, isOfSize, type MatchedSide, OVERLAP_LIMITS } from "./match.js";
import type { Figure } from "./metrics.js";

function range(from: number, to: number): number[] {
  const numbers: number[] = [];
  for (let number = from; number < to; number++) numbers.push(number);
  return numbers;
}

/** The true boxes of an image. A crowd is none. */
export const trueBoxes = ({ truth }: MatchedSide, row: number): number[] =>
  range(truth.starts[row]!, truth.starts[row + 1]!).filter((box) => !truth.crowds[box]);

/** The detections that reach the threshold, without those that a crowd takes. */
export function countedDetections({ found, counted, took, truth }: MatchedSide, row: number): number[] {
  const detections = range(found.starts[row]!, found.starts[row]! + counted[row]!);
  return detections.filter((detection) => took[detection]! < 0 || !truth.crowds[took[detection]!]);
}

/** Whether a detection from the threshold up takes the box. */
export const isFound = ({ takenBy, found, counted }: MatchedSide, row: number, box: number): boolean =>
  takenBy[box]! >= 0 && takenBy[box]! < found.starts[row]! + counted[row]!;

/** Tallies the image, and gives its misses and false alarms. */
export function tallyImage(side: MatchedSide, row: number, tally?: Tally): number {
  let loss = 0;
  for (const box of trueBoxes(side, row)) {
    const hit = Number(isFound(side, row, box));
    tally?.count(side.truth.labels[box]!, 1, hit, hit);
    loss += 1 - hit;
  }
  for (const detection of countedDetections(side, row)) {
    if (side.took[detection]! >= 0) continue;
    tally?.count(side.found.labels[detection]!, 0, 1, 0);
    loss++;
  }
  return loss;
}

/**
 * An image's part in one of the twelve figures: the share of the limits at which each true box is missed, and for
 * precision the false alarms from the threshold up.
 */
export function lossOnFigure(side: MatchedSide, row: number, { id, size, limit }: Figure, label?: number): number {
  const matches = side.sizes[size];
  if (!matches) return 0;
  const counts = ({ labels, areas }: MatchedSide["truth" | "found"], box: number): boolean =>
    isOfSize(areas[box]!, size) && (label === undefined || labels[box] === label);
  const shareFound = (bits: number): number =>
    limit === undefined ? countLimits(bits) / OVERLAP_LIMITS.length : (bits >> limit) & 1;
  const boxes = trueBoxes(side, row).filter((box) => counts(side.truth, box));
  const missed = boxes.reduce((sum, box) => sum + 1 - shareFound(matches.taken[box]!), 0);
  if (id.startsWith("mar")) return missed;
  return (
    missed + countedDetections(side, row).filter((each) => side.took[each]! < 0 && counts(side.found, each)).length
  );
}
