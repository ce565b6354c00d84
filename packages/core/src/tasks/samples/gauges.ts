// Adapts the metrics that take a `Sample`, which is the form that plugins use for classification and regression.
import type { Finding } from "../../finding.js";
import { fromRows, type RowsFormula } from "../../measure/from-rows.js";
import type { Gauge } from "../../measure/gauge.js";
import { describeMetric } from "../../metric.js";
import type { MeanOfRows, Metric, WholeSample } from "../../plugin.js";
import type { Rows } from "../../rows/rows.js";
import type { Sample } from "../../rows/sample.js";
import { copyOnRead } from "../../trusted.js";
import { quote } from "../../wording.js";
import { fromMean } from "./mean-gauge.js";

export interface OwnedMetric {
  metric: Metric;
  /** Whether it is known to change nothing that it is handed. */
  trusted: boolean;
}

/** What a task gives for its samples. */
export interface Sampler extends Omit<RowsFormula, "prepare"> {
  sample(rows: Rows): Sample;
  /** Collects the ids of metrics whose `perRow` returned an array that cannot hold a fraction. */
  truncating: Set<string>;
}

/** For a metric with `perRow` or `compute`. */
export function sampleGauge({ metric, trusted }: OwnedMetric, { sample, reads, strata, truncating }: Sampler): Gauge {
  const form = metric as MeanOfRows<Sample> | WholeSample<Sample>;
  const hand = (own: Sample): Sample => (trusted ? own : copyOnRead(own));
  const about = { ...describeMetric(metric), applies: () => true };
  if ("perRow" in form) {
    const perRow = (rows: Rows): ReturnType<typeof form.perRow> => {
      const values = form.perRow(hand(sample(rows)));
      if (values instanceof Int32Array) truncating.add(metric.id);
      return values;
    };
    return { ...about, ...fromMean(perRow, form.fromMean?.bind(form)) };
  }
  const prepare: RowsFormula["prepare"] = (rows) => {
    const weighed = (weights: Float64Array | null): Sample =>
      hand(weights === rows.weights ? sample(rows) : { ...sample(rows), weights });
    return {
      value: (weights) => form.compute(weighed(weights)),
      influence: form.influence && ((weights) => form.influence!(weighed(weights))),
    };
  };
  return { ...about, ...fromRows({ prepare, reads, strata }) };
}

export function truncationFindings(ids: Set<string>): Finding[] {
  return [...ids].map((id) => ({
    code: "whole-number-rows",
    severity: "warning",
    title: "A plugin's metric may lose its fractions",
    message: `The \`perRow\` of ${quote(id)} returned an \`Int32Array\`, as \`truth.map\` does for labels. That cuts off every fraction.`,
    remedies: ["Use `Float64Array.from(truth, …)`"],
  }));
}
