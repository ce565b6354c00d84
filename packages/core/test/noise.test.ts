import { CORE_METRICS, compare, scoredSample } from "@predgate/core";
import { expect, test } from "vitest";
import answers from "./reference/answers.json";
import { columnsOf, findingOf, flipping, gateOf, pick, range, side, sidesOf, squaredError, statuses } from "./sides.js";

const run = (cells, options) => compare(...sidesOf(cells), options);
const width = ({ interval }) => interval[1] - interval[0];

test("the interval of F1 agrees with SciPy's bootstrap, whatever the order of the rows", async () => {
  const { cells, f1Interval } = answers.bootstrap;
  const { metrics } = await run(cells);
  for (const end of [0, 1])
    expect(Math.abs(metrics.f1.interval[end] - f1Interval[end])).toBeLessThan(0.05 * width(metrics.f1));
  expect((await run(cells.toReversed())).metrics).toEqual(metrics);
});

test("ROC AUC gets DeLong's interval, and a mean over rows the paired t interval", async () => {
  const { truth, base, head, rocAucInterval, squaredErrorInterval } = answers.delong;
  const { metrics } = await compare(side({ truth, scores: base }), side({ truth, scores: head }), {
    plugins: [squaredError],
  });
  expect(metrics.roc_auc.interval).toEqual(rocAucInterval.map((end) => expect.closeTo(end, 9)));
  expect(metrics.squared.interval).toEqual(squaredErrorInterval.map((end) => expect.closeTo(end, 8)));
});

test("counts narrow an interval, weights do not, and unpaired sides widen it", async () => {
  const columns = columnsOf(flipping(12, 6));
  const widthWith = async (more) =>
    width((await compare(...columns.map((each) => side({ ...each, ...more })))).metrics.recall);
  const plain = await widthWith({});
  expect(await widthWith({ weights: Array(200).fill(100) })).toBeCloseTo(plain, 9);
  expect((await widthWith({ counts: Array(200).fill(100) })) / plain).toBeCloseTo(0.1, 1);
  const [base, head] = columns.map((each) => ({ ...each, ids: undefined }));
  expect(width((await compare(side(base), side(pick(head, range(200).reverse())))).metrics.recall)).toBeGreaterThan(
    1.25 * plain,
  );
});

test("a strict failure inside the interval says how to relax the gate", async () => {
  const strict = await run(flipping(9, 7));
  expect([statuses(strict).recall, findingOf(strict, "within-noise").data.setting]).toEqual(["fail", "noise: rows"]);
  expect(findingOf(await run(flipping(30, 2)), "within-noise")).toBeUndefined();
});

test("a clear drop that is just beyond its tolerance is not itself called noise", async () => {
  const { metrics } = await run(flipping(30, 2));
  const tolerant = await run(flipping(30, 2), { tolerance: -0.9 * metrics.recall.delta });
  expect(tolerant.metrics.recall.interval[1]).toBeLessThan(0);
  expect(findingOf(tolerant, "within-noise").message).toContain("beyond the tolerance");
});

test("under noise: rows only a drop beyond the interval fails, and the report says what can slip through", async () => {
  const relaxed = await run(flipping(9, 7), { noise: "rows" });
  expect(gateOf(relaxed, "recall")).toMatchObject({ status: "warn", excuse: "noise" });
  expect(findingOf(relaxed, "noise-allowance")).toMatchObject({
    severity: "notice",
    message: expect.stringMatching(/with a `min`/),
  });
  expect(statuses(await run(flipping(30, 2), { noise: "rows" })).recall).toBe("fail");
  expect(statuses(await run(flipping(30, 2), { noise: "rows", tolerance: 0.22 })).recall).toBe("warn");
});

test.each([
  [5, 0, "warn", "3.1%"],
  [6, 0, "fail", "1.6%"],
  [7, 1, "warn", "3.5%"],
  [8, 1, "fail", "2%"],
])("%d broken and %d fixed rows get the exact test: %s", async (broken, fixed, status, chance) => {
  // Changes on negative rows cannot move recall, so they do not buy it an interval.
  const evaluation = await run([...flipping(broken, fixed), [0, 1, 0, 50]], { noise: "rows" });
  expect(gateOf(evaluation, "recall")).toMatchObject({ status, reason: expect.stringContaining(` ${chance} `) });
  expect([evaluation.metrics.recall.interval, evaluation.metrics.precision.interval?.length]).toEqual([null, 2]);
});

test.each([
  [5, "warn"],
  [6, "fail"],
])("%d worse values or scores get the exact test: %s", async (changed, status) => {
  const values = (error) =>
    side({
      values: true,
      truth: Array(50).fill(0),
      predicted: range(50).map((row) => (row < changed ? error + row : 1)),
    });
  expect(statuses(await compare(values(1), values(2), { noise: "rows", plugins: [squaredError] })).root).toBe(status);
  const truth = range(40).map((row) => Number(row < 20));
  const scored = (low) =>
    side({ truth, predicted: truth, scores: truth.map((label, row) => (row < changed ? low : 0.3 + 0.4 * label)) });
  expect(
    statuses(await compare(scored(0.7), scored(0.1), { noise: "rows", gates: [{ metric: "roc_auc" }] })).roc_auc,
  ).toBe(status);
});

