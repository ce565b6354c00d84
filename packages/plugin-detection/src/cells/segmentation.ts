import { type Cell, InputError, quote } from "@predgate/core";
import { requireWithin } from "../limits.js";
import { decodeRuns, type Mask, maskOfRuns, union } from "../shapes/masks.js";
import { drawPolygon } from "../shapes/polygons.js";
import { isRecord, quoteCell, readNumber } from "./written.js";

export interface Size {
  width: number;
  height: number;
}

function requireMaskSize({ width, height }: Size): void {
  requireWithin("maskSide", Math.max(width, height));
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new InputError(`a mask cannot be ${quote(width)} by ${quote(height)} pixels.`);
  }
}

function readRuns({ size, counts }: Record<string, Cell>, image: Size | undefined): { mask: Mask; size: Size } {
  if (!Array.isArray(size) || size.length !== 2) throw new InputError("the mask needs a `size` of height and width.");
  const [height, width] = size.map((side) => readNumber(side, "the mask's size")) as [number, number];
  requireMaskSize({ width, height });
  if (image && (image.width !== width || image.height !== height)) {
    const sizes = `the mask is ${width} by ${height} pixels, but its image is ${image.width} by ${image.height}`;
    throw new InputError(`${sizes}. Save masks at the image's size, with \`size\` as height and then width.`);
  }
  const runs = (typeof counts === "string" ? decodeRuns(counts) : counts) as number[];
  const areRuns = Array.isArray(runs) && runs.every((run) => Number.isInteger(run) && run >= 0);
  if (!areRuns || runs.reduce((sum, run) => sum + run, 0) !== width * height) {
    throw new InputError(`the mask's \`counts\` are not runs that add up to its ${width} by ${height} pixels.`);
  }
  return { mask: maskOfRuns(runs), size: { width, height } };
}

function readPolygon(part: Cell, { width, height }: Size): Mask {
  if (!Array.isArray(part) || part.length % 2 === 1) {
    throw new InputError(`the polygon ${quoteCell(part)} is not a list of x and y by turns.`);
  }
  const coordinates = part.map((each) => readNumber(each, "a corner of the polygon"));
  for (const coordinate of coordinates) requireWithin("maskSide", Math.abs(coordinate) / 2);
  return drawPolygon(coordinates, width, height);
}

/** A mask from polygons, or from runs as a list or as text. `image` is the size that it must have, where that is known. */
export function readSegmentation(cell: Cell, image: Size | undefined): { mask: Mask; size: Size } {
  if (isRecord(cell)) return readRuns(cell, image);
  if (!Array.isArray(cell) || cell.length === 0) {
    throw new InputError("there is no `segmentation`, which the option `shape: mask` compares.");
  }
  if (!image)
    throw new InputError("a polygon needs its image's width and height. Give them in the truth, or with `sizes`.");
  requireMaskSize(image);
  const parts = typeof cell[0] === "number" ? [cell] : cell;
  return { mask: union(parts.map((part) => readPolygon(part, image))), size: image };
}
