import { fromTotals } from "../../measure/from-totals.js";
import type { Gauge } from "../../measure/gauge.js";
import type { Book, Ledger } from "../../measure/totals.js";
import { describeMetric } from "../../metric.js";
import type { ClassCounts, Measured, OfCounts } from "../../plugin.js";
import type { Rows } from "../../rows/rows.js";
import { type OwnedMetric, sampleGauge } from "../samples/gauges.js";
import { CORE_METRICS } from "./metrics.js";
import { fileSample, sample } from "./rows.js";
import type { Vocabulary } from "./vocabulary.js";

type Evaluate = (counts: ClassCounts, label?: number) => Measured;

/** A class's value in these depends on its own counts alone. The table of classes shows them. */
const LISTED = ["precision", "recall", "f1", "iou"];
const NO_SCORES = { undefined: "the file has no scores" };

function evaluator({ metric, trusted }: OwnedMetric): Evaluate {
  const form = metric as OfCounts;
  const evaluate: Evaluate = (counts, label) =>
    label === undefined ? form.fromCounts(counts) : form.ofClass!(counts, label);
  if (trusted) return evaluate;
  return (counts, label) => {
    const { support, predicted, correct } = counts;
    return evaluate(
      { ...counts, support: support.slice(), predicted: predicted.slice(), correct: correct.slice() },
      label,
    );
  };
}

function scoreGauge(owned: OwnedMetric, gauge: Gauge): Gauge {
  const applies = (rows: Rows): boolean => fileSample(rows).scores !== null;
  return {
    ...gauge,
    applies,
    value: (rows) => (applies(rows) ? gauge.value(rows) : NO_SCORES),
    // Core's own metrics of scores use only their order, so no row can be an outlier.
    ...(CORE_METRICS.includes(owned.metric) && { largestEffect: undefined }),
  };
}

/** The metrics of labels and of scores, as the host uses them. */
export function classGauges(
  metrics: OwnedMetric[],
  vocabulary: Vocabulary,
  ledger: Ledger,
  truncating: Set<string>,
): Gauge[] {
  const { positive, average, beta } = vocabulary;
  const countsIn = ({ support, predicted, correct, place }: Book): ClassCounts => ({
    support,
    predicted,
    correct,
    positive: positive === null ? null : place(positive),
    average,
    beta,
  });

  function countsGauge(owned: OwnedMetric): Gauge {
    const evaluateCounts = evaluator(owned);
    const evaluate = (book: Book, label?: number): Measured =>
      evaluateCounts(countsIn(book), label === undefined ? undefined : book.place(label));
    // A plugin's metric may be a copy of one of core's with another formula.
    const { slopes } = CORE_METRICS.find((metric) => metric === owned.metric) ?? {};
    const isListed = LISTED.includes(owned.metric.id);
    return {
      ...describeMetric(owned.metric),
      ...((owned.metric as OfCounts).ofClass && { perClass: isListed ? "listed" : "unlisted" }),
      ...fromTotals({
        ledger,
        evaluate,
        slopes: slopes && ((book) => slopes(countsIn(book))),
        seesOtherClasses: !isListed,
      }),
      largestEffect: undefined,
      countsClasses: true,
      applies: () => true,
    };
  }

  return metrics.flatMap((owned) => {
    const { metric } = owned;
    if (metric.input === "values") return [];
    if ("fromCounts" in metric) return countsGauge(owned);
    const column = metric.input === "scores" ? 1 : 0;
    const reads = ({ file }: Rows) => [file.output[column]!];
    const strata = (rows: Rows) => ({ values: vocabulary.labels, codes: sample(rows).truth });
    const gauge = sampleGauge(owned, { sample, reads, strata, truncating });
    return metric.input === "scores" ? scoreGauge(owned, gauge) : gauge;
  });
}
