import { type Change, formatCount, formatNumber } from "@predgate/core";
import type { Cell } from "../document.js";

/** A change under this share of the values is rounding, as it is for gates. */
const ROUNDING = 1e-12;

export function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

/** `head − base`: 0 where that is only rounding, and `null` without both sides. */
export function measureDelta({ base, head }: Partial<Pick<Change, "base" | "head">> = {}): number | null {
  if (!isNumber(base) || !isNumber(head)) return null;
  return Math.abs(head - base) > ROUNDING * Math.abs(base) ? head - base : 0;
}

/** A value with enough digits to show a change of `step`. */
export function value(number: number | null | undefined, step?: number | null): string {
  return isNumber(number) ? formatNumber(number, step ?? 0) : "n/a";
}

/** The size of a difference, with as many decimals as the values beside it, or more where it would round to zero. */
function formatSize(size: number, change: Change | undefined): string {
  const step = measureDelta(change);
  const isLarge = Math.abs(change?.head ?? 0) >= 1000 && Math.abs(step ?? 0) >= 0.1;
  if (isLarge && size >= 0.1 && size < 1000) return size.toFixed(1);
  const isUsual = size >= 1e-6 && size < 1 && (!step || Math.abs(step) >= 1e-3);
  if (!isUsual) return value(size, step);
  return size < 5e-4 ? size.toPrecision(1) : size.toFixed(3);
}

function signed(number: number | null, change: Change | undefined): string {
  if (!isNumber(number)) return "";
  if (number === 0) return "0";
  return (number > 0 ? "+" : "−") + formatSize(Math.abs(number), change);
}

export function interval(change: Change | undefined): string {
  const ends = change?.interval?.map((end) => (Math.abs(end) > ROUNDING * Math.abs(change.base ?? 0) ? end : 0));
  return ends?.map((end) => signed(end, change)).join(" to ") ?? "";
}

/** A setting or a plugin's number, whose scale is unknown: whole numbers whole, others to four digits. */
export function figure(number: number): string {
  if (!isNumber(number)) return "n/a";
  const size = Math.abs(number);
  const text = size >= 1000 && size < 1e15 ? formatCount(number) : String(Number(number.toPrecision(4)));
  return text.replace(/^-/, "−");
}

/** Formats a column of a plugin's numbers alike, so that their points line up, unless they span many scales. */
export function columnFormat(numbers: number[]): (number: number) => string {
  const sizes = numbers
    .map(Math.abs)
    .filter((size) => size > 0 && isNumber(size))
    .sort((a, b) => a - b);
  const [least = 1, most = 1] = [sizes[0], sizes.at(-1)];
  if (most >= 1000 * least || least < 1e-4 || most >= 1000) return figure;
  const needed = sizes.reduce((decimals, size) => Math.max(decimals, figure(size).split(".")[1]?.length ?? 0), 0);
  const decimals = Math.min(needed, Math.max(3, 1 - Math.floor(Math.log10(least))));
  return (number) => (isNumber(number) ? number.toFixed(decimals).replace("-", "−") : "n/a");
}

export type Direction = "higher" | "lower" | "neither";

function judgeTrend(delta: number | null, better: Direction): Pick<Cell, "trend"> {
  return delta && better !== "neither" ? { trend: delta > 0 === (better === "higher") ? "better" : "worse" } : {};
}

/** "−0.078", marked as better or worse. */
export function difference(change: Change | undefined, better: Direction): Cell {
  return { text: signed(measureDelta(change), change), ...judgeTrend(measureDelta(change), better) };
}

/** "0.906 → 0.828", or the one value where it did not move. */
export function transition(change: Change | undefined, better: Direction): Cell {
  if (!change) return { text: "" };
  const { base, head } = change;
  const delta = measureDelta(change);
  const lost = isNumber(base) && !isNumber(head);
  if (!delta && !lost) return { text: value(head) };
  return { text: `${value(base, delta)} → ${value(head, delta)}`, ...judgeTrend(delta, better) };
}
