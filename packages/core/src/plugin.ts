import type { Finding } from "./finding.js";
import type { Measured, MetricInfo } from "./metric.js";
import type { Glance, Recognition } from "./recognise.js";
import type { Gate, MetricResult } from "./result.js";
import type { Column } from "./rows/column.js";
import type { Split, Table } from "./rows/predictions.js";
import type { Average, ClassSample, Sample, ScoredSample, ValueSample } from "./rows/sample.js";
import type { TaskDefinition } from "./task.js";

export type { Measured };

/** A weighted mean over rows. The host takes the mean, and gives the change an interval. */
export interface MeanOfRows<S> {
  perRow(sample: S): ArrayLike<number> | { undefined: string };
  /** A smooth function to apply to the mean, such as `Math.sqrt`. */
  fromMean?(mean: number): number;
}

/** Any other metric. It has an interval only when it gives `influence`. */
export interface WholeSample<S> {
  compute(sample: S): Measured;
  /** For each row, the derivative of the metric with respect to that row's weight. */
  influence?(sample: S): ArrayLike<number>;
}

/** Weighted totals for each class, by index. Classes with no support are not in the truth. */
export interface ClassCounts {
  /** TP + FN. */
  support: Float64Array;
  /** TP + FP. */
  predicted: Float64Array;
  /** TP. */
  correct: Float64Array;
  positive: number | null;
  average: Average;
  beta: number;
}

/** A smooth function of the per-class counts alone. Its slopes give the change an interval. */
export interface OfCounts {
  fromCounts(counts: ClassCounts): Measured;
  /** The value for one class, which allows gates with `class`. */
  ofClass?(counts: ClassCounts, label: number): Measured;
}

export type Metric = MetricInfo & {
  /** Added to the error for a gate on this metric over the wrong task: why it does not suit, and what does. */
  unsuitable?: string;
} & (
    | ({ input: "labels" } & (OfCounts | MeanOfRows<ClassSample> | WholeSample<ClassSample>))
    | ({ input: "scores" } & (MeanOfRows<ScoredSample> | WholeSample<ScoredSample>))
    | ({ input: "values" } & (MeanOfRows<ValueSample> | WholeSample<ValueSample>))
  );

/** The rows that both sides share, in a form that is the same for every task. */
export interface ComparedRows {
  length: number;
  /** How much each row weighs, and how many rows it stands for. `null` when all are 1. */
  weights: Float64Array | null;
  counts: Float64Array | null;
  /** A number for each row's group, under `group-column`. */
  groups?: Int32Array | null;
  /**
   * Each row's loss on each side, as a mean over the runs. `smooth` uses the scores where both sides have them (the
   * Brier score), which shows damage in fewer rows. Otherwise it is the plain loss.
   */
  losses(kind: "plain" | "smooth"): { base: Float64Array; head: Float64Array };
  /** The same for each gated measure: its value, with the sign changed where higher is better. */
  measureLosses(): { base: Float64Array; head: Float64Array }[];
  /** Whether `describingColumns` has any column to read. */
  hasColumns: boolean;
  /** The columns that `explore` may search, and that are equal on both sides. Empty when it is off. */
  describingColumns(): Promise<Record<string, Column>>;
  /** The gated metrics on some of these rows, by id, without intervals. */
  measure(rows: Int32Array): Record<string, MetricResult>;
}

export interface DiagnoseContext {
  /**
   * The PR's measured rows (its first run, where there are several). `null` under `predgate diagnose`, and for a task
   * that is neither classification nor regression.
   */
  head: Sample | null;
  /** The same for the base. `null` when there is one side only. */
  base: Sample | null;
  /** Whether row `i` is the same example on both sides. */
  paired: boolean;
  /** How many training runs each side holds. */
  runs: { base: number; head: number };
  /** All the PR's rows by split. Empty without a split column. */
  splits: Partial<Record<Split, Sample>>;
  metrics: Record<string, MetricResult>;
  gates: Gate[];
  /** The compared rows of any task. `null` unless the sides are paired. */
  rows?: ComparedRows | null;
  /** Reads a small file. For the base it gives `null` when there is no base commit or that has no usable file there. */
  readTable(path: string, side: "base" | "head"): Promise<Table | null>;
}

export type PluginOptions = Record<string, unknown>;

export interface Plugin {
  name: string;
  metrics?: Metric[];
  tasks?: TaskDefinition[];
  /** Says whether the files are of a kind that this plugin reads, and gives `init` the settings for them. */
  recognise?(files: Glance): Recognition | undefined | Promise<Recognition | undefined>;
  diagnose?(context: DiagnoseContext, options: PluginOptions): Finding[] | Promise<Finding[]>;
}

/** The default export of a plugin that takes options. It throws on options that are not valid. */
export type PluginFactory = (options: PluginOptions) => Plugin | Promise<Plugin>;
