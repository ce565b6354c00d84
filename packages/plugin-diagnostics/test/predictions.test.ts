import { atThreshold, classSample, scoredSample, seededRandom, valueSample } from "@predgate/core";
import { describe, expect, it } from "vitest";
import { packIds } from "../../../test/support/ids.js";
import { calibration, diagnosePredictions } from "../src/index.js";
import stored from "./fixtures/scikit-learn.json";
import { codesOf } from "./tables.js";

/** A sample from the cells of its confusion matrix. */
function cells(...counted) {
  const column = (index) => counted.flatMap((cell) => Array(cell[2]).fill(cell[index]));
  return classSample(column(0), column(1));
}
const erring = (wrong, rows) => cells([1, 0, wrong], [1, 1, rows / 2 - wrong], [0, 0, rows / 2]);
const find = (samples, code, options) => diagnosePredictions(samples, options).find((each) => each.code === code);

describe("scores with a ROC AUC under 0.5", () => {
  const truth = [1, 0, 1, 0];
  const reversed = (predicted, scores = [0.9, 0.1, 0.4, 0.2]) => {
    const scored = scoredSample(truth, scores, { positive: 0 });
    const indices = Int32Array.from(predicted, (label) => scored.labels.indexOf(String(label)));
    return find({ head: { ...scored, predicted: indices, threshold: null } }, "scores-reversed");
  };

  it("look like the other class's when they contradict the predictions", () => {
    expect(reversed([1, 0, 0, 0])).toMatchObject({ severity: "warning", message: expect.stringContaining("`prob_1`") });
  });

  it("are left alone when the model is only bad, or predicts one class", () => {
    expect(reversed([0, 1, 1, 1])).toBeUndefined();
    expect(reversed([0, 0, 0, 0])).toBeUndefined();
    expect(reversed([1, 1, 0, 0], [0.9, 0.1, 0.6, 0.3])).toBeUndefined();
  });
});

describe("against a constant", () => {
  it("a model is judged on F1, though accuracy prefers the constant", () => {
    const useful = diagnosePredictions({ head: cells([1, 1, 5], [0, 1, 10], [0, 0, 985]) });
    const data = { accuracy: 0.99, f1: 0.5, majority: { label: "0", share: 0.995, f1: 0 } };
    expect(useful).toMatchObject([{ code: "skewed-classes", data }]);
    const useless = diagnosePredictions({ head: cells([1, 0, 5], [0, 0, 995]) });
    expect(codesOf(useless)).toEqual(["no-better-than-constant", "skewed-classes"]);
  });

  it("many classes are judged on macro F1", () => {
    const head = cells(["a", "a", 20], ["b", "a", 10], ["c", "a", 10]);
    expect(find({ head }, "no-better-than-constant").data.constant).toEqual({
      label: "a",
      f1: expect.closeTo(2 / 9, 9),
    });
    expect(diagnosePredictions({ head: cells(["a", "a", 20], ["b", "b", 10], ["c", "a", 10]) })).toEqual([]);
  });

  it("a regression is judged against its mean", () => {
    const truth = Array.from({ length: 20 }, (_, row) => row % 2);
    const of = (predicted) => codesOf(diagnosePredictions({ head: valueSample(truth, predicted) }));
    expect(of(truth.map(() => 0.5))).toEqual(["no-better-than-constant"]);
    expect(of(truth.map((value) => value * 0.9))).toEqual([]);
  });

  it("nothing is said of a few rows, or of truth that is itself constant", () => {
    expect(diagnosePredictions({ head: cells([1, 0, 1], [0, 0, 9]) })).toEqual([]);
    expect(diagnosePredictions({ head: cells([1, 1, 50]) })).toEqual([]);
    expect(diagnosePredictions({ head: valueSample(Array(30).fill(0.1), Array(30).fill(0.2)) })).toEqual([]);
  });

  it("a fault that the base has too is no warning", () => {
    const head = cells([1, 0, 50], [0, 0, 50]);
    expect(find({ head, base: head }, "no-better-than-constant").severity).toBe("notice");
    expect(find({ head, base: erring(5, 100) }, "no-better-than-constant").severity).toBe("warning");
  });
});

