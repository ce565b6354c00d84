import type { Finding } from "./finding.js";
import type { Average, Task } from "./rows/sample.js";
import type { TextMark } from "./shown.js";

/** One number on both sides. With one side only, `base`, `delta` and `interval` are `null`. */
export interface Change {
  base: number | null;
  head: number | null;
  /** `head − base`. */
  delta: number | null;
  /** The 95% interval of `delta`. */
  interval: [low: number, high: number] | null;
  /** Why a side has no value. */
  reason?: string;
  /** Why a change has no interval. */
  noInterval?: string;
}

export interface MetricResult extends Change {
  title: string;
  better: "higher" | "lower";
  /** What a perfect score is, where that is not 1. */
  scale?: number;
  /** Set where neither direction is better in itself. `better` is then only the direction that a gate on it takes. */
  neutral?: boolean;
  /** Whether it belongs in a report's first table. */
  shown: boolean;
}

export interface ClassResult {
  label: string;
  /** Its true rows on the PR's side: counts expanded, weights left out. */
  support: number;
  /** `precision`, `recall` and `f1`. */
  metrics: Record<string, Change>;
}

export interface SliceResult {
  /** `column=value`. */
  name: string;
  column: string;
  value: string;
  rows: number;
  metrics: Record<string, Change>;
}

export type GateStatus = "pass" | "warn" | "fail" | "accepted" | "skipped";

export interface Gate {
  /** Unique: `recall`, `recall[class=spam]`, `f1[language=de]`, `precision.min`, `test-set`. */
  name: string;
  /** Also `damage`, `reading` and `reference`. Later releases may add more. */
  kind: "regression" | "min" | "max" | "test-set" | "known-labels" | "baseline" | (string & {});
  /** `null` for a gate that is not on a metric. */
  metric: string | null;
  status: GateStatus;
  /** A sentence or two of plain text, in which backticks mark code. */
  reason: string;
  class?: string;
  /** `column=value`. */
  slice?: string;
  /** For a gate of the kind `reference`: the ref or file, whose value is then `base`. */
  reference?: string;
  /** Whether `base` is the value that an earlier PR accepted, which has taken the reference's place. */
  fromEntry?: true;
  /** The values that the gate judged. A bound's are over all of each side's rows. */
  base?: number | null;
  head?: number | null;
  /** For gate `damage`: every damaged part, such as `f1[country=BR]`. The gate's own values are the first one's. */
  parts?: { name: string; metric: string; class?: string; slice?: string; base: number; head: number | null }[];
  /** The bound, or how much worse the metric may get before noise is allowed for. */
  limit?: number;
  /** Why a drop or a missed bound only warns. On gate `test-set`, `tolerance` means `max-dropped` or `max-relabelled`. */
  excuse?: "tolerance" | "noise" | "level" | "base-misses-too" | "base-undefined";
}

/** A cell of the confusion matrix: its rows on each side, with counts expanded and runs averaged. */
export interface ConfusionCell {
  truth: string;
  predicted: string;
  base: number | null;
  head: number;
  /** Some rows that the PR moved into this cell: ids, or `row 12` where there are none. */
  examples: string[];
}

export interface Confusion {
  /** The labels of the matrix: all of them, or with many classes those that changed or erred most. */
  labels: string[];
  /** How many labels are left out. */
  omitted: number;
  /** The cells among `labels` that hold a row on either side. */
  cells: ConfusionCell[];
  /** The wrong cells that the PR moved rows into, over all labels, those that grew most first. */
  grown: ConfusionCell[];
}

