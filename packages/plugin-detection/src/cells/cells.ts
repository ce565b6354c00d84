// The one form in which an image's true boxes and detections are kept, whichever file they came from.
import { type Cell, InputError, quote, type Shape } from "@predgate/core";
import { requireWithin } from "../limits.js";
import { type Box, type BoxFormat, isUpright, toBox } from "../shapes/boxes.js";
import { boxAround, encodeMask, maskArea } from "../shapes/masks.js";
import { readSegmentation, type Size } from "./segmentation.js";
import { quoteCell, type Written } from "./written.js";

/** A true box or a detection. For a mask, `box` is the box around it. */
export interface Settled {
  label: string;
  box: Box;
  area: number;
  score: number;
  isCrowd: boolean;
  /** As run-length text. */
  mask: string | undefined;
  maskSize: Size | undefined;
}

export interface Settling {
  format: BoxFormat;
  masks: boolean;
  /** The image's size, where it is known. */
  size?: Size;
  /** Whether the numbers are shares of `size`, and are to become pixels. */
  scales?: boolean;
}

function placeBox(numbers: Box, { format, size, scales }: Settling): Box {
  const box = toBox(numbers, format);
  if (!isUpright(box)) {
    const found = `the box ${quoteCell(numbers)}, read as ${quote(format)}, has a negative width or height`;
    throw new InputError(
      `${found}. If the predictions give their boxes in another way, set the option \`box-format\`.`,
    );
  }
  if (!scales) return box;
  const { width, height } = size!;
  return [box[0] * width, box[1] * height, box[2] * width, box[3] * height];
}

export function settle(written: Written, label: string, how: Settling): Settled {
  const { numbers, score, isCrowd } = written;
  const box = numbers && placeBox(numbers, how);
  const area = written.area ?? (box && box[2] * box[3]);
  if (!how.masks) return { label, box: box!, area: area!, score, isCrowd, mask: undefined, maskSize: undefined };
  const { mask, size } = readSegmentation(written.segmentation, how.size);
  const around = boxAround(mask, size.height);
  return { label, box: around, area: area ?? maskArea(mask), score, isCrowd, mask: encodeMask(mask), maskSize: size };
}

const NUMBERS: Shape = { list: "number" };
const SHARED: Record<string, Shape> = {
  class: { list: "category" },
  box: NUMBERS,
  area: NUMBERS,
  mask: { list: "text" },
};

/** `place` is each box's position in the file, which settles a tie. It is no part of the test set. */
export const TRUTH_SHAPE: Shape = { record: { ...SHARED, crowd: NUMBERS, place: NUMBERS } };
export const PREDICTION_SHAPE: Shape = { record: { ...SHARED, score: NUMBERS } };

const compareText = (a = "", b = ""): number => (a < b ? -1 : a > b ? 1 : 0);

function compareContent(a: Settled, b: Settled): number {
  const side = a.box.findIndex((value, at) => value !== b.box[at]);
  const byBox = side < 0 ? 0 : a.box[side]! - b.box[side]!;
  const byMarks = a.area - b.area || Number(a.isCrowd) - Number(b.isCrowd);
  return compareText(a.label, b.label) || byBox || byMarks || compareText(a.mask, b.mask);
}

function sharedLists(boxes: Settled[]): Record<string, Cell> {
  const sides: number[] = [];
  for (const { box } of boxes) sides.push(box[0], box[1], box[2], box[3]);
  return {
    class: boxes.map(({ label }) => label),
    box: sides,
    area: boxes.map(({ area }) => area),
    mask: boxes[0]?.mask === undefined ? [] : boxes.map(({ mask }) => mask!),
  };
}

/** Sorted by content, so that the order of the annotations is no part of the test set. */
export function truthCell(boxes: Settled[]): Cell {
  requireWithin("trueBoxes", boxes.length);
  const places = [...boxes.keys()].sort((a, b) => compareContent(boxes[a]!, boxes[b]!));
  const sorted = places.map((place) => boxes[place]!);
  return { ...sharedLists(sorted), crowd: sorted.map(({ isCrowd }) => Number(isCrowd)), place: places };
}

/** Sorted by falling score. Within a class, equal scores keep the file's order. */
export function predictionCell(boxes: Settled[]): Cell {
  requireWithin("detections", boxes.length);
  const sorted = boxes.toSorted((a, b) => b.score - a.score || compareText(a.label, b.label));
  return { ...sharedLists(sorted), score: sorted.map(({ score }) => score) };
}
