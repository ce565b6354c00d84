import { type Cell, isInputError, messageOf } from "@predgate/core";
import type { Size } from "../cells/segmentation.js";
import type { Written } from "../cells/written.js";
import type { BoxFormat } from "../shapes/boxes.js";

/** What one file says of one image. */
export interface Image {
  id: string;
  /** Whether the file gives the id as a number. */
  isNumber: boolean;
  fileName?: string;
  size?: Size;
  /** The training run, under `run-column`. */
  run?: string;
  boxes: Written[];
  /** What else the file says of the image. */
  columns: Record<string, Cell>;
  /** A digest of each key of its boxes that is not read. */
  unread?: Map<string, number>;
  /** An error about the image, or about the box that is `at` some place. */
  error(message: string, at?: number): Error;
}

/** A truth or a file of predictions, in any form. */
export interface BoxFile {
  images: Image[];
  format: BoxFormat;
  /** `coco` is always in pixels, and `yolo` in shares of the image. */
  form: "coco" | "yolo" | "table";
  /** Each class's name by its id, where the file lists its classes. */
  categories?: Map<string, string>;
}

/** Does some work, and gives a place to an error that has none. */
export function placing<T>(place: (message: string) => Error, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isInputError(error) && error.file === undefined ? place(messageOf(error)) : error;
  }
}
