import { describe, expect, it } from "vitest";
import { runExperiments } from "../../../bench/diagnostics/tally.js";
import { diagnoseFit } from "../src/index.js";
import { codesOf } from "./tables.js";

describe("the verdict", () => {
  it.each([
    [0.15, 0.16, ["high-bias"]],
    [0.01, 0.11, ["high-variance"]],
    [0.15, 0.3, ["high-bias", "high-variance"]],
    [0.05, 0.055, ["good-fit"]],
    [0, 0.04, ["good-fit"]],
    [0.09, 0.05, ["good-fit"]],
  ])("on training error %d and validation error %d, against a target of 0.05, is %j", (train, validation, codes) => {
    expect(codesOf(diagnoseFit({ train, validation }, { targetError: 0.05 }))).toEqual(codes);
  });

  it("calls a fit good only where the target is met, and without a target says what is known", () => {
    const titleAt = (options) => diagnoseFit({ train: 0.9, validation: 0.981 }, options)[0].title;
    expect(titleAt({ targetError: 1 })).toMatch(/fits well/);
    expect(titleAt({ targetError: 0.8 })).toMatch(/above the target/);
    expect(titleAt({})).toMatch(/No sign of overfitting/);
  });

  it("gives its numbers and the remedies that fit", () => {
    const [bias, variance] = diagnoseFit({ train: 0.25, validation: 0.5 }, { targetError: 0.05 });
    expect(bias.data).toEqual({ train: 0.25, validation: 0.5, gap: 0.25, target: 0.05 });
    expect(bias.remedies.join()).toMatch(/smaller λ/);
    expect(bias.remedies.join()).not.toMatch(/data/);
    expect(variance.remedies.join()).toMatch(/more training data.*larger λ/);
  });

  it("lets a constant predictor establish bias, but never exclude it", () => {
    expect(codesOf(diagnoseFit({ train: 0.5, validation: 0.5, constant: 0.5 }))).toEqual(["high-bias"]);
    const [unclear] = diagnoseFit({ train: 0.1, validation: 0.1, constant: 0.5 });
    expect(unclear).toMatchObject({ code: "fit-unclear", message: expect.stringContaining("Bias cannot be judged") });
  });

  it("is withheld where noise could explain the difference", () => {
    const against = (errors) => codesOf(diagnoseFit(errors, { targetError: 0.1 }));
    expect(against({ train: 0.1, validation: 0.2, validationNoise: 0.05 })).toEqual(["fit-unclear"]);
    expect(against({ train: 0.2, validation: 0.2, trainNoise: 0.05 })).toEqual(["fit-unclear"]);
  });

  it("ignores a gap that is tiny beside what the model has learnt", () => {
    expect(codesOf(diagnoseFit({ train: 0.001, validation: 0.004, constant: 0.5 }))).toEqual(["fit-unclear"]);
  });

  it("follows the cut-offs that it is given", () => {
    const errors = { train: 0.1, validation: 0.12 };
    const strict = { targetError: 0.09, biasMargin: 0.1, varianceMargin: 0.1 };
    expect(codesOf(diagnoseFit(errors, { targetError: 0.09 }))).toEqual(["good-fit"]);
    expect(codesOf(diagnoseFit(errors, strict))).toEqual(["high-bias", "high-variance"]);
  });

  it("refuses an error that is not a number, and a mistyped option", () => {
    expect(() => diagnoseFit({ train: Number.NaN, validation: 1 })).toThrow("`train` is `NaN`");
    expect(() => diagnoseFit({ train: 1, validation: 1 }, { targetErorr: 1 })).toThrow("Did you mean `targetError`?");
  });

  it("names the planted cause in at least 90% of fitted models, and warns of at most 5% of the good ones", async () => {
    const outcomes = await runExperiments(12, 50_000);
    const good = outcomes.filter(({ cause }) => cause === "well fitted");
    expect(outcomes.length).toBeGreaterThanOrEqual(100);
    expect(outcomes.filter(({ right }) => right).length / outcomes.length).toBeGreaterThanOrEqual(0.9);
    expect(good.filter(({ warned }) => warned).length / good.length).toBeLessThanOrEqual(0.05);
  });
});
