import { compare, evaluate, seededRandom } from "@predgate/core";
import { expect, test } from "vitest";
import { findingOf, gateOf, range, side, squaredError, statuses } from "./sides.js";

const scored = (m, more) => side({ ids: range(m.length), measures: { m }, ...more });
const aggregated = async (aggregate, m, more) =>
  (await evaluate(scored(m, more), { measures: { m: { aggregate } } })).metrics.m.head;
const rules = { measures: { m: {} } };

// NumPy's percentile of the same five numbers.
test.each([
  ["mean", 5.4],
  ["min", 1],
  ["max", 14],
  ["p50", 4],
  ["p95", 12.4],
  ["p12.5", 1.5],
])("%s of 6, 1, 14, 2 and 4 is %d", async (aggregate, value) => {
  expect(await aggregated(aggregate, [6, 1, 14, 2, 4])).toBeCloseTo(value, 12);
  expect(await aggregated(aggregate, [6, 1, 14, 2, 4], { weights: Array(5).fill(0.3) })).toBeCloseTo(value, 12);
  expect(await aggregated(aggregate, [6, Number.NaN, 1, 14, 2, 4, 99], { weights: [1, 1, 1, 1, 1, 1, 0] })).toBeCloseTo(
    value,
    12,
  );
});

test.each([1, 1e-15, 1e-40])("a measure that halves fails at a size of %d, and so does its bound", async (size) => {
  const sized = (factor) => scored(range(20, 1).map((value) => factor * size * value));
  const bounded = { ...rules, gates: [{ metric: "m", min: 10 * size }] };
  expect(statuses(await compare(sized(1), sized(0.5), bounded))).toMatchObject({ m: "fail", "m.min": "fail" });
  expect(statuses(await compare(sized(1), sized(1 - 1e-15), bounded))).toMatchObject({ m: "pass", "m.min": "pass" });
});

test("a count is that many rows in a percentile", async () => {
  expect(await aggregated("p75", [1, 5, 9], { counts: [3, 1, 2] })).toBe(await aggregated("p75", [1, 1, 1, 5, 9, 9]));
});

test("repeats weigh as one example, and each of them has its place in a percentile", async () => {
  expect(await aggregated("mean", [[1, 1, 1], [0]])).toBe(0.5);
  expect(
    await aggregated("p50", [
      [1, 2],
      [3, 10],
    ]),
  ).toBe(2.5);
  expect(
    await aggregated("max", [
      [1, 2],
      [3, 10],
    ]),
  ).toBe(10);
});

test("an unknown aggregate, and a metric's id, are errors", async () => {
  await expect(aggregated("p101", [1])).rejects.toThrow(/aggregate `p101`/);
  const labelled = side({ truth: [1], predicted: [1], measures: { f1: [1] } });
  await expect(evaluate(labelled, { measures: { f1: {} } })).rejects.toThrow(/has the id of a metric/);
});

test("a row broke when its first measure got worse", async () => {
  const evaluation = await compare(scored([1, 1, 0, 0.5]), scored([0, 0.9, 1, 0.5]), rules);
  expect(evaluation).toMatchObject({ task: "measures", flips: { broken: 2, fixed: 1 } });
  expect(evaluation.changedRows.map(({ id, base, head }) => [id, base, head])).toEqual([
    ["0", 1, 0],
    ["1", 1, 0.9],
    ["2", 0, 1],
  ]);
  expect((await compare(scored([1, 1]), scored([0, 1]), { measures: { m: { better: "lower" } } })).flips).toEqual({
    broken: 0,
    fixed: 1,
  });
});

test("both sides are measured on the rows that both scored, and a lost score is a dropped row", async () => {
  const gained = await compare(scored([0.5, Number.NaN, 0.7]), scored([0.5, 1, 0.6]), rules);
  expect([gained.metrics.m.head, statuses(gained)]).toEqual([0.55, { m: "fail", "test-set": "pass" }]);
  for (const [base, head] of [
    [
      [1, 0, 1],
      [1, Number.NaN, 1],
    ],
    [
      [[1], [0, 1], [1]],
      [[1], [1], [1]],
    ],
  ]) {
    const lost = await compare(scored(base), scored(head), rules);
    expect([lost.metrics.m.delta, gateOf(lost, "test-set").reason]).toEqual([
      0,
      expect.stringMatching(/unscored, 1 row \(`1`\)/),
    ]);
    expect(statuses(await compare(scored(base), scored(head), { ...rules, maxDropped: 0.4 }))["test-set"]).toBe("warn");
  }
});