const random = seededRandom(3);
const logits = Array.from({ length: 2000 }, () => 8 * random() - 4);
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
const truth = logits.map((logit) => Number(random() < sigmoid(logit)));
const scoresOf = (change) => logits.map((logit) => sigmoid(change(logit)));
const modelOf = (change) => scoredSample(truth, scoresOf(change));
const base = modelOf((logit) => logit);

describe("threshold-shift", () => {
  it.each([-1.5, 3])("gives a short threshold that restores the base's recall after a shift of %d", (shift) => {
    const { data, message } = find({ base, head: modelOf((logit) => logit + shift) }, "threshold-shift");
    const there = atThreshold(
      truth,
      scoresOf((logit) => logit + shift),
      data.threshold,
    );
    expect(there).toMatchObject({ recall: data.recall, precision: data.precision });
    expect(data.recall).toBeGreaterThanOrEqual(data.base.recall);
    expect(data.threshold).toBeCloseTo(sigmoid(shift), 1);
    expect(String(data.threshold).length).toBeLessThan(8);
    expect(message).toContain("chosen on these same rows");
  });

  it("comes first, with the worse calibration that goes with it as a notice", () => {
    const [first, second] = diagnosePredictions({ base, head: modelOf((logit) => logit - 1.5) });
    expect([first.code, second.code, second.severity]).toEqual(["threshold-shift", "calibration", "notice"]);
  });

  it("is silent when the ranking got worse, or nothing did", () => {
    const head = modelOf((logit) => logit - 1 + 6 * (random() - 0.5));
    expect(find({ base, head }, "threshold-shift")).toBeUndefined();
    expect(find({ base, head }, "threshold-shift", { rankingMargin: 1 })).toBeDefined();
    expect(find({ base, head: base }, "threshold-shift")).toBeUndefined();
  });
});

describe("threshold-trade-off", () => {
  it("names the threshold with the best F1", () => {
    const labels = Array.from({ length: 20 }, (_, row) => row % 2);
    const head = scoredSample(
      labels,
      labels.map((label) => (label ? 0.235 : 0.22)),
    );
    expect(find({ head }, "threshold-trade-off").data.best).toMatchObject({ threshold: 0.23, f1: 1 });
  });

  it("has each side's precision and recall at five thresholds", () => {
    const { table } = find({ base, head: modelOf((logit) => logit - 1) }, "threshold-trade-off");
    const [before, after] = [0, 1].map((shift) =>
      atThreshold(
        truth,
        scoresOf((logit) => logit - shift),
        0.3,
      ),
    );
    expect(table.columns).toEqual(["Threshold", "Base precision", "Base recall", "PR precision", "PR recall"]);
    expect(table.rows[1]).toEqual(["0.3", before.precision, before.recall, after.precision, after.recall]);
  });
});

describe("calibration", () => {
  it("has scikit-learn's bins", () => {
    const { truth, scores, observed, predicted } = stored.calibration;
    const { bins } = calibration(truth, scores);
    expect(bins.map((bin) => bin.observed)).toEqual(observed.map((value) => expect.closeTo(value, 9)));
    expect(bins.map((bin) => bin.predicted)).toEqual(predicted.map((value) => expect.closeTo(value, 9)));
  });

  it("weighs each bin's error by its share", () => {
    expect(calibration([1, 0, 0], [0.9, 0.9, 0.2], { weights: [1, 1, 2] }).error).toBeCloseTo(
      0.5 * 0.4 + 0.5 * 0.2,
      12,
    );
    expect(calibration([], [])).toBeNull();
    expect(() => calibration([1], [1], { bins: 0 })).toThrow("`bins` is `0`");
  });

  it("judges many classes by the probability of the predicted one", () => {
    const { bins } = calibration(["a", "b", "c", "a"], Array(4).fill([0.8, 0.1, 0.1]));
    expect(bins).toEqual([{ from: 0.7, to: 0.8, share: 1, predicted: 0.8, observed: 0.5 }]);
  });

  it.each([
    [(logit) => 4 * logit, "overconfident"],
    [(logit) => logit / 4, "underconfident"],
    [(logit) => logit - 2, "too low"],
  ])("warns when it gets clearly worse, and says which way (%#)", (change, word) => {
    const finding = find({ base, head: { ...modelOf(change), predicted: base.predicted } }, "calibration");
    expect(finding).toMatchObject({ severity: "warning", message: expect.stringContaining(word) });
    expect(finding.chart.series.map(({ name }) => name)).toEqual(["Base", "PR", "Perfect"]);
  });

  it("finds no fault with true probabilities, whose error is about what chance gives", () => {
    const { severity, remedies, data } = find({ base, head: base }, "calibration");
    expect([severity, remedies]).toEqual(["info", undefined]);
    expect(data.head.error / data.head.noise).toBeGreaterThan(0.5);
  });
});