test("a metric that ignores weights gets no interval, and stays strict", async () => {
  const compute = ({ truth, predicted }) => truth.filter((label, row) => label === predicted[row]).length;
  const plugins = [
    { name: "p", metrics: [{ id: "hits", title: "Hits", input: "labels", better: "higher", gated: true, compute }] },
  ];
  const evaluation = await run(flipping(9, 7), { noise: "rows", plugins });
  expect(evaluation.metrics.hits).toMatchObject({ interval: null, noInterval: expect.stringMatching(/weights/) });
  expect(gateOf(evaluation, "hits")).toMatchObject({
    status: "fail",
    reason: expect.stringMatching(/Noise cannot be allowed for/),
  });
});

test("a gate over many classes is widened", async () => {
  const cells = range(20).flatMap((label) => [
    [label, label, label, 200],
    [label, label, 99, label === 0 ? 30 : 15],
    [label, 99, label, 15],
  ]);
  const statusWith = async (label) =>
    statuses(await run(cells, { noise: "rows", gates: [{ metric: "recall", class: label }] }))["recall[class=0]"];
  expect([await statusWith(0), await statusWith("*")]).toEqual(["fail", "warn"]);
});

/** One run for each number of hits among 100 positive rows, with every other run's rows reversed. */
function runsOf(...hits) {
  const rows = hits.flatMap((hit, seed) =>
    (seed % 2 ? range(100).reverse() : range(100)).map((id) => ({ id, seed, predicted: Number(id < hit) })),
  );
  return {
    ids: rows.map(({ id }) => id),
    runs: rows.map(({ seed }) => seed),
    truth: rows.map(() => 1),
    predicted: rows.map(({ predicted }) => predicted),
  };
}

test("noise: runs allows t · s · √(1/k + 1/j)", async () => {
  const margin = 4.302652729749 * 0.02 * Math.sqrt(1 / 3 + 1 / 2);
  const within = await compare(side(runsOf(88, 90, 92)), side(runsOf(82, 83)), { noise: "runs" });
  expect(within.metrics.recall.interval).toEqual(
    [-0.075 - margin, -0.075 + margin].map((end) => expect.closeTo(end, 8)),
  );
  expect([statuses(within).recall, within.flips, within.rows, findingOf(within, "runs-lost").severity]).toEqual([
    "warn",
    null,
    100,
    "warning",
  ]);
  expect(statuses(await compare(side(runsOf(88, 90, 92)), side(runsOf(82, 82)), { noise: "runs" })).recall).toBe(
    "fail",
  );
});

test("runs must be enough, and cover one test set", async () => {
  await expect(compare(side(runsOf(88, 90)), side(runsOf(80)), { noise: "runs" })).rejects.toThrow(/at least 3 runs/);
  await expect(compare(side(runsOf(90)), side(pick(runsOf(80, 80), range(199))))).rejects.toThrow(
    /runs `0` and `1` do not hold the same rows/,
  );
});

test("a rare class is told how many rows it needs", async () => {
  const evaluation = await run([
    [1, 1, 0, 1],
    [1, 1, 1, 19],
    [0, 0, 0, 980],
  ]);
  expect(findingOf(evaluation, "small-test-set").data).toMatchObject({
    label: "1",
    support: 20,
    rowsNeeded: 157,
    detectableDrop: expect.closeTo(0.392),
  });
  const large = await run(answers.bootstrap.cells);
  expect(findingOf(large, "small-test-set")).toBeUndefined();
  expect(findingOf(large, "detectable-drop").data.drops.f1).toBeCloseTo(0.714 * width(large.metrics.f1), 3);
});

test("noise: runs is widened over classes", async () => {
  const seeds = (...hits) => {
    const rows = hits.flatMap((hit, seed) =>
      range(1000).map((id) => ({ seed, label: id % 10, right: id / 10 < (id % 10 === 0 ? hit : 88 + 2 * (seed % 3)) })),
    );
    return side({
      runs: rows.map(({ seed }) => seed),
      truth: rows.map(({ label }) => label),
      predicted: rows.map(({ label, right }) => (right ? label : 99)),
    });
  };
  const statusWith = async (label) =>
    statuses(
      await compare(seeds(88, 90, 92), seeds(80, 80, 80), {
        noise: "runs",
        gates: [{ metric: "recall", class: label }],
      }),
    )["recall[class=0]"];
  expect([await statusWith(0), await statusWith("*")]).toEqual(["fail", "warn"]);
});

test("the influence of average precision is its derivative in each row's weight", () => {
  const metric = CORE_METRICS.find(({ id }) => id === "average_precision");
  const [truth, scores, weights] = [
    [1, 0, 1, 1, 0, 0, 1],
    [0.9, 0.8, 0.8, 0.5, 0.5, 0.2, 0.1],
    [1, 2, 0.5, 1, 3, 1, 2],
  ];
  const valueWith = (row, step) =>
    metric.compute(scoredSample(truth, scores, { weights: weights.with(row, weights[row] + step) }));
  const slopes = range(7).map((row) => expect.closeTo((valueWith(row, 1e-6) - valueWith(row, -1e-6)) / 2e-6, 7));
  expect([...metric.influence(scoredSample(truth, scores, { weights }))]).toEqual(slopes);
});
