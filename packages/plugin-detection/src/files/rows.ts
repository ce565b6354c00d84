// The two files, joined into a row for each image of the truth.
import type { Cell } from "@predgate/core";
import { type Settled, type Settling, settle, truthCell } from "../cells/cells.js";
import type { Size } from "../cells/segmentation.js";
import { compareIds } from "../measure/order.js";
import { type BoxFile, type Image, placing } from "./box-file.js";
import { trueName } from "./naming.js";

export interface ImageRow {
  image: Image;
  size: Size | undefined;
  /** The cells of every role but the prediction. */
  cells: Record<string, Cell>;
  /** What the predictions say of the image, over all their runs. */
  predicted: Image[];
}

export interface Joined {
  truth: BoxFile;
  predictions: BoxFile;
  masks: boolean;
  /** Whether the predictions are shares, and are to become pixels. */
  scales: boolean;
  rows: ImageRow[];
}

/** An image's boxes in their one form. A mask fixes the size of an image that has none, so that all must agree. */
export function settleImage(image: Image, nameOf: (label: string) => string, how: Settling): Settled[] {
  let at: number | undefined;
  return placing(
    (message) => image.error(message, at),
    () =>
      image.boxes.map((box) => {
        at = box.at;
        const settled = settle(box, nameOf(box.label), how);
        how.size ??= settled.maskSize;
        return settled;
      }),
  );
}

/** The rows are in the order of their ids. */
export function listRows(
  truth: BoxFile,
  predicted: Map<Image, Image[]>,
  { masks, inShares }: { masks: boolean; inShares: boolean },
): ImageRow[] {
  const isSized = truth.images.every(({ size }) => size);
  return truth.images.toSorted(compareIds).map((image) => {
    const how = { format: truth.format, masks, size: image.size };
    const boxes = settleImage(image, (label) => trueName(truth, label), how);
    // Shares become pixels in all the images or in none.
    const { width = null, height = null } = (inShares && !isSized ? undefined : how.size) ?? {};
    const cells: Record<string, Cell> = {
      label: placing(image.error, () => truthCell(boxes)),
      frame: { width, height, shares: Number(inShares) },
      ...(inShares && isSized && { scale: [width, height] }),
      ...(image.fileName !== undefined && { file_name: image.fileName }),
    };
    return { image, size: how.size, cells, predicted: predicted.get(image)! };
  });
}