test("a mean gets the paired t interval, over groups where there are groups", async () => {
  const changes = [1, -2, 3, 0.5, 2, -1, 4, 1.5, -0.5, 2.5];
  // SciPy's t.interval of these ten changes.
  const expected = [-0.2467806, 2.4467806].map((end) => expect.closeTo(end, 6));
  expect((await compare(scored(Array(10).fill(0)), scored(changes), rules)).metrics.m.interval).toEqual(expected);
  const groups = range(50).map((row) => row % 10);
  const grouped = await compare(
    scored(Array(50).fill(0), { groups }),
    scored(
      groups.map((group) => changes[group]),
      { groups: range(50) },
    ),
    rules,
  );
  expect(grouped.metrics.m.interval).toEqual(expected);
});

test("under ten groups there is no interval, and the gate stays strict", async () => {
  const values = (error) =>
    side({
      values: true,
      truth: Array(90).fill(0),
      predicted: range(90).map((row) => (row % 2) + error(row)),
      groups: range(90).map((row) => row % 9),
    });
  const evaluation = await compare(
    values(() => 0),
    values((row) => (row % 3) / 100 - 0.009),
    { noise: "rows", plugins: [squaredError] },
  );
  expect(gateOf(evaluation, "root")).toMatchObject({
    status: "fail",
    reason: expect.stringMatching(/needs 10 groups, and these rows are in 9/),
  });
});

test("rows that break together in a few groups prove little", async () => {
  const columns = (broken) => ({
    truth: Array(400).fill(1),
    predicted: range(400).map((row) => Number(row >= broken)),
  });
  const statusWith = async (broken, more) =>
    statuses(await compare(side({ ...columns(0), ...more }), side({ ...columns(broken), ...more }), { noise: "rows" }))
      .recall;
  const groups = range(400).map((row) => Math.floor(row / 20));
  expect([await statusWith(40), await statusWith(40, { groups }), await statusWith(140, { groups })]).toEqual([
    "fail",
    "warn",
    "fail",
  ]);
});

test("a plugin's weighted metric gets about the interval of the same mean", async () => {
  const random = seededRandom(2);
  const values = () => side({ values: true, truth: Array(300).fill(0), predicted: range(300).map(random) });
  const about = { title: "M", input: "values", better: "lower", gated: true };
  const compute = ({ predicted, weights }) =>
    predicted.reduce((sum, value, row) => sum + value * (weights?.[row] ?? 1), 0) /
    (weights?.reduce((a, b) => a + b) ?? predicted.length);
  const metrics = [
    { ...about, id: "whole", compute },
    { ...about, id: "mean", perRow: ({ predicted }) => predicted },
  ];
  const { whole, mean } = (await compare(values(), values(), { plugins: [{ name: "p", metrics }] })).metrics;
  expect(whole.interval).toEqual(mean.interval.map((end) => expect.closeTo(end, 2)));
});

const SKIPPED = Number.NaN;

test("rows that only the PR scored are no part of the change, but count for a bound and withhold the tick", async () => {
  const base = scored(range(90).map((row) => (row < 60 ? 1 : SKIPPED)));
  const head = scored(range(90).map((row) => (row < 60 ? 1 : 0)));
  const evaluation = await compare(base, head, { ...rules, gates: [{ metric: "m", min: 0.9 }] });
  expect(evaluation).toMatchObject({ unchanged: false, metrics: { m: { base: 1, head: 1 } } });
  expect(gateOf(evaluation, "m.min")).toMatchObject({ status: "fail", head: 60 / 90 });
  expect(findingOf(evaluation, "rows-added")).toMatchObject({
    doubt: "`m` is 0.000 on 30 new rows and 1.000 on the others",
    data: { added: 30, metrics: { m: 0 } },
  });
  expect(findingOf(await compare(base, scored(Array(90).fill(1)), rules), "rows-added").doubt).toBeUndefined();
});

test("a row that loses one measure still counts for the other metrics", async () => {
  const truth = range(40).map((row) => row % 2);
  const sideWith = (isBroken) =>
    side({
      ids: range(40),
      truth,
      predicted: truth.map((label, row) => (isBroken(row) ? 0 : label)),
      measures: {
        m: range(40).map((row) => (isBroken(row) ? SKIPPED : row)),
        other: range(40).map((row) => +!isBroken(row)),
      },
    });
  const options = { measures: { m: {}, other: {} }, maxDropped: 0.5 };
  const { metrics, gates } = await compare(
    sideWith(() => false),
    sideWith((row) => row < 8),
    options,
  );
  expect(metrics).toMatchObject({
    recall: { base: 1, head: 0.8 },
    other: { head: 0.8 },
    m: { base: 23.5, head: 23.5 },
  });
  expect(statuses({ gates })).toMatchObject({ recall: "fail", other: "fail", m: "pass", "test-set": "warn" });
});

