import { type Block, paragraph } from "../document.js";
import { acceptedReason } from "./acceptance.js";
import { assumptions } from "./assumed.js";
import { classTable, describeFallenClasses, describeFallenSlices, sliceTable } from "./breakdown.js";
import { comparison, furtherGates, otherMetrics } from "./comparison.js";
import { confusionMatrix, describeMistakes } from "./confusion.js";
import { curves, residuals } from "./curves.js";
import { doubts, explanation, findExplanation, otherFindings } from "./findings.js";
import { changedRows, describeFlips, worstRows } from "./rows.js";
import { thresholdChange, thresholdSlider } from "./thresholds.js";
import { SETTLEMENTS } from "./tick.js";
import type { View } from "./view.js";

/** What is wrong with the comparison itself, such as a changed test set. */
function causes({ evaluation }: View): Block[] {
  return evaluation.gates
    .filter((gate) => gate.metric === null && gate.status !== "pass" && gate.status !== "skipped")
    .map(({ reason }) => paragraph(reason));
}

/** What would settle a ⚠️ that a gate gave. */
function settlement({ raised: [worst] }: View): Block[] {
  const advice = worst?.status === "warn" && SETTLEMENTS.get(worst.excuse);
  return advice ? [paragraph(advice)] : [];
}

/** How many rows broke and, when a gate is raised, in which classes and slices. */
function whereItBroke(view: View): Block[] {
  const { evaluation, raised } = view;
  const hasDrop = raised.some(({ metric }) => metric !== null);
  const mistakes = raised.some(({ kind }) => kind !== "test-set") ? describeMistakes(evaluation) : [];
  // Mistakes are counted against the base, so they would contradict rows that are counted against the reference.
  const ofBase = evaluation.rowsFollow?.reference === undefined ? mistakes : [];
  const rows = [...describeFlips(evaluation), ...ofBase].join(" ");
  const parts = hasDrop ? [...describeFallenClasses(view), ...describeFallenSlices(view)] : [];
  return [...parts, rows].filter(Boolean).map(paragraph);
}

/** One evaluation. Above the folds stand the cause, one table, where it broke and what to try. */
export function evaluationBlocks(view: View, wayForward: Block[]): Block[] {
  const { evaluation, raised } = view;
  const explaining = findExplanation(view);
  const explained = explaining ? explanation(explaining, view) : { open: [], folded: [] };
  const metricFailed = raised.some(({ status, metric }) => status === "fail" && metric !== null);
  const rows = changedRows(view, metricFailed);
  const found = otherFindings(view);
  return [
    ...acceptedReason(evaluation),
    ...causes(view),
    ...thresholdChange(evaluation),
    ...comparison(view),
    ...doubts(view),
    ...whereItBroke(view),
    ...rows.open,
    ...explained.open,
    ...found.open,
    ...settlement(view),
    ...wayForward,
    ...furtherGates(view),
    ...classTable(view),
    ...sliceTable(view),
    ...explained.folded,
    ...rows.folded,
    ...worstRows(view),
    ...confusionMatrix(view),
    ...curves(view),
    ...thresholdSlider(view),
    ...residuals(view),
    ...found.folded,
    ...otherMetrics(view),
    ...assumptions(evaluation),
  ];
}
