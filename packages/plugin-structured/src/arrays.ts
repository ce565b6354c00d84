import { type Average, measureTask, type TaskDefinition, type TaskValues, type WeightOptions } from "@predgate/core";
import { TOOL_CALLS } from "./calls/task.js";
import { FIELDS } from "./fields/task.js";

export interface StructuredOptions extends WeightOptions {
  /** Default `micro`. */
  average?: Exclude<Average, "binary">;
  /** Whether items, or calls, are paired by position. */
  ordered?: boolean;
  /** Whether the case of values is ignored. */
  ignoreCase?: boolean;
  /** Paths to leave out, such as `items[].note`. */
  skip?: string[];
}

/** Each cell is a value, or text that holds JSON. Bad input throws an `InputError` that names the index. */
export type StructuredMeasure = (
  expected: ArrayLike<unknown>,
  outputs: ArrayLike<unknown>,
  options?: StructuredOptions,
) => TaskValues;

function measure(task: TaskDefinition): StructuredMeasure {
  return (label, prediction, { weights, average, ignoreCase, ...options } = {}) =>
    measureTask(task, { label, prediction }, { weights, average, options: { "ignore-case": ignoreCase, ...options } });
}

/** The metrics of extracted JSON, and those of each field: `measureFields([{ a: 1 }], ['{"a": 1}']).metrics.f1` is 1. */
export const measureFields: StructuredMeasure = measure(FIELDS);

/** The metrics of tool calls, and those of each tool. */
export const measureToolCalls: StructuredMeasure = measure(TOOL_CALLS);
