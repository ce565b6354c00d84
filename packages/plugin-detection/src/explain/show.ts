// An image in words, for the list of changed rows.
import { plural, type Scorer } from "@predgate/core";
import { trueBoxes } from "../measure/images.js";
import type { MatchedSide } from "../measure/match.js";
import { countKind, countMistakes, judgeImage, listKinds } from "./mistakes.js";

function countByClass(labels: number[], classes: string[]): string {
  const counts = new Map<number, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].map(([label, count]) => (count > 1 ? `${classes[label]} ×${count}` : classes[label])).join(", ");
}

export function showImage(side: MatchedSide, row: number, classes: string[]): ReturnType<Required<Scorer>["show"]> {
  const nameBoxes = (boxes: number[]): string =>
    countByClass(
      boxes.map((box) => side.truth.labels[box]!),
      classes,
    );
  const { detections, missed } = judgeImage(side, row);
  const { counts, fit } = countMistakes(side, [row]);
  const hits = detections.filter(({ kind }) => kind === "hit").length;
  const others = listKinds().filter((kind) => kind !== "missed" && counts[kind] > 0);
  const parts = [
    ...(fit === null ? [] : [`${plural(hits, "hit")} at overlap ${fit.toFixed(2)}`]),
    ...(missed.length > 0 ? [`missed ${nameBoxes(missed)}`] : []),
    ...others.map((kind) => countKind(counts[kind], kind)),
  ];
  const file = side.rows.cell("file_name", row);
  return {
    truth: nameBoxes(trueBoxes(side, row)) || "(no box)",
    output: parts.join("; ") || "(no box)",
    ...(typeof file === "string" && file !== "" && { text: file }),
  };
}
