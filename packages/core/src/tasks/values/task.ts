import { InputError } from "../../error.js";
import type { BoundTask } from "../../measure/bound-task.js";
import { take } from "../../rows/column.js";
import { remember } from "../../rows/memo.js";
import type { ValuePredictions } from "../../rows/predictions.js";
import type { RowFile, Rows } from "../../rows/rows.js";
import type { ClassSettings, ValueSample } from "../../rows/sample.js";
import type { Side } from "../../rows/side.js";
import { quote, quoteList } from "../../wording.js";
import { fingerprintSample } from "../samples/fingerprint.js";
import { type OwnedMetric, sampleGauge } from "../samples/gauges.js";
import { withSharedColumns } from "../samples/sample.js";
import { findOutliers, thinResiduals } from "./residuals.js";

function readFile({ truth, predicted }: ValuePredictions): RowFile {
  return { truth: [{ type: "numbers", values: truth }], output: [{ type: "numbers", values: predicted }] };
}

function sample(rows: Rows): ValueSample {
  return remember(rows.memo, sample, () => {
    const [truth, predicted] = [rows.file.truth[0], rows.file.output[0]].map((column) => {
      const { values } = column as { values: Float64Array };
      return rows.whole ? values : take(values, rows.picked);
    }) as [Float64Array, Float64Array];
    return withSharedColumns({ task: "regression" as const, truth, predicted }, rows);
  });
}

function refuseClassSettings(sides: Side[], { positive, average }: ClassSettings): void {
  const given = { threshold: sides.at(-1)!.threshold, positive, average };
  const unsuited = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : name));
  if (unsuited.length === 0) return;
  const { source } = sides[0]!.predictions;
  const advice = `Remove ${quoteList(unsuited)}, or set \`task\` if the values are classes.`;
  throw new InputError(`${quote(source)} holds a regression's values, which have no classes. ${advice}`, {
    file: source,
  });
}

/** Regression: one true and one predicted number for each row. */
export function bindValues(sides: Side[], settings: ClassSettings, metrics: OwnedMetric[]): BoundTask {
  refuseClassSettings(sides, settings);
  const sampler = { sample, reads: ({ file }: Rows) => file.output, truncating: new Set<string>() };
  return {
    id: "regression",
    holds: "a regression",
    files: sides.map(({ predictions }) => readFile(predictions as ValuePredictions)),
    gauges: metrics.filter(({ metric }) => metric.input === "values").map((owned) => sampleGauge(owned, sampler)),
    unsuited: new Map(metrics.map(({ metric }) => [metric.id, metric.unsuitable])),
    classes: null,
    countsFlips: false,
    sample,
    fingerprints: (rows, ids) => fingerprintSample(sample(rows), ids),
    loss(rows) {
      const { truth, predicted } = sample(rows);
      return (row) => Math.abs(predicted[row]! - truth[row]!);
    },
    show: (rows, row) => ({ truth: sample(rows).truth[row]!, head: sample(rows).predicted[row]! }),
    describe: ({ base, head }) => ({
      residuals: { base: base && thinResiduals(sample(base[0]!)), head: thinResiduals(sample(head[0]!)) },
      outliers: { base: base && findOutliers(sample(base[0]!)), head: findOutliers(sample(head[0]!)) },
    }),
  };
}
