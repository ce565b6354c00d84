// An entry of its own, so that a check of another task does not load it.
import { InputError, measureTask, type Plugin, type TaskValues, type WeightOptions } from "@predgate/core";
import { recogniseQuantiles } from "./recognise.js";
import { QUANTILES } from "./task.js";

/**
 * Every metric of a quantile forecast. `quantiles` has a value for each row under each level:
 * `quantileMetrics([3], { 0.1: [1], 0.9: [5] }).metrics.pinball` is 0.2.
 */
export function quantileMetrics(
  truth: ArrayLike<number>,
  quantiles: Record<string, ArrayLike<number>>,
  { point, weights }: WeightOptions & { point?: ArrayLike<number> } = {},
): TaskValues {
  const levels = Object.keys(quantiles);
  if (levels.some((level) => quantiles[level]!.length !== truth.length)) {
    throw new InputError("Each level needs one value for each row of the truth.");
  }
  const byLevel = <T>(make: (level: string) => T): Record<string, T> =>
    Object.fromEntries(levels.map((level) => [level, make(level)]));
  const role = { ...QUANTILES.roles.quantiles!, shape: { record: byLevel(() => "number" as const) } };
  const rows = Array.from(truth, (_, row) => byLevel((level) => quantiles[level]![row]));
  return measureTask(
    { ...QUANTILES, roles: { ...QUANTILES.roles, quantiles: role } },
    { label: truth, quantiles: rows, ...(point && { prediction: point }) },
    { weights, options: { quantiles: byLevel((level) => level) } },
  );
}

const plugin: Plugin = { name: "@predgate/plugin-loss/quantiles", tasks: [QUANTILES], recognise: recogniseQuantiles };

export default plugin;
