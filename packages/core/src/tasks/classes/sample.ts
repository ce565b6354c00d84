import { InputError } from "../../error.js";
import type { ClassPredictions } from "../../rows/predictions.js";
import type { ClassSample, ScoreColumn } from "../../rows/sample.js";
import { quote, quoteList } from "../../wording.js";
import { sharedColumns } from "../samples/sample.js";
import { fromLogits } from "./logits.js";
import { positiveScores } from "./score-columns.js";
import { meetsThreshold } from "./thresholds.js";
import { labelsIn, type Vocabulary } from "./vocabulary.js";

/** Why a file's scores cannot be told apart by class, if they cannot. */
export function unusableScores(file: ClassPredictions, { task, positive, labels, pair }: Vocabulary): string | null {
  const columns = file.scores?.columns ?? [];
  if (columns.length === 0) return null;
  if (columns.length > 1) {
    const scored = new Set(columns.map(({ label }) => label));
    const missing = labelsIn(file.labels, file.truth).filter((label) => !scored.has(label));
    return missing.length > 0
      ? `${quote(file.source)} has no score column for ${quoteList(missing)}. Save one for each class.`
      : null;
  }
  if (task === "multiclass") {
    return `${quote(file.source)} has one score column, but more than two classes. Save one for each class, such as ${quote(`prob_${labels[0]}`)}.`;
  }
  if (columns[0]!.label !== null || positive !== null) return null;
  const choices = pair.map((label) => quote(labels[label]!)).join(" or ");
  return `The scores in ${quote(file.source)} do not say which class they are for. Set \`positive\` to ${choices}.`;
}

function argmax(scores: ScoreColumn[], length: number): Int32Array {
  const best = new Float64Array(length).fill(-Infinity);
  const labels = new Int32Array(length);
  for (const { label, raw } of scores) {
    for (let row = 0; row < length; row++) {
      if (raw[row]! <= best[row]!) continue;
      best[row] = raw[row]!;
      labels[row] = label;
    }
  }
  return labels;
}

function thresholdProblem(file: ClassPredictions, { task, positive }: Vocabulary): string | null {
  if (!file.scores)
    return `${quote(file.source)} has no scores. Save them in a column \`score\`, or remove \`threshold\`.`;
  if (task === "multiclass" || file.scores.columns.length > 2) {
    return "there are more than two classes, where the highest score wins. Remove `threshold`.";
  }
  return positive === null ? "there is no positive class for it to apply to. Set `positive`." : null;
}

/** Numbers a file's labels by `classes`, and derives its predictions from the scores where the settings call for it. */
export function sampleOfClasses(file: ClassPredictions, classes: Vocabulary, threshold?: number): ClassSample {
  const { labels, pair, ...averaging } = classes;
  const codeByLabel = new Map(labels.map((label, code) => [label, code]));
  const codes = Int32Array.from(file.labels, (label) => codeByLabel.get(label)!);
  const unchanged = codes.every((code, own) => code === own);
  const recode = (column: Int32Array): Int32Array => (unchanged ? column : column.map((own) => codes[own]!));

  const unusable = unusableScores(file, classes);
  const problem = threshold === undefined ? null : thresholdProblem(file, classes);
  if (problem) throw new InputError(`\`threshold\` is set, but ${problem}`, { file: file.source });
  if (unusable && (threshold !== undefined || !file.predicted)) throw new InputError(unusable, { file: file.source });

  let scores: ScoreColumn[] | null = null;
  if (file.scores && !unusable) {
    const columns = file.scores.columns
      .map(({ label, values }) => ({ label: label === null ? classes.positive! : codeByLabel.get(label)!, values }))
      .sort((a, b) => a.label - b.label);
    scores = file.scores.logits
      ? fromLogits(columns)
      : columns.map(({ label, values }) => ({ label, probabilities: values, raw: values }));
  }
  const truth = recode(file.truth);
  const sample = { ...sharedColumns(file), ...averaging, labels, truth, predicted: truth, threshold: null, scores };
  if (file.predicted && threshold === undefined) return { ...sample, predicted: recode(file.predicted) };
  if (!scores)
    throw new InputError(`${quote(file.source)} holds neither predictions nor scores.`, { file: file.source });

  const cuttable = classes.task === "binary" && scores.length <= 2;
  const cut = (cuttable && positiveScores(sample)) || (scores.length === 1 ? scores[0] : undefined);
  if (!cut) return { ...sample, predicted: argmax(scores, file.length) };
  const other = pair.find((label) => label !== cut.label)!;
  const from = threshold ?? 0.5;
  const predicted = new Int32Array(file.length);
  for (let row = 0; row < file.length; row++)
    predicted[row] = meetsThreshold(cut.probabilities[row]!, from) ? cut.label : other;
  return { ...sample, predicted, threshold: from };
}