test("accepting some unscored rows does not accept more of them", async () => {
  const skipping = (rows) => scored(range(40).map((row) => (row < rows ? SKIPPED : 1)));
  const { acceptance } = await compare(skipping(0), skipping(5), rules);
  const accepting = { ...rules, accept: [{ ...acceptance, reason: "The judge is flaky" }] };
  const statusWith = async (rows) => statuses(await compare(skipping(0), skipping(rows), accepting))["test-set"];
  expect([await statusWith(4), await statusWith(5), await statusWith(6)]).toEqual(["accepted", "accepted", "fail"]);
});

test("repeating a row's value, or its repeats in another order, changes no row", async () => {
  const values = range(200).map((row) => 100 + row / 10);
  const repeated = await compare(scored(values.map((v) => [v])), scored(values.map((v) => [v, v, v])), rules);
  const forwards = values.map((v) => [v, v / 3, v * 7, 0.1]);
  const turned = await compare(scored(forwards), scored(forwards.map((row) => row.toReversed())), rules);
  expect([repeated.flips, turned.flips]).toEqual(Array(2).fill({ broken: 0, fixed: 0 }));
});

/** Three runs of 40 rows. */
const inRuns = (score, rows = 40) =>
  side({
    ids: range(3 * rows).map((at) => at % rows),
    runs: range(3 * rows).map((at) => Math.floor(at / rows)),
    measures: { m: range(3 * rows).map((at) => score(at % rows, Math.floor(at / rows))) },
  });

test("a row that fewer of the PR's runs score is dropped", async () => {
  const base = inRuns((row, run) => (row >= 10 ? 1 : run === 2 ? SKIPPED : 0));
  const evaluation = await compare(
    base,
    inRuns((row) => (row >= 10 ? 1 : SKIPPED)),
    rules,
  );
  expect([statuses(evaluation)["test-set"], evaluation.metrics.m.delta]).toEqual(["fail", 0]);
});

test.each([0, 2])("a blank in run %d does not hide the row in the other runs", async (blankRun) => {
  const scoring = (value) => inRuns((row, run) => (row >= 10 ? 1 : run === blankRun ? SKIPPED : value));
  expect((await compare(scoring(1), scoring(0), rules)).metrics.m.head).toBeCloseTo((1 + 0.75 + 0.75) / 3, 12);
  expect(await compare(scoring(1), scoring(1), rules)).toMatchObject({ unchanged: true, findings: [] });
});

test.each([0, 2])("added rows are measured over all the runs, where run %d is bad on them", async (badRun) => {
  const head = inRuns((row, run) => (row >= 40 && run === badRun ? 0 : 1), 80);
  const { doubt } = findingOf(
    await compare(
      inRuns(() => 1),
      head,
      rules,
    ),
    "rows-added",
  );
  expect(doubt).toBe("`m` is 0.667 on 40 new rows and 1.000 on the others");
});

test("`max-dropped` excuses neither changed truth in an unscored row, nor the loss of most of a sparse measure", async () => {
  const sideWith = (truth, score) =>
    side({
      ids: range(200),
      truth: range(200).map(truth),
      predicted: Array(200).fill(1),
      measures: { m: range(200).map(score) },
    });
  const reasonFor = async (head) => {
    const base = sideWith(
      () => 1,
      (row) => (row < 20 ? 1 : SKIPPED),
    );
    const { status, reason } = gateOf(await compare(base, head, { ...rules, maxDropped: 0.1 }), "test-set");
    return `${status}: ${reason}`;
  };
  const scoredFrom = (first) => (row) => (row >= first && row < 20 ? 1 : SKIPPED);
  expect(await reasonFor(sideWith(() => 1, scoredFrom(2)))).toMatch(/^warn/);
  expect(await reasonFor(sideWith((row) => +(row >= 2), scoredFrom(2)))).toMatch(/^fail.*changes the truth of 2 rows/);
  expect(await reasonFor(sideWith(() => 1, scoredFrom(15)))).toMatch(/^fail.*75% of the scores of `m`/);
});
