import { InputError, quote, type TaskSettings } from "@predgate/core";
import { BOX_FORMATS, type BoxFormat } from "./shapes/boxes.js";

export type ClassOffset = number | "coco80";

export interface Options {
  /** The overlap that makes a hit for precision, recall and F1. */
  iou: number;
  maxDetections: number;
  masks: boolean;
  boxFormat: BoxFormat | undefined;
  classOffset: ClassOffset;
}

export const OWN_OPTIONS = ["box-format", "class-offset", "sizes"];
export const OPTIONS = ["iou", "max-detections", "shape", ...OWN_OPTIONS];

function option<T>(options: TaskSettings["options"], name: string, wanted: string, test: (value: T) => boolean) {
  const value = options[name] as T | undefined;
  if (value === undefined || test(value)) return value;
  throw new InputError(`The option ${quote(name)} is ${quote(JSON.stringify(value))}. It must be ${wanted}.`);
}

const isOverlap = (value: number): boolean => typeof value === "number" && value > 0 && value <= 1;
const isCount = (value: number): boolean => Number.isInteger(value) && value > 0;
const isShape = (value: string): boolean => value === "box" || value === "mask";
const isFormat = (value: BoxFormat): boolean => BOX_FORMATS.includes(value);
const isOffset = (value: ClassOffset): boolean => value === "coco80" || Number.isInteger(value);

export function readOptions({ options }: TaskSettings): Options {
  return {
    iou: option(options, "iou", "a number above 0, up to 1", isOverlap) ?? 0.5,
    maxDetections: option(options, "max-detections", "a whole number from 1", isCount) ?? 100,
    masks: option(options, "shape", "`box` or `mask`", isShape) === "mask",
    boxFormat: option(options, "box-format", "`xywh`, `xyxy` or `cxcywh`", isFormat),
    classOffset: option(options, "class-offset", "a whole number or `coco80`", isOffset) ?? 0,
  };
}
