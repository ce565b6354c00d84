import { type Glance, quote, type Recognition } from "@predgate/core";
import { holdsAnswersById, holdsArticles } from "./squad.js";

const ANSWERS: Recognition = { kind: "answers and their references", settings: { task: "answers" } };

const MOST_NEIGHBOURS = 20;

const isNumber = (cell: unknown): boolean => typeof cell !== "object" && Number.isFinite(Number(cell));

/** SQuAD's predictions name no truth, but it often lies beside them. */
async function recogniseSquad({ predictions, truth, beside, open }: Glance): Promise<Recognition | undefined> {
  const squad = { ...ANSWERS, kind: "answers by their questions' ids, as in SQuAD" };
  if (truth && holdsArticles(truth.opening)) return ANSWERS;
  if (!holdsAnswersById(predictions.opening) || predictions.rows.length > 1) return undefined;
  if (truth) return squad;
  const found: string[] = [];
  for (const path of beside.filter((name) => /\.json(\.gz)?$/.test(name)).slice(0, MOST_NEIGHBOURS))
    if (holdsArticles((await open(path)).opening)) found.push(path);
  if (found.length !== 1) return { ...squad, refusal: "Name the file of questions with `--truth`." };
  return {
    ...squad,
    settings: { ...squad.settings, truth: found[0] },
    notes: [`Its questions are taken from ${quote(found[0]!)}.`],
  };
}

export async function recogniseAnswers(glance: Glance): Promise<Recognition | undefined> {
  return (await recogniseSquad(glance)) ?? recogniseTable(glance);
}

function recogniseTable({ predictions, truth = predictions }: Glance): Recognition | undefined {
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
