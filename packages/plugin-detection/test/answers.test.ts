// The answers are pycocotools', and `reference/make_answers.py` writes them.
import { detectionMetrics } from "@predgate/plugin-detection";
import { expect, test } from "vitest";
import { readSegmentation } from "../src/cells/segmentation.js";
import { decodeRuns, encodeMask, maskOfRuns } from "../src/shapes/masks.js";
import { heads, near, run } from "./files.js";
import answers from "./reference/answers.json" with { type: "json" };

test.each(answers.cases)("random case %# of $shape", async ({ shape, truth, results, metrics, classes }) => {
  const found = await run({ truth, p: results }, { "task-options": { shape } });
  expect(heads(found)).toMatchObject(near(metrics));
  expect(Object.fromEntries(found.classes.map((each) => [each.label, each.metrics.map.head]))).toEqual(near(classes));
});

test("polygons are drawn to the same pixels, and a mask survives being kept as text", () => {
  for (const { parts, counts } of answers.polygons) {
    const { mask } = readSegmentation(parts, { width: 13, height: 11 });
    expect([parts, mask]).toEqual([parts, maskOfRuns(decodeRuns(counts))]);
    expect(maskOfRuns(decodeRuns(encodeMask(mask)))).toEqual(mask);
  }
});

const truth = [
  { boxes: [[0, 0, 10, 10]], labels: ["cat"] },
  {
    boxes: [
      [0, 0, 50, 50],
      [60, 0, 99, 50],
    ],
    labels: ["cat", "dog"],
  },
];
const found = [
  {
    boxes: [
      [0, 0, 10, 8],
      [30, 30, 40, 40],
    ],
    labels: ["cat", "cat"],
    scores: [0.5, 0.9],
  },
  { boxes: [[0, 0, 50, 45]], labels: ["cat"], scores: [0.2] },
];

test("on plain arrays, the threshold and `iou` move precision and recall but not mAP", () => {
  const { metrics, classes } = detectionMetrics(truth, found);
  expect([metrics.precision, metrics.recall, classes.dog.map]).toEqual([1 / 2, 1 / 3, 0]);
  expect(metrics.map_50).toBeCloseTo(1 / 3, 12);
  const other = detectionMetrics(truth, found, { threshold: 0.2, iou: 0.85 }).metrics;
  expect([other.precision, other.recall, other.map]).toEqual([1 / 3, 1 / 3, metrics.map]);
});

test("an image of weight 0 is left out, with the classes that only it holds", () => {
  const { metrics } = detectionMetrics(truth, found, { weights: [0.3, 0] });
  expect(metrics).toEqual(near(detectionMetrics(truth.slice(0, 1), found.slice(0, 1)).metrics));
});

test("`max-detections` cuts each image and class for mAP alone", () => {
  const { metrics } = detectionMetrics(truth, found, { "max-detections": 1 });
  expect([metrics.mar_small, metrics.recall]).toEqual([0, 1 / 3]);
});
