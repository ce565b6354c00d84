// Draws a polygon to the same pixels as pycocotools. Its outline is traced on a grid five times as fine as the image,
// and each time it crosses the middle of a column of pixels, the mask switches on or off from there down.
import type { Mask } from "./masks.js";

const FINE = 5;
/** The step of the fine grid that ends at a pixel's middle. */
const MIDDLE = 2;

type Point = [x: number, y: number];

/** Rounds as C does when it adds a half and casts, which differs from `Math.round` below zero. */
const snap = (value: number): number => Math.trunc(value + 0.5);

/** Visits a point for each step along the edge's longer axis, and the same points in either direction. */
function traceEdge(from: Point, to: Point, visit: (x: number, y: number) => void): void {
  const long = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? 0 : 1;
  const isRising = from[long] <= to[long];
  const [low, high] = isRising ? [from, to] : [to, from];
  const steps = high[long] - low[long];
  const slope = steps === 0 ? 0 : (high[1 - long]! - low[1 - long]!) / steps;
  for (let taken = 0; taken <= steps; taken++) {
    const step = isRising ? taken : steps - taken;
    const across = snap(low[1 - long]! + slope * step);
    if (long === 0) visit(low[0] + step, across);
    else visit(across, low[1] + step);
  }
}

/** `coordinates` holds x and y by turns, in pixels. The mask may have stretches that are empty or that touch. */
export function drawPolygon(coordinates: number[], width: number, height: number): Mask {
  const corners: Point[] = [];
  for (let at = 0; at < coordinates.length; at += 2) {
    corners.push([snap(FINE * coordinates[at]!), snap(FINE * coordinates[at + 1]!)]);
  }
  const switches: number[] = [];
  let lastX = Number.NaN;
  let lastY = Number.NaN;
  function visit(x: number, y: number): void {
    const column = ((x < lastX ? x : x - 1) - MIDDLE) / FINE;
    if (Math.abs(x - lastX) > 0 && Number.isInteger(column) && column >= 0 && column < width) {
      const row = Math.ceil((Math.min(y, lastY) - MIDDLE) / FINE);
      switches.push(column * height + Math.min(height, Math.max(0, row)));
    }
    lastX = x;
    lastY = y;
  }
  for (const [at, corner] of corners.entries()) traceEdge(corner, corners[(at + 1) % corners.length]!, visit);
  if (switches.length % 2 === 1) switches.push(width * height);
  return switches.sort((a, b) => a - b);
}
