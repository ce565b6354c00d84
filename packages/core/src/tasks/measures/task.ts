import { InputError } from "../../error.js";
import type { MeasureRule } from "../../gates/rules.js";
import type { BoundTask } from "../../measure/bound-task.js";
import { measureAt, measureLoss } from "./gauge.js";

/** The task with no truth and no prediction. Its metrics are the measures. */
export function bindMeasures(sides: number, measures: Record<string, MeasureRule>): BoundTask {
  const [first] = Object.entries(measures);
  if (!first)
    throw new InputError("`task: measures` has nothing to measure. Name a column in `measures`, or with `--measure`.");
  const [id, { better = "higher" }] = first;
  return {
    id: "measures",
    holds: "the task `measures`",
    files: Array.from({ length: sides }, () => ({ truth: [], output: [] })),
    gauges: [],
    unsuited: new Map(),
    classes: null,
    countsFlips: true,
    loss: measureLoss(id, better),
    show: (rows, position, { metric = id } = {}) => ({
      truth: "",
      head: measureAt(rows.measures[metric]!, rows.picked[position]!),
    }),
  };
}