describe("splits", () => {
  const codes = (splits, options) =>
    codesOf(diagnosePredictions({ head: splits.validation ?? splits.test, splits }, options));

  it("have their errors side by side, with the verdict from training and validation", () => {
    const splits = { train: erring(6, 600), validation: erring(40, 200), test: erring(2, 200) };
    const [verdict, { table }] = diagnosePredictions({ head: splits.validation, splits });
    expect(verdict).toMatchObject({ code: "high-variance", data: { train: 0.01, validation: 0.2 } });
    expect(table.rows.map((row) => row.slice(0, 3))).toEqual([
      ["train", "600", 0.01],
      ["validation", "200", 0.2],
      ["test", "200", 0.01],
    ]);
  });

  it("use the test rows where there are no validation rows", () => {
    const splits = { train: erring(120, 600), test: erring(42, 200) };
    expect(codes(splits, { targetError: 0.05 })).toEqual(["high-bias", "split-errors"]);
    expect(codes(splits, { targetError: 0.2 })).toEqual(["good-fit", "split-errors"]);
  });

  it("give no verdict without training rows, or on a few rows", () => {
    expect(codes({ validation: erring(0, 200), test: erring(50, 200) })).toEqual(["split-errors"]);
    expect(codes({ train: erring(0, 200), validation: erring(3, 10) })).toEqual(["split-errors"]);
  });

  it("do not call a useful model on skewed classes biased", () => {
    const rare = cells([1, 1, 5], [0, 1, 10], [0, 0, 985]);
    const blind = cells([1, 0, 5], [0, 0, 995]);
    expect(codes({ train: rare, validation: rare })).not.toContain("high-bias");
    expect(codes({ train: blind, validation: blind })).toContain("high-bias");
  });

  it("refuse a percentage as the target for their error rate", () => {
    const splits = { train: erring(40, 100), validation: erring(40, 100) };
    expect(() => diagnosePredictions({ head: splits.validation, splits }, { targetError: 5 })).toThrow("write `0.05`");
  });

  it("show variance in a regression with one wild prediction", () => {
    const values = Array.from({ length: 50 }, (_, row) => row);
    const near = values.map((value) => value + 1);
    const splits = { train: valueSample(values, near), validation: valueSample(values, near.with(0, 5000)) };
    expect(codes(splits)).toContain("high-variance");
  });

  it("name the ids that they share, and tell a leak from rows that each split numbers itself", () => {
    const sample = (ids, labels) => ({ ...classSample(labels, labels), ids: packIds(ids) });
    const train = sample(["a", "b", "c"], [0, 1, 1]);
    const leak = (test) => find({ head: test, splits: { train, test } }, "split-leakage");
    expect(leak(sample(["x", "c"], [0, 1])).message).toMatch(/^1 id is in both train and test: `c`. A model looks/);
    expect(leak(sample(["a", "b"], [1, 0])).message).toContain("number its own rows");
    expect(leak(sample(["x", "y"], [0, 1]))).toBeUndefined();
  });
});
