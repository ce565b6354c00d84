import type { Glance, Recognition } from "@predgate/core";

const ANSWERS: Recognition = { kind: "answers and their references", settings: { task: "answers" } };

const isNumber = (cell: unknown): boolean => typeof cell !== "object" && Number.isFinite(Number(cell));

export function recogniseAnswers({ predictions, truth = predictions }: Glance): Recognition | undefined {
  const outputs = predictions.cells(["prediction", "output", "response", "prediction_text"]);
  const truths = truth.cells(["answer", "answers", "expected", "references", "reference"]);
  const isText = (cell: unknown): boolean => cell === null || typeof cell !== "object";
  if (truths.length === 0 || outputs.length === 0 || !outputs.every(isText)) return undefined;
  const usualTruth = truth.find([], "label");
  if (usualTruth === undefined) return ANSWERS;
  // `expected` beside `prediction` is also a name for class labels and for a regression's values.
  const isFreeText = new Set(truths.map(String)).size > truths.length / 2 && !truths.every(isNumber);
  const isAnswers = /^expected$/i.test(usualTruth) && (isFreeText || !predictions.find([], "prediction"));
  return isAnswers ? ANSWERS : undefined;
}
