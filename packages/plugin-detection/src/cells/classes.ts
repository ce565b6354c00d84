import { InputError, quote } from "@predgate/core";
import type { ClassOffset } from "../options.js";

/** COCO numbers its 80 classes from 1 to 90, and leaves these out. */
const COCO_GAPS = [12, 26, 29, 30, 45, 66, 68, 69, 71, 83];
const COCO_IDS = Array.from({ length: 90 }, (_, index) => index + 1).filter((id) => !COCO_GAPS.includes(id));

export const isClassNumber = (label: string): boolean => /^-?\d+$/.test(label);

/** A predicted class under `class-offset`. A name stays as it is. */
export function shiftClass(label: string, offset: ClassOffset): string {
  if (offset === 0 || !isClassNumber(label)) return label;
  const shifted = offset === "coco80" ? COCO_IDS[Number(label)] : Number(label) + offset;
  if (shifted !== undefined) return String(shifted);
  throw new InputError(`the class ${quote(label)} is not from 0 to 79, as \`class-offset: coco80\` needs.`);
}
