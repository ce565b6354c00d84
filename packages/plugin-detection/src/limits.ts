import { formatCount, InputError } from "@predgate/core";

/** Matching takes the product of an image's true boxes and detections, and drawing a polygon takes its length. */
export const LIMITS = Object.freeze({
  trueBoxes: 10_000,
  detections: 30_000,
  /** A mask's width or height. A polygon's corners may lie as far outside the image again. */
  maskSide: 32_768,
  /** A COCO truth file, which is parsed in one piece. */
  documentBytes: 500 * 2 ** 20,
});

const WORDING: Record<keyof typeof LIMITS, [what: string, fix: string]> = {
  trueBoxes: ["true boxes in one image", "Cut the image into tiles."],
  detections: ["detections in one image", "Save the detections after non-maximum suppression."],
  maskSide: ["pixels on a side of a mask", "Cut the image into tiles."],
  documentBytes: ["bytes in a COCO file", "Evaluate a sample of the images, or leave out `segmentation`."],
};

export function requireWithin(limit: keyof typeof LIMITS, amount: number): void {
  const [what, fix] = WORDING[limit];
  if (amount > LIMITS[limit]) throw new InputError(`past the limit of ${formatCount(LIMITS[limit])} ${what}. ${fix}`);
}
