// Tells the kinds of mistake apart, among the detections that reach the threshold.
import { plural } from "@predgate/core";
import { countedDetections, isFound, trueBoxes } from "../measure/images.js";
import type { MatchedSide } from "../measure/match.js";
import { overlap } from "../measure/side.js";

export const KINDS = {
  missed: ["miss", "misses"],
  wrongClass: ["wrong class", "wrong classes"],
  loose: ["loose box", "loose boxes"],
  duplicate: ["duplicate", "duplicates"],
  background: ["box on background", "boxes on background"],
} as const;

export type Kind = keyof typeof KINDS;

/** With less overlap than this, a detection is on the background. */
const LEAST_OVERLAP = 0.1;

export interface Judged {
  /** Each detection, with the overlap of a hit or the kind of its mistake. */
  detections: { detection: number; kind: Kind | "hit"; overlap: number }[];
  /** The true boxes that no detection hit, named wrongly or fitted loosely. */
  missed: number[];
}

function findNearest(side: MatchedSide, detection: number, boxes: number[]): { box: number; overlap: number } {
  const nearest = { box: -1, overlap: 0 };
  for (const box of boxes) {
    const shared = overlap(side, detection, box);
    if (shared > nearest.overlap) Object.assign(nearest, { box, overlap: shared });
  }
  return nearest;
}

function judgeFalseAlarm(side: MatchedSide, detection: number, boxes: number[]): { kind: Kind; box: number } {
  const label = side.found.labels[detection];
  const own = findNearest(
    side,
    detection,
    boxes.filter((box) => side.truth.labels[box] === label),
  );
  if (own.overlap >= side.iou) return { kind: "duplicate", box: own.box };
  const any = findNearest(side, detection, boxes);
  if (any.overlap >= side.iou) return { kind: "wrongClass", box: any.box };
  if (own.overlap >= LEAST_OVERLAP) return { kind: "loose", box: own.box };
  return { kind: "background", box: -1 };
}

export function judgeImage(side: MatchedSide, row: number): Judged {
  const boxes = trueBoxes(side, row);
  const explained = new Set<number>();
  const detections = countedDetections(side, row).map((detection): Judged["detections"][number] => {
    const taken = side.took[detection]!;
    if (taken >= 0) return { detection, kind: "hit", overlap: overlap(side, detection, taken) };
    const { kind, box } = judgeFalseAlarm(side, detection, boxes);
    explained.add(box);
    return { detection, kind, overlap: 0 };
  });
  return { detections, missed: boxes.filter((box) => !isFound(side, row, box) && !explained.has(box)) };
}

export interface Mistakes {
  counts: Record<Kind, number>;
  /** The misses that a detection under the threshold would have hit. */
  underThreshold: number;
  /** The mean overlap of the hits. */
  fit: number | null;
}

export function countMistakes(side: MatchedSide, rows: Iterable<number>): Mistakes {
  const counts = { missed: 0, wrongClass: 0, loose: 0, duplicate: 0, background: 0 };
  let [underThreshold, hits, overlaps] = [0, 0, 0];
  for (const row of rows) {
    const { detections, missed } = judgeImage(side, row);
    counts.missed += missed.length;
    underThreshold += missed.filter((box) => side.takenBy[box]! >= 0).length;
    for (const { kind, overlap: shared } of detections) {
      if (kind === "hit") hits++;
      else counts[kind]++;
      overlaps += shared;
    }
  }
  return { counts, underThreshold, fit: hits > 0 ? overlaps / hits : null };
}

export const listKinds = (): Kind[] => Object.keys(KINDS) as Kind[];

/** "1 miss", "2 loose boxes". */
export const countKind = (count: number, kind: Kind): string => plural(count, KINDS[kind][0], KINDS[kind][1]);
