import type { Evaluation, Gate } from "@predgate/core";
import { type Block, type Fold, type Format, fold, MOST_ROWS } from "../document.js";
import { leadingMetrics, raisedGates } from "./gates.js";

/** One evaluation on its way into one format, with what several sections need to know about it. */
export interface View {
  evaluation: Evaluation;
  format: Format;
  /** The most rows in one table or list. */
  maxRows: number;
  /** The gates that withhold the tick, worst first. */
  raised: Gate[];
  failed: boolean;
  /** The ids of the gated metrics, worst first, and then of the shown ones. */
  leading: string[];
}

export function viewEvaluation(evaluation: Evaluation, format: Format): View {
  const raised = raisedGates(evaluation);
  const leading = leadingMetrics(evaluation, raised);
  return { evaluation, format, maxRows: MOST_ROWS[format], raised, failed: raised[0]?.status === "fail", leading };
}

/** A fold that is only made if the format shows it. */
export function foldIfShown({ format }: View, title: string, role: Fold["role"], make: () => Block[]): Fold[] {
  return format === "terminal" && role === "reference" ? [] : fold(title, role, make());
}

/** Whether this is a comment on a PR, which keeps what a reviewer acts on and leaves the rest to the page. */
export function isBrief({ evaluation: { mode }, format }: View): boolean {
  return format === "comment" && (mode === "compared" || mode === "no-baseline");
}

/** Details are for reference beside a comparison, but they are what a report on one file was asked for. */
export function detailRole({ evaluation }: View): Fold["role"] {
  return evaluation.mode === "single" ? "note" : "reference";
}

/** Whether each row has one label, which is simply right or wrong. */
export function hasSingleLabels({ task }: Evaluation): boolean {
  return task === "binary" || task === "multiclass";
}

/** Whether each row has one label or number. Answers, entities and the like need their own explanation. */
export function hasPlainTruth(evaluation: Evaluation): boolean {
  return hasSingleLabels(evaluation) || evaluation.task === "regression";
}
