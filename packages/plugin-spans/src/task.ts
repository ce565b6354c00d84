import { classMetrics, sortLabels, type TaskDefinition } from "@predgate/core";
import { arrangeSpans } from "./arrange.js";
import { parseCell, parseTokens, TAGS_OR_SPANS } from "./cells.js";
import { gatherSentences } from "./conll.js";
import { explainMistakes } from "./findings.js";
import { scoreSpans } from "./scorer.js";
import { unpackSpans } from "./spans.js";

export const TRUTH_NAMES = [
  "labels",
  "true_tags",
  "true_entities",
  "true_spans",
  "ner_tags",
  "tags",
  "entities",
  "ents",
  "spans",
];
export const PREDICTION_NAMES = [
  "predictions",
  "preds",
  ...["tags", "labels", "entities", "spans"].flatMap((noun) => [`predicted_${noun}`, `pred_${noun}`]),
];

export const SPANS: TaskDefinition = {
  id: "spans",
  options: ["strict", "scheme", "tags"],
  uses: ["average"],
  roles: {
    label: { of: "test-set", shape: TAGS_OR_SPANS, parse: parseCell, names: ["label", ...TRUTH_NAMES] },
    prediction: { of: "model", shape: TAGS_OR_SPANS, parse: parseCell, names: ["prediction", ...PREDICTION_NAMES] },
    text: { of: "context", shape: "text", optional: true, names: ["text", "sentence"] },
    tokens: { of: "context", shape: { list: "text" }, parse: parseTokens, optional: true, names: ["tokens", "words"] },
    // `arrange` counts each row's tags, so that dropping the tokens that a model gets wrong changes the test set.
    length: { of: "test-set", shape: "number", optional: true },
  },
  gather: gatherSentences,
  arrange: arrangeSpans,
  setUp(sides, settings) {
    const columns = sides.flatMap(({ columns: { label, prediction } }) => [label, prediction]);
    const classes = sortLabels(new Set(columns.flatMap((column) => unpackSpans(column).types)));
    return {
      classes,
      metrics: classMetrics(settings),
      scorer: (rows) => scoreSpans(rows, classes),
      explain: explainMistakes,
    };
  },
};
