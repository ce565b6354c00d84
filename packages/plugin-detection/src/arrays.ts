import { measureTask, type TaskValues, type WeightOptions } from "@predgate/core";
import type { BoxFormat } from "./shapes/boxes.js";
import { DETECTION } from "./task.js";

/** Polygons of x and y by turns, or COCO's runs with the `size` as height and width. */
export type Segmentation = number[][] | { size: number[]; counts: number[] | string };

interface ImageBoxes {
  /** Corners in pixels: left, top, right, bottom. Masks need none. */
  boxes?: number[][];
  labels: (string | number)[];
  segmentation?: Segmentation[];
  /** The image's size, which polygons need. */
  width?: number;
  height?: number;
}

export type TrueBoxes = ImageBoxes & { area?: number[]; iscrowd?: (number | boolean)[] };
export type Detections = ImageBoxes & { scores: number[] };

export interface DetectionOptions extends WeightOptions {
  /** The lowest score that counts in precision, recall and F1. Default 0.25. */
  threshold?: number;
  average?: "micro" | "macro" | "weighted";
  iou?: number;
  "max-detections"?: number;
  shape?: "box" | "mask";
  "box-format"?: BoxFormat;
  "class-offset"?: number | "coco80";
}

/** Every detection metric, overall and by class, from an item for each image. Equal scores go by the images' order. */
export function detectionMetrics(
  truth: ArrayLike<TrueBoxes>,
  detections: ArrayLike<Detections>,
  { weights, threshold, average, ...options }: DetectionOptions = {},
): TaskValues {
  return measureTask(DETECTION, { label: truth, prediction: detections }, { weights, threshold, average, options });
}
