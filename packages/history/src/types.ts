import type { Change } from "@predgate/core";

/** A commit, with nothing about who made it. */
export interface Commit {
  /** Its full id. */
  commit: string;
  /** When it was committed, in ISO 8601. */
  date: string;
  subject: string;
  /** The number in the subject of a squash or merge commit. */
  pr: number | null;
}

/** A commit that changed an evaluation's predictions, truth or threshold. */
export interface Step extends Commit {
  /** The tags of the commits that hold this version. */
  tags: string[];
  /** By id, the change on the rows that it shares with the last version that could be read. */
  metrics: Record<string, Change>;
  /** By id, the metric on this version's whole test set. */
  values: Record<string, number | null>;
  /** The size of that test set. */
  rows: number;
  testSet: "same" | "changed";
  /** Why it has no change, though an earlier version was read. */
  unpaired: string | null;
  /** The reason of an `accept` entry that this commit added. */
  accepted: string | null;
  /** Why this version cannot be read. It then has no metrics. */
  error: string | null;
}

/** An `accept` entry, at the commit that added it. */
export interface Accepted extends Commit {
  /** The position in `steps` of the version that this commit holds. */
  step: number;
  reason: string;
  /** The names of the gates whose values it pins. */
  gates: string[];
}

export interface MetricInfo {
  title: string;
  /** For a measure with `better: same`, the direction against which it moved. */
  better: "higher" | "lower";
  /** Whether it belongs in a report's first table. */
  shown: boolean;
  /** Set where neither direction is better. */
  neutral?: boolean;
}

export interface ClassTrend {
  label: string;
  /** The id of the metric. */
  metric: string;
  /** For each step, the value on its whole test set. */
  values: (number | null)[];
  /** For each step, the paired change. */
  deltas: (number | null)[];
  chained: number | null;
}

/** A row of the latest version. */
export interface TrackedRow {
  /** The id, or `row 12` where there is none. */
  id: string;
  truth: string | number;
  output: string | number;
}

export interface AlwaysWrongRow extends TrackedRow {
  /** How many versions hold it. */
  versions: number;
}

export interface UnstableRow extends TrackedRow {
  /** How often it went from right to wrong, or back. */
  flips: number;
}

/** What one version said of one row. */
export interface RowStep {
  commit: string;
  /** The position in `steps`. */
  step: number;
  truth: string | number;
  output: string | number;
  change: "broken" | "fixed" | null;
}

export interface EvaluationHistory {
  name: string;
  /** By id, the metrics of the latest version that could be read. */
  metrics: Record<string, MetricInfo>;
  /** The id of the first gated metric. */
  metric: string;
  /** Oldest first. The first has no change. */
  steps: Step[];
  /** By id, the sum of the steps' changes. `null` where no later version could be paired. */
  chained: Record<string, number | null>;
  /** The position in `steps` of the largest drop in `metric`. */
  costliest: number | null;
  /** Oldest first. */
  acceptances: Accepted[];
  classes: ClassTrend[];
  /** `false` under `quote: false`, or where git does not track a file, such as the truth. Rows then lose their text, and no report lists them. */
  quoted: boolean;
  /** Up to 1,000 rows that are wrong in every version that holds them, and so are perhaps mislabelled. */
  alwaysWrong: AlwaysWrongRow[];
  /** Up to 1,000 rows with two flips or more, those with the most first. */
  unstable: UnstableRow[];
  /** With `--row`: each step that has the row. */
  row?: RowStep[];
}

/** An evaluation or a saved result that could not be used. */
export interface LeftOut {
  name: string;
  /** Plain text, in which backticks mark code. */
  reason: string;
}

/** Everything that a history's report is drawn from. Plain JSON; readers must tolerate unknown fields. */
export interface History {
  schemaVersion: 1;
  /** The repository's web address. */
  repository: string | null;
  /** The id that `--row` gave. */
  row?: string;
  evaluations: EvaluationHistory[];
  leftOut: LeftOut[];
}
