// A table that holds both the truth and the prediction of an image in one row, and plain arrays.
import { type Cell, InputError, type TaskSettings } from "@predgate/core";
import { readOptions } from "../options.js";
import { predictionCell, type Settled, settle, truthCell } from "./cells.js";
import { shiftClass } from "./classes.js";
import type { Size } from "./segmentation.js";
import { type Content, type Fields, isRecord, LIST_NAMES, quoteCell, readLists, readNumber } from "./written.js";

/** The size that a record gives its image, if it gives one. */
export function readSize({ width = null, height = null }: Record<string, Cell | undefined>): Size | undefined {
  if (width === null || height === null) return undefined;
  const size = { width: readNumber(width, "the image's width"), height: readNumber(height, "the image's height") };
  return size.width > 0 && size.height > 0 ? size : undefined;
}

function parseBoxes(cell: Cell, content: Content, settings: TaskSettings): Settled[] {
  if (!isRecord(cell) || !("boxes" in cell || "segmentation" in cell)) {
    const wanted = content === "truth" ? "`boxes` and `labels`" : "`boxes`, `labels` and `scores`";
    throw new InputError(`${quoteCell(cell)} is not a mapping of ${wanted}.`);
  }
  const { masks, boxFormat, classOffset } = readOptions(settings);
  const [format, offset] = content === "truth" ? (["xyxy", 0] as const) : [boxFormat ?? "xyxy", classOffset];
  const lists: Fields = Object.fromEntries(Object.entries(LIST_NAMES).map(([field, name]) => [field, cell[name]]));
  const how = { format, masks, size: readSize(cell) };
  return readLists(lists, content, masks, 0).map((box) => settle(box, shiftClass(box.label, offset), how));
}

export const parseTruth = (cell: Cell, settings: TaskSettings): Cell => truthCell(parseBoxes(cell, "truth", settings));

export const parsePrediction = (cell: Cell, settings: TaskSettings): Cell =>
  predictionCell(parseBoxes(cell, "predictions", settings));
