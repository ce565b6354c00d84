import { scoredSample } from "@predgate/core";
import { expect, test } from "vitest";
import { diagnosePredictions } from "../src/index.js";
import { codesOf } from "./tables.js";

/** A model that is always right, and saves the top score of class `c` at place `order[c]`. */
function savedAs(order) {
  const truth = Array.from({ length: 20 * order.length }, (_, row) => row % order.length);
  const rest = 0.2 / (order.length - 1);
  const scores = truth.map((label) => order.map((_, place) => (place === order[label] ? 0.8 : rest)));
  const sample = scoredSample(truth, scores);
  return { ...sample, predicted: sample.truth };
}

test.each([[[1, 2, 0]], [[0, 1, 2, 3, 5, 4]]])("scores in the order %j are named, not recalibrated", (order) => {
  expect(codesOf(diagnosePredictions({ head: savedAs(order) }))).toEqual(["scores-misordered"]);
});

test("scores in the right order are judged for calibration", () => {
  expect(codesOf(diagnosePredictions({ head: savedAs([0, 1, 2]) }))).toEqual(["calibration"]);
});

test("a wrong order withholds the tick while it lasts, since every metric of scores is misread", () => {
  const [right, wrong] = [savedAs([0, 1, 2]), savedAs([1, 2, 0])];
  expect(diagnosePredictions({ base: right, head: wrong })[0].doubt).toContain("contradict");
  const [old] = diagnosePredictions({ base: wrong, head: wrong });
  expect([old.severity, old.doubt]).toEqual(["warning", expect.any(String)]);
});
