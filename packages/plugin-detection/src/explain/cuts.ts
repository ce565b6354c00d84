// Detections that were cut from a file, or from the measurement, move mAP by themselves.
import { type Finding, formatCount, plural } from "@predgate/core";
import type { MatchedSide } from "../measure/match.js";

const [LEAST_FLOOR, LEAST_RATIO] = [0.05, 10];

const lowestScore = ({ found }: MatchedSide): number => found.scores.reduce((a, b) => Math.min(a, b), Infinity);

export function noteScoreFloors(base: MatchedSide, head: MatchedSide): Finding[] {
  const [before, after] = [lowestScore(base), lowestScore(head)];
  const [low, high] = [Math.min(before, after), Math.max(before, after)];
  if (!Number.isFinite(high) || high < LEAST_FLOOR || high < LEAST_RATIO * low * (1 - 1e-9)) return [];
  const scores = `The lowest score is ${Number(before.toPrecision(3))} on the base and ${Number(after.toPrecision(3))} on the PR`;
  return [
    {
      code: "score-floor",
      severity: "warning",
      title: "The files were cut at different scores",
      doubt: "the two files were cut at different scores",
      message: `${scores}. Keeping more detections of low score raises mAP by itself, with no better model.`,
      remedies: ["Save both sides from the same lowest score, such as 0.001"],
      data: { base: before, head: after },
    },
  ];
}

/** `sides` holds the base, if there is one, and then the PR. */
export function noteCapped(sides: MatchedSide[]): Finding[] {
  const cut = sides.map(({ ranks, maxDetections }) =>
    ranks.reduce((sum, rank) => sum + Number(rank >= maxDetections), 0),
  );
  if (cut.every((count) => count === 0)) return [];
  const ofBase = cut.length > 1 ? ` (${formatCount(cut[0]!)} on the base)` : "";
  const most = formatCount(sides[0]!.maxDetections);
  return [
    {
      code: "detections-capped",
      severity: "notice",
      title: "Detections left out of mAP",
      message: `mAP and mAR take the best ${most} detections of each image and class, which leaves out ${plural(cut.at(-1)!, "detection")}${ofBase}.`,
      remedies: ["Raise the option `max-detections` if an image can hold that many objects of a class"],
      data: { detections: cut.at(-1) },
    },
  ];
}
