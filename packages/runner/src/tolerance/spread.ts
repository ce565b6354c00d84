// How far each gated metric moves between retrainings, and the tolerance that this calls for.

import { type EvaluationOptions, type Gate, type GateRule, isInputError, stableSum } from "@predgate/core";
import { metricGatesOnly, studentQuantile } from "@predgate/core/internal";
import type { ReadSide } from "../readings/side.js";

/** The chance that the seed alone fails one gate on all rows. */
const TAIL = 0.025;
/** The same for all such gates together, and for all gates on a class or a slice together. */
const OVERALL_BUDGET = 0.05;
const SCOPED_BUDGET = 0.01;

export interface Spread {
  gate: Gate;
  mean: number;
  /** The standard deviation over the seeds. */
  deviation: number;
  tolerance: number;
}

export const isScoped = (gate: Gate): boolean => gate.class !== undefined || gate.slice !== undefined;

/** Rounds up to three digits, so that a config reads well. */
function roundUp(value: number): number {
  if (value === 0) return 0;
  const step = 10 ** (Math.floor(Math.log10(value)) - 2);
  return Number((Math.ceil(value / step - 1e-9) * step).toPrecision(3));
}

type OverSeeds<Value> = { gate: Gate; scale: number; values: Value[] };

/** Each gate on a change, with its value in every seed where it has one. */
function measureSeeds([first, ...others]: ReadSide[], options: EvaluationOptions): OverSeeds<number>[] {
  const measured = new Map<string, OverSeeds<number | null | undefined>>();
  for (const seed of others) {
    for (const { gate, scale } of metricGatesOnly(first!, seed, { ...options, noise: "none" })) {
      if (gate.kind !== "regression") continue;
      if (!measured.has(gate.name)) measured.set(gate.name, { gate, scale, values: [gate.base] });
      measured.get(gate.name)!.values.push(gate.head);
    }
  }
  return [...measured.values()].map(({ values, ...about }) => ({
    ...about,
    values: values.filter((value) => typeof value === "number"),
  }));
}

/**
 * The rules, with a gate on the scores if they have none. Scores move with every row, so they show a real drop in far
 * fewer rows than labels do. Logits may be margins on any scale, of which only the order counts.
 */
export function withScoreGate([first, second]: ReadSide[], options: EvaluationOptions): EvaluationOptions {
  const { gates = [] } = options;
  const { predictions: file } = first!;
  const metrics = file.kind === "classes" && file.scores?.logits ? ["roc_auc", "brier"] : ["brier", "roc_auc"];
  const isSettled = ({ metric, slice, min, max, tolerance }: GateRule): boolean =>
    metrics.includes(metric) && slice === undefined && (tolerance !== undefined || (min ?? max) === undefined);
  const hasValue = (metric: string): boolean => {
    try {
      const judged = metricGatesOnly(first!, second!, { ...options, noise: "none", gates: [...gates, { metric }] });
      return judged.some(({ gate }) => gate.name === metric && typeof gate.head === "number");
    } catch (error) {
      // The task, or the plugins that are on, have no such metric.
      if (isInputError(error)) return false;
      throw error;
    }
  };
  const metric = gates.some(isSettled) ? undefined : metrics.find(hasValue);
  return metric ? { ...options, gates: [...gates, { metric }] } : options;
}

/**
 * Two new seeds differ with the variance 2σ², and k old ones estimate σ by s, so the tolerance is t(k − 1) · s · √2.
 * The gates share the chance of a false alarm equally (Bonferroni). A gate with a value in under two seeds is left out.
 */
export function measureSpreads(seeds: ReadSide[], options: EvaluationOptions): Spread[] {
  const measured = measureSeeds(seeds, options).filter(({ values }) => values.length > 1);
  const scoped = measured.filter(({ gate }) => isScoped(gate)).length;
  const overallTail = Math.min(TAIL, OVERALL_BUDGET / (measured.length - scoped));
  return measured.map(({ gate, scale, values }) => {
    const mean = stableSum(values) / values.length;
    const moves = values.some((value) => value !== values[0]);
    const deviation = moves
      ? Math.sqrt(stableSum(values.map((value) => (value - mean) ** 2)) / (values.length - 1))
      : 0;
    const quantile = studentQuantile(isScoped(gate) ? SCOPED_BUDGET / scoped : overallTail, values.length - 1);
    // A tolerance past a metric's whole range would be refused as a slip.
    const most = values.every((value) => Math.abs(value) <= scale) ? scale : Infinity;
    return { gate, mean, deviation, tolerance: Math.min(most, roundUp(quantile * deviation * Math.SQRT2)) };
  });
}
