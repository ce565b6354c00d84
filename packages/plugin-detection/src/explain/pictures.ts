// An image's true, earlier and new boxes, as plain data for the page to draw.
import type { Picture, PictureBox } from "@predgate/core";
import { isFound } from "../measure/images.js";
import type { MatchedSide } from "../measure/match.js";
import { type Boxes, listTrueBoxes } from "../measure/side.js";
import { judgeImage, KINDS } from "./mistakes.js";

/** One side's view of the image. */
export interface View {
  name: string;
  side: MatchedSide;
  row: number;
}

/** More boxes than this cannot be told apart. The detections with the highest scores are kept. */
const MOST_BOXES = 60;

function place({ sides }: Boxes, box: number): Pick<PictureBox, "x" | "y" | "width" | "height"> {
  const [x, y, width, height] = Array.from(sides.subarray(4 * box, 4 * box + 4), (side) => Number(side.toPrecision(5)));
  return { x: x!, y: y!, width: width!, height: height! };
}

function drawView({ side, row }: View, classes: string[]): PictureBox[] {
  const { truth, found } = side;
  const trueBoxes = listTrueBoxes(side, row).map((box): PictureBox => {
    const label = classes[truth.labels[box]!]!;
    if (truth.crowds[box]) return { ...place(truth, box), label, note: "crowd", style: "truth" };
    return { ...place(truth, box), label, style: isFound(side, row, box) ? "truth" : "missed" };
  });
  const detections = judgeImage(side, row).detections.map(({ detection, kind, overlap }): PictureBox => {
    const score = `score ${Number(found.scores[detection]!.toPrecision(3))}`;
    const note = `${kind === "hit" ? `overlap ${overlap.toFixed(2)}` : KINDS[kind][0]}, ${score}`;
    return {
      ...place(found, detection),
      label: classes[found.labels[detection]!]!,
      note,
      style: kind === "hit" ? "right" : "wrong",
    };
  });
  const missedFirst = trueBoxes.sort((a, b) => Number(b.style === "missed") - Number(a.style === "missed"));
  return [...missedFirst.slice(0, MOST_BOXES), ...detections.slice(0, MOST_BOXES)];
}

/** An image of unknown size is drawn as a square if its boxes are shares, and else as far as they reach. */
export function drawImage(title: string, views: View[], classes: string[]): Picture {
  const { side, row } = views.at(-1)!;
  const frame = side.rows.cell("frame", row) as { width: number; height: number } | null;
  const panels = views.map((view) => ({ name: view.name, boxes: drawView(view, classes) }));
  const boxes = panels.flatMap((panel) => panel.boxes);
  return {
    title,
    width: frame?.width || Math.max(1, ...boxes.map(({ x, width }) => (side.inPixels ? x + width : 1))),
    height: frame?.height || Math.max(1, ...boxes.map(({ y, height }) => (side.inPixels ? y + height : 1))),
    panels,
  };
}