export interface ChangedRow {
  /** The id, or `row 12` (counting the measured rows from 1) where there is none. */
  id: string;
  /** `mixed`: it is no worse on the metric, but lost a true item that the base had found. */
  change: "broken" | "fixed" | "worse" | "better" | "mixed";
  truth: string | number;
  base: string | number;
  head: string | number;
  /** How much the row's loss grew. */
  loss?: number;
  /** With scores: that of the positive class, or else of the true one, in the PR and on the base. */
  score?: number;
  baseScore?: number;
  /** Its own value, on the base and in the PR, of each measure and of a metric that a single row has. */
  values?: Record<string, (number | null)[]>;
  /** What the task marks in each text. */
  marks?: { truth?: TextMark[]; base?: TextMark[]; head?: TextMark[]; text?: TextMark[] };
  /** The row's text, where the task has one. */
  text?: string;
  /** The classes that changed in it, for a task with several a row. */
  classes?: string[];
  /** Its value in each slice column. */
  slices?: Record<string, string>;
  /** Its value in each column that `show` names. */
  shown?: Record<string, string>;
}

/** One of the rows with the largest loss, in a report on one file. */
export interface WorstRow extends Omit<ChangedRow, "change" | "base"> {
  loss: number;
}

/** What predicting positive from `threshold` upwards gives. */
export interface OperatingPoint {
  threshold: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  falsePositiveRate: number | null;
}

export interface Sides<T> {
  base: T | null;
  head: T | null;
}

export interface Curves {
  /** The positive class. */
  label: string;
  /** The precision–recall and ROC curves, thinned to a few hundred points, from the highest threshold down. */
  points: Sides<OperatingPoint[]>;
  /** The thresholds 0, 0.01, … 1. */
  grid: Sides<OperatingPoint[]>;
  /**
   * Both sides at the same rising thresholds: quantiles of the scores, each side's threshold in use, and any that a
   * finding gives as `data.threshold`.
   */
  stops?: Sides<OperatingPoint[]>;
}

/** What was assumed. A field is absent where it does not apply. */
export interface Assumed {
  /** The PR's file. */
  predictions?: string;
  /** The base's file. */
  baseline?: string;
  truth?: string;
  baseCommit?: string;
  /** The PR's column for each role. */
  columns?: Record<string, string>;
  /** The base's, where they differ. */
  baseColumns?: Record<string, string>;
  positive?: string | null;
  average?: Average;
  beta?: number;
  /** `null` when the labels come from the file or the argmax. */
  threshold?: number | null;
  baseThreshold?: number | null;
  logits?: boolean;
  split?: string;
  pairing?: "id" | "position" | "unpaired";
  runs?: { base: number; head: number };
  noise?: "none" | "rows" | "runs";
  /** `false` where the text of rows is withheld. */
  quote?: false;
  /** The config file that was read, or where an `accept` entry would go. */
  config?: string;
  /** Under `check`: the working directory, from the top of the repository, unless it is the top. */
  directory?: string;
  /** The flags or Action inputs, which apply to both sides. */
  overrides?: Record<string, string>;
}

/** An entry for the `accept` list of `predgate.yml`, which needs only a `reason` added. */
export interface Acceptance {
  evaluation: string;
  digest: string;
  /** By gate name, the worst value that is accepted. `null` accepts an undefined one. */
  worst: Record<string, number | null>;
  /** Against a baseline that git does not track: a digest of the PR's predictions, the only ones that it covers once merged. */
  predictions?: string;
  /** Where it accepts a gate against the reference: a digest of that reference. */
  reference?: string;
  /** Its place among the evaluation's entries for the same base or reference. Default 1. */
  sequence?: number;
}

