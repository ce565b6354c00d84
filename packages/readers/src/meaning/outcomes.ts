// Turns the true label, the prediction and the score into classes or a regression's values.
import { type ClassPredictions, type InputError, type Predictions, quote } from "@predgate/core";
import type { NumberColumn, OutcomeColumn } from "../columns/column.js";
import { asNumbers, finiteNumbers } from "../columns/numbers.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { asConfidence, findAmbiguousScore, seemsConfidence } from "./confidence.js";
import { COUNT_AS_WRONG, settleLabels } from "./labels.js";
import { countAsWrong, fillMissingValues, setAsideMissing } from "./missing-predictions.js";
import { refuseLists, refuseSentences } from "./not-labels.js";
import { choosePrediction, noPrediction } from "./outcome-columns.js";
import type { Plans } from "./plan.js";
import { findPossibleTasks } from "./possible-tasks.js";
import type { FileRows } from "./rows.js";
import { readScores } from "./scores.js";
import { asClasses, inferPredictionKind } from "./task.js";
import { refusePredictedLabel } from "./winning-score.js";

/** A single score column beside a prediction. It is the probability of the positive class or of the predicted one. */
interface AmbiguousScore {
  values: Float64Array;
  /** Whether it was read as the probability of the predicted class. */
  isConfidence: boolean;
  /** The predictions under the other meaning. */
  readOtherWay(): ClassPredictions;
}

export interface Outcomes {
  predictions: Predictions;
  ambiguousScore?: AmbiguousScore;
  /** Why the scores were left out. It is the error to give where something needs them. */
  scoreGap?: InputError;
}

interface Columns {
  label: OutcomeColumn;
  prediction?: OutcomeColumn;
  score?: NumberColumn;
}

function readValues(
  label: OutcomeColumn,
  prediction: OutcomeColumn,
  { common }: FileRows,
  options: ReadOptions,
): Outcomes {
  const advice = options.task ? "" : "If these are classes, set `task` to `multiclass`.";
  const truth = finiteNumbers(asNumbers(label), advice);
  const numbers = asNumbers(prediction);
  if (options.missingPrediction) fillMissingValues(numbers, truth, common.findings);
  const predicted = finiteNumbers(numbers, COUNT_AS_WRONG);
  const columns = { label: label.name, prediction: prediction.name, ...common.columns };
  return { predictions: { ...common, kind: "values", truth, predicted, columns } };
}

async function readClasses(columns: Columns, plans: Plans, rows: FileRows, options: ReadOptions): Promise<Outcomes> {
  const { label, prediction, score } = columns;
  const [plan] = plans;
  const { common } = rows;
  const { findings } = common;
  const missing = options.missingPrediction && new Uint8Array(common.length);
  const truth = asClasses(label, "label-column");
  let predicted = prediction && asClasses(prediction, "prediction-column");
  if (predicted && missing) predicted = setAsideMissing(predicted, truth, missing);
  const classes = settleLabels(truth, predicted, findings);
  if (score && !prediction) await refusePredictedLabel(plan, score, classes.labels, options);
  let scoreGap: InputError | undefined;
  const onGap = (error: InputError) => {
    scoreGap = error;
  };
  const scores = await readScores(score, { plan, kept: rows.frame.kept, classes, options, findings, missing, onGap });
  if (!scores && !prediction) throw noPrediction(plans, classes.trueLabels);
  const read: ClassPredictions = {
    ...common,
    kind: "classes",
    labels: classes.labels,
    truth: classes.truth,
    predicted: classes.predicted,
    scores: scores && { logits: options.logits === true, columns: scores.columns },
    columns: {
      label: label.name,
      ...(prediction && { prediction: prediction.name }),
      ...(scores && { score: scores.name }),
      ...common.columns,
    },
  };
  return { ...finishClasses(read, classes.trueLabels, missing, options), scoreGap };
}

/** Gives the score its meaning, counts the missing rows as wrong, and adds the doubts about the task. */
function finishClasses(
  read: ClassPredictions,
  trueLabels: string[],
  missing: Uint8Array | undefined,
  options: ReadOptions,
): Outcomes {
  const values = findAmbiguousScore(read);
  const finish = (isConfidence: boolean): ClassPredictions => {
    const scored = values && isConfidence ? asConfidence(read, values) : read;
    const file = missing ? countAsWrong(scored, trueLabels, missing, options) : scored;
    return options.task ? file : { ...file, findings: [...file.findings!, ...findPossibleTasks(file, trueLabels)] };
  };
  if (!values) return { predictions: finish(false) };
  const isConfidence = seemsConfidence(read, values);
  const readOtherWay = () => finish(!isConfidence);
  return { predictions: finish(isConfidence), ambiguousScore: { values, isConfidence, readOtherWay } };
}

export async function readOutcomes(plans: Plans, rows: FileRows, options: ReadOptions): Promise<Outcomes> {
  const [plan] = plans;
  const label = rows.frame.columns.label!;
  refuseLists(label, true);
  const { prediction, score } = await choosePrediction(plan, rows.frame, options);
  if (prediction) refuseLists(prediction, false);
  if (!options.task) refuseSentences(label, rows.frame);
  const kind = inferPredictionKind(label, prediction, options);
  if (kind === "labels") return readClasses({ label, prediction, score }, plans, rows, options);
  if (!prediction) throw noPrediction(plans);
  if (kind === "values") return readValues(label, prediction, rows, options);
  const isMeasure = [...plan.measures.values()].includes(plan.roles.prediction!);
  if (score && options.scoreColumn === undefined && !isMeasure) {
    const both = `${quote(prediction.name)} and ${quote(score.name)}`;
    throw errorAt({ file: plan.source.name }, `${both} both hold scores. Choose one with \`score-column\`.`);
  }
  return readClasses({ label, score: isMeasure ? score : (score ?? asNumbers(prediction)) }, plans, rows, options);
}
