import { compare, evaluate } from "@predgate/core";
import { expect, test } from "vitest";
import { range, side, sidesOf, squaredError } from "./sides.js";

test("classes take turns among the changed rows, the most damaged first", async () => {
  const { changedRows, changedRowsOmitted, changedRowTotals } = await compare(
    ...sidesOf([
      ["a", "a", "b", 2000],
      ["b", "b", "a", 2000],
      ["c", "c", "a", 3000],
      ["a", "c", "a", 10],
    ]),
  );
  expect(changedRows.slice(0, 6).map(({ truth }) => truth)).toEqual(["c", "a", "b", "c", "a", "b"]);
  expect([
    changedRows.length,
    changedRowsOmitted,
    changedRows.filter(({ change }) => change === "fixed").length,
  ]).toEqual([5000, 2010, 10]);
  expect(Object.fromEntries(changedRowTotals.classes)).toEqual({ a: 2010, b: 2000, c: 3000 });
});

test("with scores, the row whose score fell furthest comes first", async () => {
  const scored = (scores) => side({ ids: ["x", "y", "z"], truth: [1, 1, 0], scores });
  const { changedRows } = await compare(scored([0.6, 0.9, 0.1]), scored([0.4, 0.1, 0.1]));
  expect(changedRows.map(({ id }) => id)).toEqual(["y", "x"]);
});

test("where only a metric of scores fails, the rows are those whose scores got worse", async () => {
  const scored = (scores) => side({ ids: ["x", "y", "z"], truth: [1, 1, 0], scores });
  const { changedRows, flips } = await compare(scored([0.9, 0.9, 0.1]), scored([0.95, 0.55, 0.45]), {
    gates: [{ metric: "roc_auc", min: 2 }],
  });
  expect(flips).toEqual({ broken: 0, fixed: 0 });
  expect(changedRows.map(({ id, change, baseScore, score }) => [id, change, baseScore, score]).sort()).toEqual([
    ["x", "better", 0.9, 0.95],
    ["y", "worse", 0.9, 0.55],
    ["z", "worse", 0.1, 0.45],
  ]);
});

test("where a drop that no gate covers makes the headline, the rows follow it", async () => {
  const truth = range(200).map((row) => row % 2);
  const scored = (scores) => side({ truth, predicted: truth, scores });
  const { rowsFollow } = await compare(
    scored(truth),
    scored(truth.map((label, row) => (row < 80 ? 1 - label : label))),
  );
  expect(rowsFollow).toMatchObject({ metric: "roc_auc", worse: 80, better: 0 });
});

test("the residuals keep every outlier, and one side alone lists its worst rows", async () => {
  const values = side({
    values: true,
    truth: Array(9000).fill(0),
    predicted: range(9000).map((row) => (row % 1801 === 7 ? row : 0.5)),
  });
  const { residuals, worstRows } = await evaluate(values, { plugins: [squaredError] });
  expect([residuals.head.length, residuals.head.filter(([predicted]) => predicted > 1).length]).toEqual([1000, 5]);
  expect(worstRows[0]).toEqual({ id: "row 7212", truth: 0, head: 7211, loss: 7211 });
});

test("a PR that moves only its threshold is known as that, and the stops hold both thresholds", async () => {
  const scored = (threshold, top = 0.9) => side({ truth: [1, 1, 0], scores: [top, 0.4, 0.2], threshold });
  const moved = await compare(scored(0.333), scored(0.777));
  expect([moved.thresholdOnly, moved.curves.stops.head.map(({ threshold }) => threshold)]).toEqual([
    true,
    [0.2, 0.333, 0.4, 0.777, 0.9],
  ]);
  expect((await compare(scored(0.333), scored(0.777, 0.8))).thresholdOnly).toBeUndefined();
});
