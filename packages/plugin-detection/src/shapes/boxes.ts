/** Four numbers. Unless a format is named beside them, they are left, top, width and height. */
export type Box = [number, number, number, number];

export const BOX_FORMATS = ["xywh", "xyxy", "cxcywh"] as const;
export type BoxFormat = (typeof BOX_FORMATS)[number];

export function toBox(numbers: Box, format: BoxFormat): Box {
  if (format === "xywh") return numbers;
  const [x, y, third, fourth] = numbers;
  return format === "xyxy" ? [x, y, third - x, fourth - y] : [x - third / 2, y - fourth / 2, third, fourth];
}

export const isUpright = (box: Box): boolean => box[2] >= 0 && box[3] >= 0;

/**
 * The intersection of box `first` of `a` and box `second` of `b`, over their union, or for a crowd over the first's
 * area. The lists hold four numbers a box.
 */
export function boxOverlap(a: Float64Array, first: number, b: Float64Array, second: number, isCrowd: boolean): number {
  const i = 4 * first;
  const j = 4 * second;
  const width = Math.min(a[i]! + a[i + 2]!, b[j]! + b[j + 2]!) - Math.max(a[i]!, b[j]!);
  if (width <= 0) return 0;
  const height = Math.min(a[i + 1]! + a[i + 3]!, b[j + 1]! + b[j + 3]!) - Math.max(a[i + 1]!, b[j + 1]!);
  if (height <= 0) return 0;
  const shared = width * height;
  const own = a[i + 2]! * a[i + 3]!;
  return shared / (isCrowd ? own : own + b[j + 2]! * b[j + 3]! - shared);
}
