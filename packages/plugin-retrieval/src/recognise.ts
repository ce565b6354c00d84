import { type FileGlance, type Glance, quote, type Recognition } from "@predgate/core";
import { RELEVANT_NAMES, RETRIEVED_NAMES } from "./cells.js";

const RECOMMENDED_NAMES = ["recommended", "recommendations", "recommended_items"];

/** Whether such a column holds the model's output. Beside a prediction, it may be only the context of an answer. */
function isRanked(file: FileGlance, names: string[]): boolean {
  if (file.find([], "prediction") || !file.cells(names).some(Array.isArray)) return false;
  return file.find(RELEVANT_NAMES) !== undefined || file.cells([], "label").some(Array.isArray);
}

function isRunLine(line: string): boolean {
  const fields = line.trim().split(/[ \t]+/);
  return /^(Q0|0)$/i.test(fields[1] ?? "") && fields.length > 5 && Number.isFinite(Number(fields[4]));
}

/** A YOLO label file or a row of numbers also has a `0` in its second field, but no run's name at its end. */
const namesItsRun = (line: string): boolean => /\sQ0\s/i.test(line) || /[^\d\s.e+-]/.test(line);

function findKind(file: FileGlance): string | undefined {
  const lines = file.lines.filter((line) => !/^\s*(#|$)/.test(line));
  if (lines.length > 0 && lines.every(isRunLine) && lines.some(namesItsRun)) return "a TREC run";
  if (file.find(["retrieved"]) || isRanked(file, RETRIEVED_NAMES)) return "lists of retrieved documents";
  const isNested = /^\s*\{\s*"[^"]*"\s*:\s*\{\s*"[^"]*"\s*:\s*-?\d/.test(file.opening);
  // pandas writes a table in the same shape, by column and then by row.
  const isTable = /"(label|y_true|prediction|y_pred|score|id)"\s*:\s*\{/.test(file.opening);
  const isOneDocument = !/\}\s*\n\s*\{/.test(file.opening);
  return isNested && isOneDocument && !isTable ? "documents' scores by query" : undefined;
}

function recogniseRecommendations(file: FileGlance): Recognition | undefined {
  if (!isRanked(file, RECOMMENDED_NAMES)) return undefined;
  const settings = { task: "retrieval", "prediction-column": file.find(RECOMMENDED_NAMES) };
  return { kind: "lists of recommended items", settings };
}

export function recogniseRetrieval({ predictions, truth, beside }: Glance): Recognition | undefined {
  const kind = findKind(predictions);
  if (!kind) return recogniseRecommendations(predictions);
  const settings = { task: "retrieval" };
  // By custom, a run's judgements lie beside it under a name with `qrel` in it.
  const [qrels, another] = beside.filter((path) => /qrel[^/]*$/i.test(path));
  if (truth || predictions.find(RELEVANT_NAMES) || !qrels || another) return { kind, settings };
  return { kind, settings: { ...settings, truth: qrels }, notes: [`Its judgements are taken from ${quote(qrels)}.`] };
}
