import { CORE_METRICS, classCounts, classMetrics, classSample, compareArrays, seededRandom } from "@predgate/core";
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

test("a plugin with its own copy of an earlier `classMetrics` gets the same intervals", async () => {
  const classes = [..."abcdez"];
  const role = (of) => ({ of, shape: "category" });
  const scorer = (rows) => ({
    score(row, tally) {
      const [label, guess] = ["label", "prediction"].map((name) => classes.indexOf(rows.cell(name, row)));
      tally.count(label, 1, +(label === guess), +(label === guess));
      if (label !== guess) tally.count(guess, 0, 1, 0);
      return +(label !== guess);
    },
  });
  const intervalWith = async (metrics) => {
    const roles = { label: role("test-set"), prediction: role("model") };
    const plugins = [{ name: "own", tasks: [{ id: "own", roles, setUp: () => ({ classes, metrics, scorer }) }] }];
    const evaluation = await compareArrays({ truth, base: truth, head: predicted }, { task: "own", plugins });
    return evaluation.metrics.f1_macro.interval;
  };
  const earlier = classMetrics().map((metric) => ({ ...metric, slopes: (totals) => totals }));
  const expected = await intervalWith(classMetrics());
  expect(await intervalWith(earlier)).toEqual(expected.map((end) => expect.closeTo(end, 5)));
});
