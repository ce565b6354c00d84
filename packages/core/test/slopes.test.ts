import { CORE_METRICS, classCounts, classMetrics, classSample, seededRandom } from "@predgate/core";
import { expect, test } from "vitest";
import { range } from "./sides.js";

const random = seededRandom(3);
const truth = range(300).map(() => "abcde"[Math.floor(5 * random() ** 2)]);
// `e` is never predicted, and `z` is never true.
const predicted = truth.map((label) => (label !== "e" && random() < 0.7 ? label : "abcdz"[Math.floor(5 * random())]));

function expectSlopes(counts, value, slopes) {
  for (const label of counts.support.keys()) {
    for (const [at, key] of ["support", "predicted", "correct"].entries()) {
      if (counts[key][label] === 0) continue;
      const moved = (step) => value({ ...counts, [key]: counts[key].with(label, counts[key][label] + step) });
      expect(slopes(label)[at]).toBeCloseTo((moved(1e-3) - moved(-1e-3)) / 2e-3, 8);
    }
  }
}

test.each([{ average: "macro" }, { average: "micro" }, { average: "weighted" }, { positive: "b" }])(
  "each metric's slopes are its derivatives, under %o",
  (settings) => {
    const counts = classCounts(classSample(truth, predicted, { ...settings, beta: 2 }));
    for (const { id, fromCounts, slopes } of CORE_METRICS.filter((metric) => metric.fromCounts)) {
      if (id !== "specificity" || !settings.positive) expectSlopes(counts, fromCounts, slopes(counts));
    }
    for (const { fromTotals, slopes } of classMetrics(settings)) expectSlopes(counts, fromTotals, slopes(counts));
  },
);
