import { classSample, compareArrays, measure, scoredSample, valueSample } from "@predgate/core";
import { describe, expect, it } from "vitest";
import { packIds } from "../../../test/support/ids.js";
import lossPlugin from "../src/index.js";

const { metrics, diagnose } = lossPlugin();
const idsWhere = (holds) => metrics.filter(holds).map(({ id }) => id);
const findingsOf = (base, head, more = {}) =>
  diagnose({ base, head, paired: base !== null, runs: { base: 1, head: 1 }, gates: [], ...more }, {});

describe("the plugin", () => {
  it("gates RMSE alone, and shows four metrics", () => {
    expect(idsWhere(({ gated }) => gated)).toEqual(["rmse"]);
    expect(idsWhere(({ shown }) => shown)).toEqual(["log_loss", "rmse", "mae", "r2"]);
  });

  it.each(metrics)("names what to use where $id does not suit the task", ({ input, unsuitable }) => {
    expect(unsuitable).toMatch(input === "values" ? /`log_loss`.*`brier`/ : /`mse` or `rmse`/);
  });

  it("takes Huber's δ as an option", () => {
    const huber = lossPlugin({ "huber-delta": 2 }).metrics.find(({ id }) => id === "huber");
    expect(measure(huber, valueSample([0], [5]))).toBe(8);
  });

  it.each([
    [{ huber_delta: 2 }, "There is no option `huber_delta`. Did you mean `huber-delta`?"],
    [{ clip: 2 }, "The only option is `huber-delta`."],
    [{ "huber-delta": "2" }, '`huber-delta` is `"2"`. It must be a number above 0.'],
  ])("refuses the options %j", (options, message) => {
    expect(() => lossPlugin(options)).toThrow(message);
  });
});

describe("loss-grew", () => {
  const truth = [1, 0, 1];
  const base = scoredSample(truth, [0.8, 0.5, 0.5]);
  const head = { ...scoredSample(truth, [0.4, 0.9, 0.9]), ids: packIds(["a", "b", "c"]) };

  it("lists the rows whose log loss grew, worst first", () => {
    const [{ code, severity, data }] = findingsOf(base, head);
    expect([code, severity, data.grown]).toEqual(["loss-grew", "info", 2]);
    expect(data.rows).toEqual([
      { id: "b", truth: "0", base: 0.5, head: expect.closeTo(0.1), growth: expect.closeTo(Math.log(5), 9) },
      { id: "a", truth: "1", base: 0.8, head: 0.4, growth: expect.closeTo(Math.LN2, 9) },
    ]);
  });

  it("keeps the five worst rows of a regression, leaving out those with no weight", () => {
    const zeros = Array(9).fill(0);
    const weights = [1, 1, 1, 1, 0, 1, 1, 1, 1];
    const worse = valueSample(zeros, [3, -8, 1, 5, 99, 2, 7, -4, 0], { weights });
    const [{ data }] = findingsOf(valueSample(zeros, zeros, { weights }), worse);
    expect(data.grown).toBe(7);
    expect(data.rows.map(({ growth }) => growth)).toEqual([64, 49, 25, 16, 9]);
    expect(data.rows[0]).toMatchObject({ id: "row 2", base: 0, head: 8 });
  });

  it("comes forward only when a gate on a loss fails", () => {
    const severity = (metric) => findingsOf(base, head, { gates: [{ metric, status: "fail" }] })[0].severity;
    expect([severity("log_loss"), severity("recall")]).toEqual(["notice", "info"]);
  });

  it("is silent when nothing grew, the rows are unpaired, or there are no scores", () => {
    expect(findingsOf(base, base)).toEqual([]);
    expect(findingsOf(base, head, { paired: false })).toEqual([]);
    expect(findingsOf(classSample(truth, truth), head)).toEqual([]);
    expect(findingsOf(null, null)).toEqual([]);
  });
});

describe("clipped-probabilities", () => {
  it("counts the rows that gave the true class no chance, with counts expanded", () => {
    const counts = Float64Array.of(3, 1, 1);
    const head = { ...scoredSample([1, 0, 1], [0, 1, 1], { weights: counts }), counts };
    expect(findingsOf(null, head)).toMatchObject([{ code: "clipped-probabilities", data: { base: null, head: 4 } }]);
    expect(findingsOf(scoredSample([1, 0, 1], [0, 0, 1]), head)[1].data).toEqual({ base: 1, head: 4 });
  });
});

it.each([
  ["errors that all grow by 15%, within the tolerance, leave no doubt", [1.15, 1.15], false],
  ["small ones that grow by 35% do", [1.35, 1.15], true],
])("%s", async (_, growths, doubt) => {
  const sizes = Array.from({ length: 200 }, (_, row) => row % 2);
  const truth = sizes.map((size, row) => (size ? 10 : 1) * ((row % 7) + 0.5));
  const predict = (factors) =>
    truth.map((value, row) => value + (sizes[row] ? 10 : 1) * factors[sizes[row]] * (1 + (row % 5) / 10));
  const sides = { truth, base: predict([1, 1]), head: predict(growths), slices: { size: sizes } };
  const { gates, findings } = await compareArrays(sides, {
    task: "regression",
    plugins: [lossPlugin()],
    gates: [{ metric: "rmse", tolerance: 1.5 }],
  });
  expect([gates.some(({ status }) => status === "fail"), findings.some((finding) => finding.doubt)]).toEqual([
    false,
    doubt,
  ]);
});

it("a log loss that grows leaves a doubt, though the Brier score stays within its tolerance", async () => {
  const truth = Array.from({ length: 200 }, (_, row) => row % 2);
  const score = (error) => truth.map((label, row) => Math.abs(label - error * (1 + (row % 5) / 10)));
  const { gates, findings } = await compareArrays(
    { truth, base: score(0.2), head: score(0.24) },
    { threshold: 0.5, plugins: [lossPlugin()], gates: [{ metric: "brier", tolerance: "50%" }] },
  );
  expect(gates.find(({ name }) => name === "brier").excuse).toBe("tolerance");
  expect(findings.find(({ code }) => code === "ungated-drop").data.drops[0].name).toBe("log_loss");
});
