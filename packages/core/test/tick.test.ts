// The findings that withhold the tick, though no gate fails.
import { compare } from "@predgate/core";
import { expect, test } from "vitest";
import { columnsOf, findingOf, flipping, range, side, sidesOf, squaredError, statuses } from "./sides.js";

const run = (cells, options) => compare(...sidesOf(cells), options);
const doubts = ({ findings }) => findings.flatMap(({ doubt }) => doubt ?? []);
const hasFailed = (evaluation) => Object.values(statuses(evaluation)).includes("fail");

test("a named slice that collapses under a better F1", async () => {
  const cells = (broken) => [
    [1, 1, 0, broken, "br"],
    [1, 1, 1, 40 - broken, "br"],
    [1, 0, 1, 60, "us"],
    [1, 1, 1, 100, "us"],
    [0, 0, 0, 200, "us"],
  ];
  const evaluation = await run(cells(25), { damage: "off" });
  expect([hasFailed(evaluation), doubts(evaluation)]).toEqual([
    false,
    ["recall in `lang=br` dropped from 1.000 to 0.375"],
  ]);
  expect(findingOf(evaluation, "ungated-drop").remedies[0]).toContain('{ metric: recall, slice: "lang=br" }');
  expect(doubts(await run(cells(3)))).toEqual([]);
  const gates = ["f1", "recall"].map((metric) => ({ metric, slice: "lang", tolerance: 1 }));
  expect(doubts(await run(cells(25), { gates }))).toEqual([]);
  const skipping = gates.map((gate) => ({ ...gate, "min-rows": 100 }));
  expect(doubts(await run(cells(25), { gates: skipping }))).toEqual(doubts(evaluation));
});

test("a class that collapses under a better macro F1", async () => {
  const cells = [
    ["a", "a", "b", 20],
    ["a", "a", "a", 30],
    ["b", "c", "b", 45],
    ["b", "b", "b", 5],
    ["c", "c", "c", 50],
  ];
  const evaluation = await run(cells, { damage: "off" });
  expect([hasFailed(evaluation), doubts(evaluation)]).toEqual([false, ["recall of `a` dropped from 1.000 to 0.600"]]);
});

test("precision that was traded for a better F1 is no drop", async () => {
  const evaluation = await run([
    [1, 1, 1, 100],
    [1, 0, 1, 100],
    [0, 0, 1, 50],
    [0, 0, 0, 150],
  ]);
  expect([evaluation.metrics.precision.head, doubts(evaluation)]).toEqual([0.8, []]);
});

test("scores that rank worse, or are lost, behind the same labels", async () => {
  const [base] = columnsOf(flipping(0));
  const scored = { ...base, scores: base.truth.map((label, row) => 0.2 + 0.6 * label + row / 1e4) };
  const scrambled = { ...base, scores: range(200).map((row) => ((row * 37) % 100) / 100) };
  expect(doubts(await compare(side(scored), side(scrambled)))).toEqual([
    expect.stringMatching(/^ROC AUC dropped from 1.000 to 0.5/),
  ]);
  expect(doubts(await compare(side(scored), side(base)))).toEqual([
    "ROC AUC can no longer be measured: the file has no scores",
  ]);
  expect(doubts(await compare(side(base), side(scored)))).toEqual([]);
});

test.each([
  [40, []],
  [10, ["recall is 0.200 on 100 new rows and 0.800 on the others"]],
])("new rows of which %d in 50 positives are found", async (found, expected) => {
  const [base] = columnsOf(flipping(0));
  const more = {
    ids: [...base.ids, ...range(100)],
    truth: [...base.truth, ...range(100).map((row) => Number(row < 50))],
    predicted: [...base.predicted, ...range(100).map((row) => Number(row < found))],
  };
  const evaluation = await compare(side(base), side(more));
  expect([findingOf(evaluation, "rows-added").data.metrics.recall, doubts(evaluation)]).toEqual([found / 50, expected]);
});

test.each([
  [3, 0],
  [60, 1],
])(
  "100 new negative rows, %d of them wrong, are judged by their errors and not by their F1 of 0",
  async (wrong, count) => {
    const [base] = columnsOf(flipping(0));
    const more = {
      ids: [...base.ids, ...range(100)],
      truth: [...base.truth, ...range(100).map(() => 0)],
      predicted: [...base.predicted, ...range(100).map((row) => Number(row < wrong))],
    };
    expect(doubts(await compare(side(base), side(more)))).toHaveLength(count);
  },
);

test("a PR that keeps only its best run", async () => {
  const hits = (count) => range(10).map((row) => Number(row < count));
  const base = {
    truth: Array(30).fill(1),
    predicted: [5, 7, 9].flatMap(hits),
    runs: range(30).map((row) => Math.floor(row / 10)),
  };
  const evaluation = await compare(side(base), side({ truth: Array(10).fill(1), predicted: hits(9) }));
  expect([hasFailed(evaluation), doubts(evaluation)]).toEqual([false, ["the PR keeps 1 of the base's 3 runs"]]);
});

test("naming groups does not hide a slice that has too few of them for an interval", async () => {
  const columns = columnsOf([
    [1, 1, 0, 30, "br"],
    [1, 1, 1, 170, "br"],
    [1, 0, 1, 60, "us"],
    [1, 1, 1, 340, "us"],
    [0, 0, 0, 200, "us"],
  ]);
  const groups = range(800).map((row) => `${row < 200 ? "br" : "us"} ${row % (row < 200 ? 5 : 20)}`);
  const grouped = await compare(...columns.map((own) => side({ ...own, groups })));
  expect(doubts(grouped)).toEqual(["recall in `lang=br` dropped from 1.000 to 0.850"]);
  // The same damage in one group of the five may be that group's luck.
  const inOne = groups.map((group, row) => (row < 30 ? "br 0" : group));
  expect(doubts(await compare(...columns.map((own) => side({ ...own, groups: inOne }))))).toEqual([]);
});

test("a loss that nobody gates must rise far in one slice", async () => {
  const plugins = [{ ...squaredError, metrics: [{ ...squaredError.metrics[0], shown: true }] }];
  const slices = { zone: range(1000).map((row) => (row < 50 ? "north" : "south")) };
  const scored = (north) =>
    side({ truth: Array(1000).fill(1), scores: range(1000).map((row) => (row < 50 ? north : 0.8)), slices });
  const after = async (north, gates) => doubts(await compare(scored(0.8), scored(north), { plugins, gates })).length;
  expect([await after(0.78), await after(0.7), await after(0.78, [{ metric: "squared", tolerance: "5%" }])]).toEqual([
    0, 1, 1,
  ]);
});

test("a warning that the base has too is marked, unless the PR spreads it", async () => {
  const [base] = columnsOf(flipping(0));
  const unsure = (rows) =>
    side({ ...base, predicted: base.predicted.map((label, row) => (row >= 200 - rows ? "?" : label)) });
  const inherited = async (before, after) =>
    findingOf(await compare(unsure(before), unsure(after), { average: "macro" }), "unknown-label").inherited;
  expect([await inherited(3, 4), await inherited(0, 1), await inherited(3, 30)]).toEqual([true, undefined, undefined]);
});
