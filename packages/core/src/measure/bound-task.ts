import type { Finding } from "../finding.js";
import type { Assumed, ChangedRow, Evaluation, Gate } from "../result.js";
import type { Ids } from "../rows/ids.js";
import type { RowFile, Rows } from "../rows/rows.js";
import type { Sample, Task } from "../rows/sample.js";
import type { Gauge } from "./gauge.js";
import type { Ledger } from "./totals.js";

/** Some rows on one side or both, with one entry for each training run. */
export interface Measurable {
  base: Rows[] | null;
  head: Rows[];
  /** Whether the same position holds the same example in every entry. */
  paired: boolean;
}

interface TaskClasses {
  labels: string[];
  ledger: Ledger;
  /** The one class whose metrics are the task's, so that the other class mostly mirrors them. */
  positive?: number | null;
  /** Whether there are two classes, so that what one loses is a mistake in the other. */
  isPair?: boolean;
  /** The metric whose default gate also covers each class. */
  gatedInEach?: string;
}

/** A task, bound to the files of one evaluation. It is all that the host knows of what a cell means. */
export interface BoundTask {
  id: Task;
  /** What the files hold, to end a sentence such as "does not suit …". */
  holds: string;
  /** The base's, if there is one, and then the PR's. */
  files: RowFile[];
  /** The names of columns that have a role and yet are not measured. They count as unread. */
  idleColumns?: string[];
  gauges: Gauge[];
  /** The metrics that are for other tasks, each with its advice. */
  unsuited: Map<string, string | undefined>;
  classes: TaskClasses | null;
  /** Whether a row that got worse counts as broken. That says little of a regression, where every row moves. */
  countsFlips: boolean;
  /** Whether each row has one label, which is simply right or wrong. */
  hasSingleLabels?: boolean;
  /** Fewer rows, in which the metrics that count classes have the same values and noise. */
  pool?(compared: Measurable): Measurable;
  /** The positions that can be judged, where some cannot. */
  judgeable?(rows: Rows): Int32Array | null;
  /** Gives the loss at each position: more for a worse row. A task may have another one for some metric. */
  loss(rows: Rows, on?: { metric: string; label?: number }): (position: number) => number;
  /** A loss that also moves with the scores, or `null` where the rows have none. */
  smoothLoss?(rows: Rows): ((position: number) => number) | null;
  show(
    rows: Rows,
    position: number,
    beside?: { metric?: string; other?: Rows },
  ): Pick<ChangedRow, "truth" | "head" | "text" | "marks" | "score">;
  /** Whether a paired row lost a true item, whatever it gained. */
  lostSomething?(base: Rows, head: Rows): ((position: number) => boolean) | undefined;
  /** The fingerprints of the first release, which stored digests need. */
  fingerprints?(rows: Rows, ids: Ids | null): { testSet: string; data: string };
  /** The rows as released plugins expect them. */
  sample?(rows: Rows): Sample;
  assumed?: Assumed;
  /** The task's own parts of the report, once the findings are known. */
  describe?(compared: Measurable, findings: Finding[]): Partial<Evaluation>;
  gates?(compared: Measurable, whole: Measurable): Gate[];
  findings?(compared: Measurable, whole: Measurable, measured: Evaluation): Finding[];
}