export interface Evaluation {
  name: string;
  /**
   * `compared`: two sides. `single`: one file was asked for. `no-baseline`: a comparison was asked for, and gate
   * `baseline` says why there is none. `diagnosis`: findings only.
   */
  mode: "compared" | "single" | "no-baseline" | "diagnosis";
  /** `null` when no predictions were read. */
  task: Task | null;
  /** The rows measured on the PR's side, with counts expanded. */
  rows: number;
  /** Whether both sides hold the same rows, predictions and scores. */
  unchanged: boolean;
  /**
   * Set by `check` when the PR changes neither this evaluation's rows, nor its truth, nor its settings. No gate then
   * fails, and the only findings that can mark it are `stale-predictions`, `same-commit` and `stale-base`.
   */
  untouched?: true;
  /** Set when both sides hold the same rows and scores, and only the threshold differs. */
  thresholdOnly?: boolean;
  assumed: Assumed;
  metrics: Record<string, MetricResult>;
  /** Set when the PR changes the test set: its size, and by id each metric on the whole of it. */
  newTestSet?: { rows: number; values: Record<string, number | null> };
  /** In label order. */
  classes: ClassResult[];
  /** Worst first within each column, and at most 100 for a column. */
  slices: SliceResult[];
  /** How many slices are left out. Gates cover them all the same. */
  slicesOmitted: number;
  /** Right to wrong and back, or for other tasks worse and better. `null` for regression, unpaired sides and several runs. */
  flips: { broken: number; fixed: number } | null;
  confusion: Confusion | null;
  /** The metric that `changedRows` follow, the class or slice whose rows come first, and how many rows changed. */
  rowsFollow?: {
    /** Where only gates against it fail: the reference, which the rows are then compared with in place of the base. */
    reference?: string;
    metric: string;
    class?: string;
    slice?: string;
    worse: number;
    mixed: number;
    better: number;
  };
  /** Up to 5,000 paired rows that changed: the broken or worse ones first, by their harm, with classes taking turns. */
  changedRows: ChangedRow[];
  /** How many changed rows are left out. */
  changedRowsOmitted?: number;
  /** Where some are left out: how many rows changed in all, of each kind, class and slice (`column=value`) listed. */
  changedRowTotals?: Record<"changes" | "classes" | "slices", [name: string, rows: number][]>;
  /** With one side only, for any task but classification. The worst comes first. */
  worstRows?: WorstRow[];
  /** For scores with a positive class. */
  curves: Curves | null;
  /** For regression: up to 1,000 rows, which are the most extreme and an even spread of the rest.
   * A residual is the truth minus the prediction. */
  residuals: Sides<[predicted: number, residual: number][]> | null;
  /** For regression: the rows furthest from the truth. */
  outliers?: Sides<{ id: string; predicted: number; residual: number }[]>;
  gates: Gate[];
  findings: Finding[];
  /** What to paste to accept the failed gates. `null` on a pass, and under `evaluate`. */
  acceptance: Acceptance | null;
  /** The reason of the `accept` entry that holds, if one does. */
  accepted: string | null;
}

export interface ResultError {
  /** Plain text that names the place and the fix, in which backticks mark code. */
  message: string;
  evaluation?: string;
  file?: string;
  line?: number;
}

/** Everything that a report is drawn from. Plain JSON; readers must tolerate unknown fields. */
export interface Result {
  schemaVersion: 1;
  verdict: "pass" | "fail" | "error";
  /** From `check` and the Action: the commit that was checked out, with its date in ISO 8601. */
  commit?: { id: string; date: string; subject: string };
  errors: ResultError[];
  evaluations: Evaluation[];
}

/** Gathers evaluations and errors under one verdict. Any error outranks a failed gate. */
export function resultOf(evaluations: Evaluation[], errors: ResultError[] = []): Result {
  const failed = evaluations.some(({ gates }) => gates.some(({ status }) => status === "fail"));
  return { schemaVersion: 1, verdict: errors.length > 0 ? "error" : failed ? "fail" : "pass", errors, evaluations };
}

/** An evaluation in which nothing was measured, for the caller to add gates or findings to. */
export function emptyEvaluation(name: string, mode: Evaluation["mode"]): Evaluation {
  return {
    name,
    mode,
    task: null,
    rows: 0,
    unchanged: false,
    assumed: {},
    metrics: {},
    classes: [],
    slices: [],
    slicesOmitted: 0,
    flips: null,
    confusion: null,
    changedRows: [],
    curves: null,
    residuals: null,
    gates: [],
    findings: [],
    acceptance: null,
    accepted: null,
  };
}
