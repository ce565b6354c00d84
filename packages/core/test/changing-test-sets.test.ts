// Mended labels, dropped and appended rows, and numbers that are saved again.
import { compare, evaluate, seededRandom } from "@predgate/core";
import { expect, test } from "vitest";
import { columnsOf, findingOf, gateOf, pick, range, side, squaredError, statuses } from "./sides.js";

/** The rows from 0 are right positives, from 400 missed ones, from 500 right negatives, and from 900 false alarms. */
const [BASE] = columnsOf([
  [1, 1, 1, 400],
  [1, 0, 0, 100],
  [0, 0, 0, 400],
  [0, 1, 1, 100],
]);
const flip = (column, rows) => column.map((label, row) => (rows.includes(row) ? 1 - label : label));
const relabel = (rows, columns = BASE) => ({ ...columns, truth: flip(columns.truth, rows) });
const testSet = async (base, head, options) =>
  gateOf(await compare(side(base), side(head), options), "test-set").status;
const FEW = [...range(8, 400), ...range(8, 900)];
const ALLOWING = { maxRelabelled: 0.02 };

test("both sides are scored against the PR's truth, in any order and in every run", async () => {
  const head = relabel(range(300, 100));
  const own = (await evaluate(side(head))).metrics.f1.head;
  const twice = {
    ...pick(BASE, [...range(1000), ...range(1000).reverse()]),
    runs: range(2000).map((row) => +(row >= 1000)),
  };
  for (const base of [BASE, twice]) {
    const evaluation = await compare(side(base), side(pick(head, range(1000).reverse())));
    expect(evaluation).toMatchObject({ rows: 1000, unchanged: false, metrics: { f1: { base: own, head: own } } });
    expect(statuses(evaluation)["test-set"]).toBe("fail");
  }
});

test("a regression's truth too", async () => {
  const base = { values: true, ids: range(4), truth: [1, 2, 3, 4], predicted: [1, 2, 3, 4] };
  const { metrics } = await compare(side(base), side({ ...base, truth: [1, 2, 3, 8] }), { plugins: [squaredError] });
  expect(metrics.root).toMatchObject({ base: 2, head: 2 });
});

test.each([
  ["a few labels", relabel(FEW), "warn"],
  ["too many", relabel([...FEW, ...range(5)]), "fail"],
  ["labels that suit a worse model", { ...relabel(range(10)), predicted: flip(BASE.predicted, range(10)) }, "fail"],
  ["a weight", { ...BASE, weights: range(1000).map((row) => (row === 0 ? 2 : 1)) }, "fail"],
])("`max-relabelled` and %s", async (_, head, status) => {
  expect(await testSet(BASE, head, ALLOWING)).toBe(status);
});

test("it does not cover a class that loses over twice the share, from five rows", async () => {
  const rare = { ...BASE, truth: BASE.truth.map((label, row) => (row < 30 ? 2 : label)) };
  const moved = (rows) => ({ ...rare, truth: rare.truth.map((label, row) => (row < rows ? 1 : label)) });
  expect([await testSet(rare, moved(4), ALLOWING), await testSet(rare, moved(5), ALLOWING)]).toEqual(["warn", "fail"]);
});

test("without ids, it covers rows that stay in order", async () => {
  const { ids: _, ...bare } = BASE;
  const head = relabel(FEW.slice(1), bare);
  expect([await testSet(bare, head, ALLOWING), await testSet(bare, head)]).toEqual(["warn", "fail"]);
});

test.each([
  ["every tenth row", (row) => row % 10 === 0, "warn"],
  ["three wrong rows", (row) => row >= 997, "warn"],
  ["twenty wrong rows", (row) => row >= 980, "fail"],
  ["wrong rows, among as many right ones", (row) => row >= 930 || row < 70, "fail"],
])("`max-dropped` and %s", async (_, isDropped, status) => {
  const kept = range(1000).filter((row) => !isDropped(row));
  expect(await testSet(BASE, pick(BASE, kept), { maxDropped: 0.2 })).toBe(status);
});

test("`max-dropped` does not cover the slowest rows of a measure", async () => {
  const base = { ids: range(200), measures: { ms: range(200).map((row) => 1 + ((row * 37) % 200)) } };
  const options = { maxDropped: 0.2, measures: { ms: { better: "lower" } } };
  const quick = range(200).filter((row) => base.measures.ms[row] < 190);
  expect([
    await testSet(base, pick(base, quick), options),
    await testSet(base, pick(base, range(180)), options),
  ]).toEqual(["fail", "warn"]);
});

test("rows that are appended to a file with no ids are an added part", async () => {
  const { ids: _, ...bare } = BASE;
  const evaluation = await compare(
    side(pick(bare, range(950))),
    side({ ...bare, predicted: flip(bare.predicted, [0]) }),
  );
  expect(evaluation).toMatchObject({ rows: 950, flips: { broken: 1 }, assumed: { pairing: "position" } });
  expect([statuses(evaluation)["test-set"], findingOf(evaluation, "rows-added").data.added]).toEqual(["pass", 50]);
  expect(await testSet(pick(bare, range(950, 50)), bare)).toBe("fail");
});

test("numbers in single precision change nothing, also beside a measure that does change", async () => {
  const random = seededRandom(2);
  const [truth, predicted] = [range(50).map(random), range(50).map(random)];
  const options = { plugins: [squaredError], measures: { ms: { better: "lower" } } };
  const make = (round, ms) =>
    side({ values: true, truth, predicted: predicted.map(round), measures: { ms: truth.map(() => ms) } });
  const [double, single] = [(value) => value, Math.fround];
  for (const [before, after] of [
    [double, single],
    [single, double],
  ]) {
    expect(await compare(make(before, 2), make(after, 2), options)).toMatchObject({
      unchanged: true,
      acceptance: null,
    });
    expect((await compare(make(before, 2), make(after, 1), options)).metrics.root.delta).toBe(0);
  }
});

test("a threshold is met at the file's precision", async () => {
  const { metrics } = await evaluate(
    side({ truth: [1, 0, 0], scores: [Math.fround(0.7), 0.69999999, 0.1], threshold: 0.7 }),
  );
  expect(metrics.f1.head).toBe(1);
});
