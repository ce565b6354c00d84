import type { Finding } from "../../finding.js";
import type { Curves } from "../../result.js";
import type { ClassSample } from "../../rows/sample.js";
import { type Sweep, thresholdSweep } from "./sweep.js";
import { curvePoints, pointsAt } from "./thresholds.js";

const CURVE_SPACING = 1 / 100;
const GRID = Array.from({ length: 101 }, (_, step) => step / 100);
const QUANTILES = 50;

/** Scores at even steps among all the rows, and as many among the positive ones, which may be rare. */
function quantiles({ probabilities, order, hits, positives, negatives }: Sweep): number[] {
  const everyRow = Math.ceil(order.length / QUANTILES);
  const everyHit = Math.ceil((everyRow * positives) / (positives + negatives));
  const scores = [probabilities[order.at(-1)!]!];
  for (let rank = 0; rank < order.length; rank += everyRow) scores.push(probabilities[order[rank]!]!);
  for (let rank = 0, seen = 0, next = 1; rank < order.length && scores.length < 3 * QUANTILES; rank++) {
    seen += hits[rank]!;
    if (seen < next) continue;
    scores.push(probabilities[order[rank]!]!);
    next += everyHit;
  }
  return scores;
}

/** A score that is quick to type: four digits of its distance from 0 or 1. */
function round(score: number): number {
  const decimals = 3 - Math.floor(Math.log10(Math.min(score, 1 - score)));
  return decimals < 100 ? Number(score.toFixed(decimals)) : score;
}

/** Where the file gives the labels, the lowest score that it calls positive stands for its threshold. */
function thresholdInUse({ threshold, predicted, positive }: ClassSample, sweep: Sweep | null): number | null {
  if (threshold !== null || !sweep) return threshold;
  const { probabilities } = sweep;
  let lowest = 2;
  // Adding 2 rules a negative row out, with no branch that the processor cannot predict.
  for (let row = 0; row < predicted.length; row++) {
    if (probabilities[row]! + +(predicted[row] !== positive) * 2 < lowest) lowest = probabilities[row]!;
  }
  return lowest <= 1 ? lowest : null;
}

export function traceCurves(base: ClassSample | undefined, head: ClassSample, findings: Finding[]): Curves | null {
  const [before, after] = [base ? thresholdSweep(base) : null, thresholdSweep(head)];
  if (!before && !after) return null;
  const named = [
    base && thresholdInUse(base, before),
    thresholdInUse(head, after),
    ...findings.map(({ data }) => data?.threshold),
  ];
  const stops = new Set([
    ...quantiles((after ?? before)!).map(round),
    ...named.filter((each) => typeof each === "number"),
  ]);
  const falling = [...new Set([...GRID, ...stops])].sort((a, b) => b - a);
  const [was, is] = [before, after].map((sweep) => sweep && pointsAt(sweep, falling).reverse());
  const only = (wanted: Set<number>): Curves["grid"] => ({
    base: was?.filter(({ threshold }) => wanted.has(threshold)) ?? null,
    head: is?.filter(({ threshold }) => wanted.has(threshold)) ?? null,
  });
  return {
    label: head.labels[head.positive!]!,
    points: { base: before && curvePoints(before, CURVE_SPACING), head: after && curvePoints(after, CURVE_SPACING) },
    grid: only(new Set(GRID)),
    stops: only(stops),
  };
}
