// Boxes as a file gives them. An error here is about one value, and its caller adds the place.
import { type Cell, canonicalLabel, InputError, quote } from "@predgate/core";
import type { Box } from "../shapes/boxes.js";

/** A true box or a detection, before its class, format and units are settled. */
export interface Written {
  label: string;
  /** A mask needs none. */
  numbers: Box | null;
  /** NaN for a true box. */
  score: number;
  area: number | null;
  isCrowd: boolean;
  segmentation: Cell;
  /** Its line or position, for errors. */
  at: number;
}

/** What a file may say of a box. Any of it may be absent. */
export type Fields = Partial<Record<"label" | "box" | "score" | "area" | "crowd" | "segmentation", Cell>>;

export type Content = "truth" | "predictions";

export const ROTATED = "Rotated boxes are not read. Save the upright box around each, or its mask.";
export const KEYPOINTS = "Keypoints are not read. Save the boxes without them.";
export const PASCAL_VOC =
  "Pascal VOC XML is not read. Convert it to COCO's JSON, or to a CSV with a line for each box.";

export const quoteCell = (cell: Cell): string => quote(typeof cell === "object" ? JSON.stringify(cell) : String(cell));

export const isRecord = (cell: unknown): cell is Record<string, Cell> =>
  typeof cell === "object" && cell !== null && !Array.isArray(cell);

export function readNumber(cell: Cell | undefined, what: string): number {
  const number = typeof cell === "string" && cell.trim() !== "" ? Number(cell) : cell;
  if (Number.isFinite(number)) return number as number;
  if (cell === undefined || cell === null) throw new InputError(`${what} is missing or NaN. Every box needs one.`);
  throw new InputError(`${what} is ${quoteCell(cell)}, which is not a finite number.`);
}

/** An id or a class. `1.0` is `1`, and so is `[1]`, which is how PyTorch saves one number. */
export function readName(cell: Cell | undefined, what: string): string {
  if (Number.isSafeInteger(cell)) return String(cell);
  if (Array.isArray(cell) && cell.length === 1) return readName(cell[0], what);
  if (cell === undefined || cell === null || cell === "" || Number.isNaN(cell))
    throw new InputError(`${what} is missing.`);
  if (typeof cell === "object") throw new InputError(`${what} is ${quoteCell(cell)}, which is not a name or a number.`);
  return canonicalLabel(cell);
}

function readNumbers(cell: Cell | undefined): Box {
  if (cell === undefined || cell === null) {
    throw new InputError("the box is missing. To compare `segmentation` in its place, set the option `shape: mask`.");
  }
  if (Array.isArray(cell) && cell.length === 4) {
    return (cell.every(Number.isFinite) ? cell : cell.map((each) => readNumber(each, "a side of the box"))) as Box;
  }
  const isRotated = Array.isArray(cell) && (cell.length === 5 || cell.length === 8);
  throw new InputError(`the box ${quoteCell(cell)} is not four numbers.${isRotated ? ` ${ROTATED}` : ""}`);
}

function readCrowd(cell: Cell): boolean {
  const text = String(cell).toLowerCase();
  if (/^(0(\.0*)?|false|1(\.0*)?|true)$/.test(text)) return /^[1t]/.test(text);
  throw new InputError(`\`iscrowd\` is ${quoteCell(cell)}. It must be 0 or 1.`);
}

function readArea(cell: Cell): number {
  const area = readNumber(cell, "the area");
  if (area < 0) throw new InputError(`the area is ${quote(area)}, which is negative.`);
  return area;
}

export function readWritten(fields: Fields, content: Content, masks: boolean, at: number): Written {
  const { label, box = null, score, area = null, crowd = null, segmentation = null } = fields;
  const isTruth = content === "truth";
  const lacksBox = box === null || (Array.isArray(box) && box.length === 0);
  return {
    label: readName(label, "the class"),
    numbers: masks && lacksBox ? null : readNumbers(box),
    score: isTruth ? Number.NaN : readNumber(score, "the score"),
    area: isTruth && area !== null ? readArea(area) : null,
    isCrowd: isTruth && crowd !== null && readCrowd(crowd),
    segmentation: masks ? segmentation : null,
    at,
  };
}

/** What torchvision calls the list of each field. */
export const LIST_NAMES = {
  box: "boxes",
  label: "labels",
  score: "scores",
  area: "area",
  crowd: "iscrowd",
  segmentation: "segmentation",
} as const;

/** The boxes of one image, from a list for each field. */
export function readLists(lists: Fields, content: Content, masks: boolean, at: number): Written[] {
  const given = Object.entries(lists).filter(([, list]) => list !== undefined && list !== null);
  const sizes = given.map(([field, list]) => {
    const name = quote(LIST_NAMES[field as keyof Fields]);
    if (!Array.isArray(list))
      throw new InputError(`${name} is ${quoteCell(list)}, not a list with an item for each box.`);
    return { name, length: list.length };
  });
  const length = sizes[0]?.length ?? 0;
  if (sizes.some((size) => size.length !== length)) {
    const listed = sizes.map((size) => `${size.name} has ${size.length}`).join(", ");
    throw new InputError(`the lists differ in length: ${listed}. Each needs an item for each box.`);
  }
  return Array.from({ length }, (_, index) => {
    const fields: Fields = {};
    for (const [field, list] of given) fields[field as keyof Fields] = (list as Cell[])[index]!;
    return readWritten(fields, content, masks, at);
  });
}
