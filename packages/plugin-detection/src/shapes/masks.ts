import { InputError } from "@predgate/core";
import type { Box } from "./boxes.js";

/** Pairs of a start and an end, rising. Pixels are numbered down each column in turn, as COCO does. */
export type Mask = number[];

/** From COCO's runs, which are by turns outside and inside the mask. */
export function maskOfRuns(runs: number[]): Mask {
  const mask: Mask = [];
  for (let run = 0, pixel = 0; run < runs.length; pixel += runs[run++]!) {
    if (run % 2 === 1 && runs[run]! > 0) mask.push(pixel, pixel + runs[run]!);
  }
  return mask;
}

// In text, a run is a signed number in digits of five bits, the lowest first. From the fourth run on, it is the
// difference from the run before last.
const [ZERO, BASE, SIGN] = [48, 32, 16];

export function decodeRuns(text: string): number[] {
  const runs: number[] = [];
  let value = 0;
  let weight = 1;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at) - ZERO;
    if (code < 0 || code >= 2 * BASE) throw new InputError("the mask's `counts` is not COCO's run-length text.");
    value += (code % BASE) * weight;
    weight *= BASE;
    if (code >= BASE) continue;
    if (code >= SIGN) value -= weight;
    runs.push(value + (runs.length > 2 ? runs[runs.length - 2]! : 0));
    value = 0;
    weight = 1;
  }
  return runs;
}

/** The text of the runs up to the mask's last pixel. */
export function encodeMask(mask: Mask): string {
  const runs = mask.map((edge, at) => edge - (mask[at - 1] ?? 0));
  const codes: string[] = [];
  for (let at = 0; at < runs.length; at++) {
    let rest = runs[at]! - (at > 2 ? runs[at - 2]! : 0);
    for (; rest < -SIGN || rest >= SIGN; rest >>= 5) codes.push(String.fromCharCode(ZERO + BASE + (rest & 31)));
    codes.push(String.fromCharCode(ZERO + (rest & 31)));
  }
  return codes.join("");
}

export function maskArea(mask: Mask): number {
  let area = 0;
  for (let at = 0; at < mask.length; at += 2) area += mask[at + 1]! - mask[at]!;
  return area;
}

export function boxAround(mask: Mask, height: number): Box {
  if (mask.length === 0) return [0, 0, 0, 0];
  let [top, bottom] = [height, 0];
  for (let at = 0; at < mask.length; at += 2) {
    const from = mask[at]! % height;
    const to = from + mask[at + 1]! - mask[at]!;
    // A run that goes on into the next column touches both the bottom and the top.
    top = Math.min(top, to > height ? 0 : from);
    bottom = Math.max(bottom, Math.min(to, height));
  }
  const left = Math.floor(mask[0]! / height);
  return [left, top, Math.ceil(mask.at(-1)! / height) - left, bottom - top];
}

export function union(masks: Mask[]): Mask {
  const stretches = masks.flatMap((mask) => mask.flatMap((start, at) => (at % 2 ? [] : { start, end: mask[at + 1]! })));
  const joined: Mask = [];
  for (const { start, end } of stretches.sort((a, b) => a.start - b.start)) {
    if (joined.length > 0 && start <= joined.at(-1)!) joined[joined.length - 1] = Math.max(end, joined.at(-1)!);
    else if (end > start) joined.push(start, end);
  }
  return joined;
}

/** The intersection over the union, or for a crowd over the first mask's area. */
export function maskOverlap(first: Mask, second: Mask, isCrowd: boolean): number {
  let shared = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    shared += Math.max(0, Math.min(first[i + 1]!, second[j + 1]!) - Math.max(first[i]!, second[j]!));
    if (first[i + 1]! < second[j + 1]!) i += 2;
    else j += 2;
  }
  return shared === 0 ? 0 : shared / (maskArea(first) + (isCrowd ? 0 : maskArea(second) - shared));
}
