import type { Plugin, Scorer, TaskDefinition, TaskMetric, TaskRows, TaskSettings, TaskSetup } from "@predgate/core";
import { holdsBothKinds, KIND_METRICS, KIND_SUMS, kindOf } from "./abstention.js";
import { parseAnswer, parseReferences } from "./cells.js";
import { explainAnswers, explainNoReferences } from "./explain.js";
import { readNormalise, secondReadings } from "./readings.js";
import { recogniseAnswers } from "./recognise.js";
import { answerLoss, scoreRow, showRow } from "./rows.js";
import { gatherQuestions } from "./squad.js";
import type { Normalise } from "./tokens.js";

const SCORES = [
  { id: "exact_match", title: "Exact match", gated: true },
  { id: "f1", title: "Token F1", gated: true },
  { id: "precision", title: "Token precision", gated: false },
  { id: "recall", title: "Token recall", gated: false },
] as const;

const METRICS = SCORES.map(
  (score): TaskMetric => ({
    ...score,
    better: "higher",
    shown: true,
    fromTotals: ({ sums, rows }) => sums[score.id]! / rows,
  }),
);

function scorer(rows: TaskRows, byKind: boolean, normalise: Normalise): Scorer {
  return {
    score(row, tally) {
      const scores = scoreRow(rows, row, normalise);
      for (const { id } of SCORES) tally.add(id, scores[id]);
      if (byKind) {
        const kind = kindOf(rows, row);
        tally.add(kind.id, scores.f1);
        tally.add(kind.rows, 1);
      }
      return answerLoss(scores);
    },
    show: (row) => showRow(rows, row),
  };
}

function setUp(sides: TaskRows[], settings: TaskSettings): TaskSetup {
  const normalise = readNormalise(settings);
  // With only one kind of question, its metric would repeat `f1`.
  const byKind = sides.some(holdsBothKinds);
  return {
    sums: [...SCORES.map(({ id }) => id), ...(byKind ? KIND_SUMS : [])],
    metrics: [...METRICS, ...(byKind ? KIND_METRICS : [])],
    scorer: (rows) => scorer(rows, byKind, normalise),
    explain: ({ base, head, paired }) => [
      ...explainNoReferences(head),
      ...(base && paired ? explainAnswers(base, head, normalise) : []),
    ],
  };
}

export const ANSWERS: TaskDefinition = {
  id: "answers",
  options: ["normalise"],
  roles: {
    label: {
      of: "test-set",
      names: ["answers", "answer", "expected", "references", "reference"],
      shape: { list: "text" },
      parse: parseReferences,
    },
    prediction: {
      of: "model",
      names: ["prediction", "output", "response", "prediction_text"],
      shape: "text",
      parse: parseAnswer,
    },
    question: {
      of: "context",
      names: ["question", "query", "user_input"],
      shape: "text",
      optional: true,
      parse: (cell) => (typeof cell === "string" ? cell : JSON.stringify(cell)),
    },
  },
  gather: gatherQuestions,
  secondReadings,
  setUp,
};

/** The plugin that gives predgate the task `answers`. */
export const answersPlugin: Plugin = {
  name: "@predgate/plugin-answers",
  tasks: [ANSWERS],
  recognise: recogniseAnswers,
};
