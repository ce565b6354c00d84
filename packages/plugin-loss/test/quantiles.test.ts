import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { wape } from "@predgate/plugin-loss";
import { quantileMetrics } from "@predgate/plugin-loss/quantiles";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([id, value]) => [id, expect.closeTo(value, 12)]));

test("the metrics, worked by hand, with a weight, an end that is hit and quantiles that cross", () => {
  const quantiles = { 0.975: [6, 2, 4], 0.1: [2, 8, 1], 0.5: [4, 4, 2] };
  const { metrics } = quantileMetrics([2, 4, -10], quantiles, { weights: [2, 1, 1] });
  const levels = { pinball_10: (3.6 + 9.9) / 4, pinball_50: (2 + 6) / 4, pinball_97_5: (0.2 + 1.95 + 0.35) / 4 };
  const pinball = Object.values(levels).reduce((a, b) => a + b) / 3;
  expect(metrics).toEqual(
    near({ ...levels, pinball, coverage: 2 / 4, width: 11 / 4, mae: 4, rmse: Math.sqrt(38), wape: 16 / 18 }),
  );
  expect([wape([2, 4, -10], quantiles[0.5], { weights: [2, 1, 1] }), wape([0, 0], [1, 2])]).toEqual([16 / 18, null]);
});

/** A file whose columns are each the truth plus an amount. */
function forecast(shifts) {
  const rows = Array.from({ length: 20 }, (_, row) => [
    row,
    10 + row,
    ...Object.values(shifts).map((shift) => 10 + row + shift * (1 + (row % 3))),
  ]);
  return [["id", "actual", ...Object.keys(shifts)], ...rows].join("\n");
}

async function compare(base, head, settings = {}) {
  const directory = tempFolder();
  writeFileSync(join(directory, "base"), typeof base === "string" ? base : forecast(base));
  writeFileSync(join(directory, "head"), typeof head === "string" ? head : forecast(head));
  const { evaluations, errors } = await compareFiles("base", "head", {
    directory,
    overrides: { task: "quantiles", ...settings },
  });
  const failed = evaluations[0]?.gates.filter(({ status }) => status === "fail").map(({ name }) => name);
  return { ...evaluations[0], failed, error: errors[0]?.message };
}

const USUAL = { q10: -2, q50: 1, q90: 2 };

test.each([[{ P90: 2, p10: -2, "quantile_0.5": 1 }], [{ 0.1: -2, "q0.50": 1, 0.9: 2 }]])(
  "%j is the same forecast",
  async (head) => {
    expect(await compare(USUAL, head)).toMatchObject({ unchanged: true, failed: [] });
  },
);

test.each([
  ["a lost level", USUAL, { q10: -2, q90: 2 }, ["pinball"]],
  ["a lost point forecast, though the median is as good", { ...USUAL, mean: 1 }, USUAL, ["rmse"]],
  ["a worse point forecast", { ...USUAL, forecast: 1 }, { ...USUAL, prediction: 2 }, ["rmse"]],
  ["an added level and point forecast", USUAL, { ...USUAL, q99: 50, mean: 50 }, []],
  ["a worse median in a better forecast", USUAL, { q10: 0, q50: 1.05, q90: 0 }, []],
])("%s fails the right gates", async (_, base, head, failed) => {
  expect((await compare(base, head)).failed).toEqual(failed);
});

test.each([
  [{ q025: -1, q975: 1 }, /`q025` and `q975`.*`quantiles`/],
  [{ q1: -1, q3: 1 }, /quartiles.*`quantiles`/],
  [{ q10: -1, "p0.1": -1 }, /both hold the 10% quantile.*`quantiles`/],
  [{ p0: -1, p1: 1 }, /`p0`.*`quantiles`/],
  [{ low: -1, high: 1 }, /no column holds a quantile.*`quantiles`/],
  ["id,actual,q10\n1,2,inf\n", /line 2/],
  ["id,actual,q10,mean\n1,2,3,\n2,3,4,5\n", /line 2, column `mean`.*empty/],
  [{ low: -1 }, /names `high`/, { quantiles: { 0.1: "low", 0.9: "high" } }],
])("%j is refused", async (file, message, options = {}) => {
  expect((await compare(file, file, { "task-options": options })).error).toMatch(message);
});

test("a measure may still be called `wape`", async () => {
  const file = forecast({ prediction: 0.5, wape: 0 });
  const { metrics } = await compare(file, file, { task: "regression", measures: { wape: { better: "lower" } } });
  expect(metrics.wape.head).toBe(19.5);
});

test("the rows under a quantile are weighed, and a tie with the truth does not make it too high", async () => {
  const sales = (low) => `id,actual,q10,sample_weight\n1,0,${low},6\n2,5,${low},3\n3,9,${low},1\n`;
  const levelsOf = ({ findings }) => findings.find(({ code }) => code === "quantile-levels")?.data.levels;
  expect(levelsOf(await compare(sales(-1), sales(0)))).toBeUndefined();
  expect(levelsOf(await compare(sales(0), sales(6)))).toEqual([{ level: 10, before: 60, after: 90 }]);
});
