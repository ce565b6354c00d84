// Making one more row worse never turns a failure into a pass.
import { compare, seededRandom } from "@predgate/core";
import { metricGatesOnly } from "@predgate/core/internal";
import { describe, expect, test } from "vitest";
import { gateOf, range, side, sidesOf, squaredError } from "./sides.js";

const fails = (base, head, options) =>
  metricGatesOnly(side(base), side(head), options).some(({ gate }) => gate.status === "fail");
const choose = (random, items) => items[Math.floor(random() * items.length)];
const SEEDS = range(Number(process.env.PROPERTY_RUNS ?? 8), 30);

/** Worsens the PR step by step, and expects passes, then failures, and never a pass again. */
function expectOneTurn(base, head, options, steps, worsen) {
  let verdicts = "";
  for (let step = 0; step < steps && !verdicts.endsWith("F".repeat(12)); step++) {
    verdicts += fails(base, head, options) ? "F" : ".";
    worsen(step);
  }
  expect(verdicts).toMatch(/^\.*F+$/);
}

describe.each(SEEDS)("seed %d", (seed) => {
  test("labels, with classes, slices, weights or groups", () => {
    const random = seededRandom(seed);
    const [rows, classes, churn] = [
      choose(random, [120, 300]),
      choose(random, [2, 2, 3, 6]),
      choose(random, [0, 0.05, 0.3]),
    ];
    const truth = range(rows).map((row) => row % classes);
    const wrong = (label) => (label + 1 + Math.floor(random() * (classes - 1))) % classes;
    const guess = (label) => (random() < 0.85 ? label : wrong(label));
    const shared = {
      truth,
      slices: { zone: range(rows).map(() => choose(random, ["a", "b", "c", "d"])) },
      ...choose(random, [
        {},
        { weights: truth.map(() => choose(random, [1, 1, 1, 2, 9])) },
        { groups: range(rows).map((row) => row % 29) },
      ]),
    };
    const base = { ...shared, predicted: truth.map(guess) };
    const head = {
      ...shared,
      predicted: base.predicted.map((label, row) => (random() < churn ? guess(truth[row]) : label)),
    };
    const gates = choose(random, [[], [{ metric: "recall", class: "*" }], [{ metric: "f1", slice: "zone" }]]);
    expectOneTurn(base, head, { noise: "rows", tolerance: choose(random, [0, 0.02, 0.05]), gates }, 100, () => {
      const row = choose(
        random,
        range(rows).filter((row) => head.predicted[row] === truth[row]),
      );
      head.predicted[row] = wrong(truth[row]);
    });
  });

  test("values, with errors of every size", () => {
    const random = seededRandom(seed);
    const [rows, churn] = [choose(random, [40, 300]), choose(random, [0, 0.1, 1])];
    const error = () => random() - random();
    const shared = {
      values: true,
      truth: Array(rows).fill(0),
      ...choose(random, [{}, { groups: range(rows).map((row) => row % 20) }]),
    };
    const base = { ...shared, predicted: range(rows).map(error) };
    const head = { ...shared, predicted: base.predicted.map((value) => (random() < churn ? error() : value)) };
    const options = { noise: "rows", tolerance: choose(random, [0, 0, "2%"]), plugins: [squaredError] };
    expectOneTurn(base, head, options, 300, () => {
      head.predicted[Math.floor(random() * rows)] *= choose(random, [1.01, 1.05, 1.05, 1.2, 1.2, 2, 5]);
    });
  });
});

test("nine, ten and eleven broken rows are all held to the tolerance", async () => {
  const statusWith = async (broken) => {
    const cells = [
      [1, 1, 1, 100 - broken],
      [1, 1, 0, broken],
      [0, 0, 0, 100],
    ];
    return gateOf(await compare(...sidesOf(cells), { noise: "rows", tolerance: 0.05 }), "recall").status[0];
  };
  expect((await Promise.all(range(10, 6).map(statusWith))).join("")).toMatch(/^w{5,6}f+$/);
});

