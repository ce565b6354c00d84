import type { TaskRows } from "@predgate/core";
import { type AnswerScores, scoreAnswer, WRONG } from "./score.js";
import { type Normalise, tokenise } from "./tokens.js";

export const readReferences = (rows: TaskRows, row: number): string[] => rows.cell("label", row) as string[];

export const readAnswer = (rows: TaskRows, row: number): string => rows.cell("prediction", row) as string;

/** Whether some reference of the question holds a word. */
export function hasRightAnswer(rows: TaskRows, row: number): boolean {
  return readReferences(rows, row).some((reference) => tokenise(reference, "squad", "keep").length > 0);
}

export function scoreRow(rows: TaskRows, row: number, normalise: Normalise): AnswerScores {
  // A missing answer is wrong even where the empty answer is right.
  if (rows.missing?.[row]) return WRONG;
  return scoreAnswer(readReferences(rows, row), readAnswer(rows, row), normalise);
}

/** 0 for an exact match. It rises when either gated metric falls. */
export function answerLoss(scores: AnswerScores): number {
  return 1 - (scores.exact_match + scores.f1) / 2;
}

const onOneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export function showRow(rows: TaskRows, row: number): { truth: string; output: string; text?: string } {
  const truth = readReferences(rows, row).map(onOneLine).join(" | ") || "(no answer)";
  const output = rows.missing?.[row] ? "(missing)" : onOneLine(readAnswer(rows, row)) || "(empty)";
  const question = rows.cell("question", row);
  return question ? { truth, output, text: onOneLine(String(question)) } : { truth, output };
}
