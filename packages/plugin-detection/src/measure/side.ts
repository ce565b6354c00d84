// One side's packed columns, as flat lists of boxes.
import type { Column, TaskRows } from "@predgate/core";
import { boxOverlap } from "../shapes/boxes.js";
import { decodeRuns, type Mask, maskOfRuns, maskOverlap } from "../shapes/masks.js";

/** Row `i` has the boxes from `starts[i]` to `starts[i + 1]`. */
export interface Boxes {
  starts: Uint32Array;
  /** Indices into the task's classes. */
  labels: Int32Array;
  /** Left, top, width and height, for each box. */
  sides: Float64Array;
  areas: Float64Array;
  /** `null` where boxes are compared. */
  maskOf: ((box: number) => Mask) | null;
}

export interface Side {
  rows: TaskRows;
  truth: Boxes & { crowds: Float64Array };
  /** Within a row, by falling score. */
  found: Boxes & { scores: Float64Array };
  /** How many of each row's detections reach the threshold. */
  counted: Float64Array;
  /** Whether the boxes are in pixels, and so have a size. */
  inPixels: boolean;
}

type Of<Type extends Column["type"]> = Extract<Column, { type: Type }>;

export const fieldsOf = (rows: TaskRows, role: string): Record<string, Column> =>
  (rows.columns[role] as Of<"records">).fields;
export const listsIn = (rows: TaskRows, role: string, field: string): Of<"lists"> =>
  fieldsOf(rows, role)[field] as Of<"lists">;
export const numbersIn = (column: Column): Float64Array =>
  column.type === "lists" ? numbersIn(column.items) : (column as Of<"numbers">).values;
export const classesIn = (rows: TaskRows, role: string): Of<"categories"> =>
  listsIn(rows, role, "class").items as Of<"categories">;

const decoder = new TextDecoder();
/** Masks are decoded as an image needs them, and dropped once there are so many. */
const KEPT_MASKS = 2048;

function maskReader({ bytes, offsets }: Of<"text">): (box: number) => Mask {
  const kept = new Map<number, Mask>();
  return (box) => {
    if (kept.size > KEPT_MASKS) kept.clear();
    if (!kept.has(box))
      kept.set(box, maskOfRuns(decodeRuns(decoder.decode(bytes.subarray(offsets[box], offsets[box + 1])))));
    return kept.get(box)!;
  };
}

function readBoxes(rows: TaskRows, role: string, classes: Map<string, number>, masks: boolean): Boxes {
  const { values, codes } = classesIn(rows, role);
  const labels = values.map((name) => classes.get(name)!);
  return {
    starts: listsIn(rows, role, "class").offsets,
    labels: codes.map((code) => labels[code]!),
    sides: numbersIn(listsIn(rows, role, "box")),
    areas: numbersIn(listsIn(rows, role, "area")),
    maskOf: masks ? maskReader(listsIn(rows, role, "mask").items as Of<"text">) : null,
  };
}

/** The truth in pixels, from shares of each image. */
function scaleTruth(truth: Boxes, widths: Float64Array, heights: Float64Array): Boxes {
  const [sides, areas] = [truth.sides.slice(), truth.areas.slice()];
  for (let row = 0; row < widths.length; row++) {
    for (let box = truth.starts[row]!; box < truth.starts[row + 1]!; box++) {
      for (let side = 0; side < 4; side++) sides[4 * box + side]! *= side % 2 ? heights[row]! : widths[row]!;
      areas[box] = sides[4 * box + 2]! * sides[4 * box + 3]!;
    }
  }
  return { ...truth, sides, areas };
}

export function readSide(rows: TaskRows, classes: Map<string, number>, masks: boolean): Side {
  const truth = readBoxes(rows, "label", classes, masks);
  const frame = rows.columns.frame && fieldsOf(rows, "frame");
  const inShares = frame !== undefined && numbersIn(frame.shares!)[0] === 1;
  const scales = inShares && numbersIn(frame.width!)[0]! > 0;
  return {
    rows,
    truth: {
      ...(scales ? scaleTruth(truth, numbersIn(frame.width!), numbersIn(frame.height!)) : truth),
      crowds: numbersIn(listsIn(rows, "label", "crowd")),
    },
    found: {
      ...readBoxes(rows, "prediction", classes, masks),
      scores: numbersIn(listsIn(rows, "prediction", "score")),
    },
    counted: numbersIn(rows.columns.counted!),
    inPixels: !inShares || scales,
  };
}

/** A row's true boxes, in the order of the file. */
export function listTrueBoxes({ rows, truth: { starts } }: Side, row: number): number[] {
  const boxes = Array.from({ length: starts[row + 1]! - starts[row]! }, (_, at) => starts[row]! + at);
  const places = rows.cell("places", row) as number[] | null;
  // A side that is scored against the other's truth may know the order of other boxes.
  if (places?.length !== boxes.length) return boxes;
  return boxes.sort((a, b) => places[a - starts[row]!]! - places[b - starts[row]!]!);
}

/** How far a detection overlaps a true box, or how much of it a crowd covers. */
export function overlap({ truth, found }: Side, detection: number, box: number): number {
  const isCrowd = truth.crowds[box] === 1;
  const ofBoxes = boxOverlap(found.sides, detection, truth.sides, box, isCrowd);
  return ofBoxes > 0 && found.maskOf ? maskOverlap(found.maskOf(detection), truth.maskOf!(box), isCrowd) : ofBoxes;
}