test("breaking rows of other classes does not widen a class's gate", () => {
  const truth = range(1000).map((row) => Math.floor(row / 100));
  const breaking = (others) => ({
    truth,
    predicted: truth.map((label, row) => (row % 100 < (label === 0 ? 7 : others) ? 99 : label)),
  });
  const statusWith = (others) => {
    const gates = metricGatesOnly(side({ truth, predicted: truth }), side(breaking(others)), {
      noise: "rows",
      gates: [{ metric: "recall", class: "*" }],
    });
    return gates.find(({ gate }) => gate.name === "recall[class=0]").gate.status;
  };
  expect([0, 6].map(statusWith)).toEqual(["fail", "fail"]);
});

describe.each([0, 0.1])("harm to every row, which varies by a share of %d, is no noise", (spread) => {
  const random = seededRandom(9);
  const before = (rows) => range(rows).map((row) => 600 + (row % 5));
  const after = (rows) => before(rows).map((value) => value + 300 * (1 + spread * random()));
  const SIZES = range(40, 10);

  test("in a measure", () => {
    const timed = (ms) => ({ ids: range(ms.length), measures: { ms } });
    const rules = { noise: "rows", tolerance: 250, measures: { ms: { better: "lower" } } };
    expect(SIZES.filter((rows) => !fails(timed(before(rows)), timed(after(rows)), rules))).toEqual([]);
  });

  test("in a loss", () => {
    const values = (predicted) => ({ values: true, truth: predicted.map(() => 0), predicted });
    const rules = { noise: "rows", tolerance: 250, plugins: [squaredError] };
    expect(SIZES.filter((rows) => !fails(values(before(rows)), values(after(rows)), rules))).toEqual([]);
  });
});

describe("an outlier is no excuse", () => {
  const random = seededRandom(5);
  const errors = range(500).map(() => random() - random());
  const values = (predicted, more) => ({ values: true, truth: Array(500).fill(0), predicted, ...more });
  const options = { noise: "rows", plugins: [squaredError] };

  test.each([1, 2, 5, 30, 1e3, 1e9])("for slightly larger errors, with one of %d", (size) => {
    expect(fails(values(errors), values(errors.map((error) => 1.02 * error).with(7, size)), options)).toBe(true);
  });

  test.each([
    ["alone", errors],
    ["in an equally good model", errors.toReversed()],
  ])("%s", (_, others) => {
    expect(fails(values(errors), values(others), options)).toBe(false);
    expect(fails(values(errors), values(others.with(7, 1e4)), options)).toBe(true);
  });

  test("between unpaired sides", () => {
    const truth = range(500);
    const base = values(
      truth.map((value, row) => value + errors[row]),
      { truth },
    );
    const head = values(base.predicted.with(7, 1e4).toReversed(), { truth: truth.toReversed() });
    expect(fails(base, head, options)).toBe(true);
  });

  test.each(["mean", "max"])("in a measure's %s", (aggregate) => {
    const timed = (ms) => ({ ids: range(500), measures: { ms } });
    const [ms, rules] = [
      errors.map((error) => 2 + error),
      { noise: "rows", measures: { ms: { aggregate, better: "lower" } } },
    ];
    expect(fails(timed(ms), timed(ms.toReversed()), rules)).toBe(false);
    expect(fails(timed(ms), timed(ms.toReversed().with(7, 1e4)), rules)).toBe(true);
  });

  test("but one flag among none is no outlier", () => {
    const flagged = (count) => ({ ids: range(100), measures: { toxic: range(100).map((row) => Number(row < count)) } });
    const rules = { noise: "rows", measures: { toxic: { better: "lower" } } };
    expect([1, 6].map((count) => fails(flagged(0), flagged(count), rules))).toEqual([false, true]);
  });
});
