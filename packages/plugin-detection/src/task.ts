import {
  type Column,
  classMetrics,
  InputError,
  type Picked,
  type Scorer,
  sortLabels,
  type TaskDefinition,
  type TaskRows,
  type TaskSettings,
  type TaskSetup,
} from "@predgate/core";
import { PREDICTION_SHAPE, TRUTH_SHAPE } from "./cells/cells.js";
import { parsePrediction, parseTruth } from "./cells/parse.js";
import { noteCapped, noteScoreFloors } from "./explain/cuts.js";
import { explainChange, explainMistakes, type MatchedRows } from "./explain/findings.js";
import { showImage } from "./explain/show.js";
import { isFound, lossOnFigure, tallyImage, trueBoxes } from "./measure/images.js";
import { type MatchedSide, matchSide } from "./measure/match.js";
import { cocoMetrics, FIGURES } from "./measure/metrics.js";
import { classesIn, fieldsOf, listsIn, numbersIn, readSide } from "./measure/side.js";
import { subsetFinder } from "./measure/subset.js";
import { OPTIONS, OWN_OPTIONS, readOptions } from "./options.js";

/** Applies the side's threshold, and takes the order of the true boxes out of the test set. */
function arrange(rows: TaskRows, { threshold }: TaskSettings): Record<string, Column> {
  if (typeof threshold !== "number") throw new InputError("`threshold` must be one number for the task `detection`.");
  const { offsets, items } = listsIn(rows, "prediction", "score");
  const scores = numbersIn(items);
  // A score that was saved in float32 may have been rounded to just under the threshold.
  const least = Math.min(threshold, Math.fround(threshold));
  const counted = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    for (let at = offsets[row]!; at < offsets[row + 1]! && scores[at]! >= least; at++) counted[row]!++;
  }
  const { place, ...fields } = fieldsOf(rows, "label");
  return {
    ...rows.columns,
    label: { type: "records", fields },
    places: place!,
    counted: { type: "numbers", values: counted },
  };
}

function makeScorer(side: MatchedSide, classes: string[]): Scorer {
  return {
    score: (row, tally) => tallyImage(side, row, tally),
    lossOn(row, metric, label) {
      const figure = FIGURES.find(({ id }) => id === metric);
      return figure && lossOnFigure(side, row, figure, label);
    },
    found: (row) => trueBoxes(side, row).flatMap((box, at) => (isFound(side, row, box) ? [at] : [])),
    show: (row) => showImage(side, row, classes),
  };
}

function setUp(files: TaskRows[], settings: TaskSettings): TaskSetup {
  const options = readOptions(settings);
  const names = files.flatMap((rows) => [...classesIn(rows, "label").values, ...classesIn(rows, "prediction").values]);
  const classes = sortLabels(new Set(names));
  const labels = new Map(classes.map((name, label) => [name, label]));
  const sides = files.map((rows) => matchSide(readSide(rows, labels, options.masks), classes.length, options));
  const finders = sides.map(subsetFinder);
  const sideOf = (rows: TaskRows): MatchedSide => sides[files.indexOf(rows)]!;
  const withSide = (picked: Picked): MatchedRows => ({ ...picked, side: sideOf(picked.rows) });
  const coco = cocoMetrics((rows, picked, size) => sideOf(rows).sizes[size] && finders[files.indexOf(rows)]!(picked));
  return {
    classes,
    metrics: [...coco, ...classMetrics(settings)],
    scorer: (rows) => makeScorer(sideOf(rows), classes),
    explain: ({ base, head, paired }) => [
      ...(base ? noteScoreFloors(sideOf(base.rows), sideOf(head.rows)) : []),
      ...(base
        ? explainChange(withSide(base), withSide(head), paired, classes)
        : explainMistakes(withSide(head), classes)),
      ...noteCapped(sides),
    ],
  };
}

/** The task without its files. Roles with no names are filled by `gather` or `arrange`. */
export const DETECTION: TaskDefinition = {
  id: "detection",
  options: OPTIONS,
  ownOptions: OWN_OPTIONS,
  pathOptions: ["sizes"],
  uses: ["threshold", "average"],
  threshold: 0.25,
  roles: {
    label: { of: "test-set", shape: TRUTH_SHAPE, parse: parseTruth },
    prediction: { of: "model", shape: PREDICTION_SHAPE, parse: parsePrediction },
    counted: { of: "model", shape: "number", optional: true },
    // For a truth in shares, the image's size decides which objects are small, and so is part of the test set.
    scale: { of: "test-set", shape: { list: "number" }, optional: true },
    frame: {
      of: "context",
      shape: { record: { width: "number", height: "number", shares: "number" } },
      optional: true,
    },
    places: { of: "context", shape: { list: "number" }, optional: true },
    image: { of: "context", shape: "text", optional: true, names: ["id", "image_id"] },
    file_name: { of: "context", shape: "text", optional: true, names: ["file_name"] },
  },
  arrange,
  setUp,
};
