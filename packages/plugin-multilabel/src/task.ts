import { classMetrics, type TaskDefinition } from "@predgate/core";
import { describeAddedLabels, setAddedLabelsAside } from "./added-labels.js";
import { arrangeSets } from "./arrange.js";
import { ITEMS, parseLabels } from "./cells.js";
import { checkColumns, checkLabels } from "./findings.js";
import { rankingMetrics } from "./ranking.js";
import { ROW_METRICS, SUMS, scoreSets } from "./scorer.js";
import { listLabels, unpackSets } from "./sets.js";

export const TRUTH_NAMES = ["labels", "true_labels"];
export const PREDICTION_NAMES = ["predictions", "predicted_labels", "pred_labels", "preds"];

const LABELS = { shape: ITEMS, wide: true, parse: parseLabels };

export const MULTILABEL: TaskDefinition = {
  id: "multilabel",
  options: ["separator", "labels"],
  uses: ["threshold", "average", "ignore-label"],
  roles: {
    label: { ...LABELS, of: "test-set", names: TRUTH_NAMES },
    prediction: { ...LABELS, of: "model", names: PREDICTION_NAMES },
    text: { of: "context", shape: "text", optional: true, names: ["text", "sentence"] },
    // `arrange` makes these: the labels that a row leaves unjudged, each label's scores, and the truth's columns of 0
    // and 1 that nothing predicts.
    ignored: { of: "test-set", shape: { list: "category" }, optional: true },
    scores: { of: "model", shape: { record: {} }, optional: true },
    unmeasured: { of: "context", shape: { record: {} }, optional: true },
    // Its values name the labels, where each has a column. `align` makes the other two.
    labelColumns: { of: "context", shape: "category", optional: true },
    addedLabel: { of: "context", shape: { list: "category" }, optional: true },
    addedPrediction: { of: "model", shape: { list: "category" }, optional: true },
  },
  arrange: arrangeSets,
  align: setAddedLabelsAside,
  setUp(sides, settings) {
    const classes = listLabels(sides.flatMap(({ columns }) => [columns.label, columns.prediction].map(unpackSets)));
    const hasScores = sides.some(({ columns }) => columns.scores);
    return {
      classes,
      sums: SUMS,
      metrics: [...classMetrics(settings), ...ROW_METRICS, ...(hasScores ? rankingMetrics() : [])],
      scorer: (rows) => scoreSets(rows, classes),
      explain: ({ base, head }) => [
        ...(base
          ? [...checkColumns(base.rows, head.rows), ...describeAddedLabels(base.rows, head.rows, head.picked)]
          : []),
        ...checkLabels(head.rows, settings),
      ],
    };
  },
};
