import type { Finding } from "../../finding.js";

import type { Gate } from "../../result.js";
import type { ClassSample } from "../../rows/sample.js";
import { formatCount, plural, quoteList } from "../../wording.js";

interface Unknown {
  /** Means over the runs. */
  rows: number;
  negativeRows: number;
  labels: string[];
}

/** The predictions that are neither a label of `truth` nor one of the two classes of a binary task. */
function unknownIn(runs: ClassSample[], truth: Int32Array, pair: number[]): Unknown {
  const { labels, positive } = runs[0]!;
  const known = new Uint8Array(labels.length);
  for (const label of pair) known[label] = 1;
  if (known.includes(0)) for (let row = 0; row < truth.length; row++) known[truth[row]!] = 1;
  const found = new Set<number>();
  let rows = 0;
  let negativeRows = 0;
  for (const run of known.includes(0) ? runs : []) {
    for (let row = 0; row < run.length; row++) {
      if (known[run.predicted[row]!]) continue;
      const count = run.counts ? run.counts[row]! : 1;
      found.add(run.predicted[row]!);
      rows += count;
      if (run.truth[row] !== positive) negativeRows += count;
    }
  }
  return {
    rows: rows / runs.length,
    negativeRows: negativeRows / runs.length,
    labels: labels.filter((_, code) => found.has(code)),
  };
}

export function unknownLabelFindings(head: ClassSample[], pair: number[], gates: Gate[]): Finding[] {
  const { rows, labels } = unknownIn(head, head[0]!.truth, pair);
  // The reader has a finding of its own for predictions that are missing.
  if (labels.every((label) => label === "(missing)")) return [];
  return [
    {
      code: "unknown-label",
      // A failed gate already says so.
      severity: gates.some(({ kind, status }) => kind === "known-labels" && status === "fail") ? "info" : "warning",
      title: "Some predictions are not a true label",
      message: `${quoteList(labels, 5)}, in ${plural(Math.ceil(rows), "row")}, ${labels.length > 1 ? "count" : "counts"} as wrong.`,
      remedies: ["Map the model's output to the true labels"],
      data: { rows, labels: labels.slice(0, 100) },
    },
  ];
}

/** Binary F1 cannot see an unknown label on a negative row, so their number may not grow. */
export function knownLabelsGate(
  before: ClassSample[],
  after: ClassSample[],
  baseTruth: Int32Array,
  pair: number[],
): Gate {
  const [base, head] = [unknownIn(before, baseTruth, pair), unknownIn(after, baseTruth, pair)];
  const gate = { name: "known-labels", kind: "known-labels", metric: null, base: base.rows, head: head.rows } as const;
  const key = head.rows > base.rows ? "rows" : "negativeRows";
  if (head[key] <= base[key])
    return { ...gate, status: "pass", reason: "The PR predicts no more unknown labels than the base." };
  const rows = plural(Math.ceil(head[key]), key === "rows" ? "row" : "negative row");
  const reason = `The PR predicts a label outside the truth (${quoteList(head.labels, 5)}) in ${rows}, and the base in ${formatCount(base[key])}.`;
  return { ...gate, status: "fail", reason };
}
