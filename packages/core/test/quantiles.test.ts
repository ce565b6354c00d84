import { expect, test } from "vitest";
import { studentQuantile } from "../src/noise/quantiles.js";

// The answers are those of SciPy's t.isf.
test.each([
  [0.025, 1, 12.706204736174705],
  [1e-8, 1, 31830988.61837906],
  [1e-7, 2, 2236.0676420895793],
  [0.025, 2.5, 3.5746548420036834],
  [0.005, 9, 3.2498355415921263],
  [1e-6, 30, 5.871117120418882],
  [0.025, 199, 1.9719565442517537],
  [0.025, 201, 1.971836506779859],
  [1e-7, 10000.0, 5.202983638267279],
  [0.025, 1000000.0, 1.9599663568141072],
  [0.4, 7, 0.2631668613520229],
  [0.025, Infinity, 1.9599639845400547],
  [1e-7, Infinity, 5.199337582192817],
])("the tail %d with %d degrees of freedom starts at %d", (tail, degrees, answer) => {
  expect(studentQuantile(tail, degrees) / answer).toBeCloseTo(1, 9);
});
