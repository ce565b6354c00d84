import type { Finding } from "../../finding.js";
import type { BoundTask, Measurable } from "../../measure/bound-task.js";
import type { Evaluation } from "../../result.js";
import { rowComparer } from "../../rows/compare-cells.js";
import type { ClassPredictions } from "../../rows/predictions.js";
import { holdsForPairs } from "../../rows/rows.js";
import type { ClassSettings } from "../../rows/sample.js";
import type { Side } from "../../rows/side.js";
import { quote } from "../../wording.js";
import { fingerprintSample } from "../samples/fingerprint.js";
import { type OwnedMetric, truncationFindings } from "../samples/gauges.js";
import { blindGateFindings } from "./blind-gates.js";
import { compareConfusion } from "./confusion.js";
import { traceCurves } from "./curves.js";
import { classGauges } from "./gauges.js";
import { listIdleColumns } from "./idle-columns.js";
import { knownLabelsGate, unknownLabelFindings } from "./known-labels.js";
import { poolLabels } from "./pool.js";
import { powerFindings } from "./power.js";
import { brierLoss, classFile, classLedger, fileSample, loss, sample } from "./rows.js";
import { sampleOfClasses, unusableScores } from "./sample.js";
import { scoresOfClass } from "./score-columns.js";
import { settleVocabulary, type Vocabulary } from "./vocabulary.js";

function settingFindings(head: ClassPredictions, vocabulary: Vocabulary): Finding[] {
  const unusable = unusableScores(head, vocabulary);
  if (unusable)
    return [{ code: "scores-unused", severity: "warning", title: "The scores were not used", message: unusable }];
  if (vocabulary.task !== "binary" || vocabulary.positive !== null) return [];
  const choices = vocabulary.pair.map((label) => quote(vocabulary.labels[label]!)).join(" or ");
  const message = `Both classes count alike. If one matters more, set \`positive\` to ${choices}.`;
  return [{ code: "no-positive", severity: "notice", title: "No positive class", message }];
}

/** Whether the sides hold the same scores, cut at different thresholds. */
function movesOnlyThreshold({ base, head, paired }: Measurable): boolean {
  if (!paired || base!.length !== head.length) return false;
  return head.every((after, run) => {
    const before = base![run]!;
    const [was, is] = [fileSample(before).threshold, fileSample(after).threshold];
    const sameScores = rowComparer(before.file.output.slice(1), after.file.output.slice(1));
    return was !== null && is !== null && was !== is && holdsForPairs(before, after, sameScores);
  });
}

function describe(compared: Measurable, findings: Finding[]): Partial<Evaluation> {
  const [base, head] = [compared.base?.map(sample) ?? null, compared.head.map(sample)];
  const rowByRow = compared.paired && base?.length === 1 && head.length === 1;
  return {
    confusion: compareConfusion(base, head, rowByRow),
    curves: traceCurves(base?.[0], head[0]!, findings),
    ...(movesOnlyThreshold(compared) && { thresholdOnly: true }),
  };
}

/** Classification: one true and one predicted label for each row, perhaps with scores. */
export function bindClasses(sides: Side[], settings: ClassSettings, metrics: OwnedMetric[]): BoundTask {
  const predictions = sides.map((side) => side.predictions as ClassPredictions);
  const vocabulary = settleVocabulary(predictions, settings);
  const { task, labels, pair, positive, average, beta } = vocabulary;
  const files = sides.map(({ threshold }, side) =>
    classFile(sampleOfClasses(predictions[side]!, vocabulary, threshold)),
  );
  const ledger = classLedger(labels.length);
  const truncating = new Set<string>();
  const { scores } = predictions.at(-1)!;
  // With no positive class, one class's recall could fall unseen while the other's rises.
  const gatedInEach = task === "binary" && positive === null ? "recall" : undefined;
  return {
    id: task,
    holds: "class labels",
    files,
    idleColumns: listIdleColumns(sides, files),
    gauges: classGauges(metrics, vocabulary, ledger, truncating),
    unsuited: new Map(metrics.map(({ metric }) => [metric.id, metric.unsuitable])),
    classes: {
      labels,
      ledger,
      gatedInEach,
      isPair: task === "binary",
      positive: task === "binary" && average === "binary" ? positive : null,
    },
    countsFlips: true,
    hasSingleLabels: true,
    pool: poolLabels,
    loss,
    smoothLoss: brierLoss,
    sample,
    describe,
    fingerprints: (rows, ids) => fingerprintSample(sample(rows), ids),
    show(rows, position) {
      const [all, row] = [fileSample(rows), rows.picked[position]!];
      const shown = { truth: labels[all.truth[row]!]!, head: labels[all.predicted[row]!]! };
      const scores = scoresOfClass(all, positive ?? all.truth[row]!);
      return scores ? { ...shown, score: scores.probabilities[row]! } : shown;
    },
    assumed: {
      positive: positive === null ? null : labels[positive]!,
      average,
      beta,
      threshold: files.at(-1)!.all.threshold,
      ...(files.length > 1 && { baseThreshold: files[0]!.all.threshold }),
      ...(scores && { logits: scores.logits }),
    },
    gates({ base, head }, whole) {
      if (!base || average !== "binary") return [];
      return [knownLabelsGate(base.map(sample), head.map(sample), sample(whole.base![0]!).truth, pair)];
    },
    findings: (_, whole, measured) => [
      ...settingFindings(predictions.at(-1)!, vocabulary),
      ...unknownLabelFindings(whole.head.map(sample), pair, measured.gates),
      ...blindGateFindings(measured, Object.keys(whole.head[0]!.measures)),
      ...truncationFindings(truncating),
      ...powerFindings(measured),
    ],
  };
}
