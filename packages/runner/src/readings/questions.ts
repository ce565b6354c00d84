import { quote } from "@predgate/core";
import { missesAreNear } from "@predgate/readers/internal";
import type { Settings } from "../settings/schema.js";
import type { Choice } from "../settings/write.js";
import { readCountColumns } from "./count-columns.js";
import { readLabelColumns } from "./label-columns.js";
import { mayBePrediction } from "./not-predictions.js";
import { derivesPrediction } from "./second-readings.js";
import { type ClassSide, holdsClasses, type ReadSide } from "./side.js";

const MOST_COLUMNS = 3;

/** The findings that `askAboutTask` puts as questions, so that `init` need not print them too. */
export const ASKED_FINDINGS = ["possible-regression", "possible-spans", "possible-multilabel"];

function askAboutTask({ predictions }: ClassSide): Choice[] {
  const codes = (predictions.findings ?? []).map(({ code }) => code);
  const questions: Choice[] = [];
  if (codes.includes("possible-regression") || missesAreNear(predictions)) {
    questions.push({
      why: "Most misses of these whole numbers are near. Are they quantities? If not, set `task: multiclass`.",
      settings: { task: "regression" },
    });
  }
  if (codes.includes("possible-spans")) {
    questions.push({
      why:
        "The labels look like entity tags. To score whole entities, save a list of tags for each sentence. " +
        "To score tokens, set `task: multiclass`.",
      settings: { task: "spans" },
    });
  }
  if (codes.includes("possible-multilabel")) {
    questions.push({
      why: "Some labels are other labels joined by spaces. May a row have several? If not, set `task: multiclass`.",
      settings: { task: "multilabel", "task-options": { separator: " " } },
    });
  }
  return questions;
}

async function askAboutPrediction(side: ClassSide): Promise<Choice[]> {
  if (!derivesPrediction(side)) return [];
  const columns = [...(await readLabelColumns(side, () => true))].filter(([, column]) =>
    mayBePrediction([[side.predictions, column]]),
  );
  const { labels, truth } = side.predictions;
  const ranked = columns.map(([name, column]) => ({
    name,
    right: truth.reduce((sum, code, row) => sum + Number(labels[code] === column.labels[column.codes[row]!]), 0),
  }));
  ranked.sort((a, b) => b.right - a.right);
  return ranked.slice(0, MOST_COLUMNS).map(({ name }) => ({
    why: `${quote(name)} holds only labels. Is it the prediction? If not, set \`threshold\` to predict from the scores.`,
    settings: { "prediction-column": name },
  }));
}

async function askAboutCount(side: ClassSide): Promise<Choice[]> {
  return [...(await readCountColumns(side)).keys()].slice(0, MOST_COLUMNS).map((name) => ({
    why: `Does ${quote(name)} count the examples in each row? If not, set \`count-column: false\`.`,
    settings: { "count-column": name },
  }));
}

/** The doubts that gate `reading` and the `possible-…` warnings would raise, asked of one file. */
export async function askAboutReading(side: ReadSide, settings: Settings): Promise<Choice[]> {
  if (!holdsClasses(side)) return [];
  return [
    ...(settings.task === undefined ? askAboutTask(side) : []),
    ...(await askAboutPrediction(side)),
    ...(settings["count-column"] === undefined ? await askAboutCount(side) : []),
  ];
}
