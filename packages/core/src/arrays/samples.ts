import { InputError } from "../error.js";
import { canonicalLabel, knownPair, sortLabels } from "../rows/labels.js";
import type { ClassPredictions, FileScores } from "../rows/predictions.js";
import type { ClassSample, ClassSettings, Label, ScoredSample, ValueSample } from "../rows/sample.js";
import { sampleOfClasses } from "../tasks/classes/sample.js";
import { labelsIn, settleVocabulary } from "../tasks/classes/vocabulary.js";
import { quote, quoteList } from "../wording.js";
import { checkLength, checkProbabilities, numberColumn, weightColumn } from "./checks.js";

export interface WeightOptions {
  /** One weight for each row. */
  weights?: ArrayLike<number>;
}

export interface LabelOptions extends WeightOptions, Omit<ClassSettings, "task"> {}

export interface ScoreOptions extends LabelOptions {
  /** The class of each column of a score matrix. Default: the true labels, sorted. */
  labels?: readonly Label[];
  /** Whether the scores are logits. */
  logits?: boolean;
  /** Rows with a probability from here up are predicted positive. Default 0.5. */
  threshold?: number;
}

/** The positive class's score for each row, or for each row one score for each class. */
export type Scores = ArrayLike<number> | ArrayLike<ArrayLike<number>>;

const AVERAGES = ["binary", "macro", "micro", "weighted"];

function labelText(label: Label): string {
  return canonicalLabel(typeof label === "boolean" ? Number(label) : label);
}

function internLabels(name: string, labels: ArrayLike<Label>, known: Map<string, number>): Int32Array {
  const seen = new Map<Label, number>();
  return Int32Array.from(labels, (label, row) => {
    if (seen.has(label)) return seen.get(label)!;
    if (typeof label === "object" || label === undefined || Number.isNaN(label) || labelText(label) === "") {
      throw new InputError(`\`${name}\` has ${quote(String(label))} at index ${row}, which is not a label.`);
    }
    const code = known.get(labelText(label)) ?? known.size;
    known.set(labelText(label), code);
    seen.set(label, code);
    return code;
  });
}

export function packLabels(
  truth: ArrayLike<Label>,
  predicted: ArrayLike<Label> | null,
  options: LabelOptions,
): ClassPredictions {
  if (options.average !== undefined && !AVERAGES.includes(options.average)) {
    throw new InputError(`\`average\` is ${quote(options.average)}. The choices are ${quoteList(AVERAGES)}.`);
  }
  if (options.beta !== undefined && !(options.beta > 0 && Number.isFinite(options.beta))) {
    throw new InputError(`\`beta\` is ${quote(options.beta)}. It must be a number above 0.`);
  }
  if (predicted) checkLength("predicted", predicted, truth.length);
  const known = new Map<string, number>();
  return {
    kind: "classes",
    source: "scores",
    length: truth.length,
    truth: internLabels("truth", truth, known),
    predicted: predicted ? internLabels("predicted", predicted, known) : undefined,
    labels: [...known.keys()],
    weights: weightColumn(options.weights, truth.length),
  };
}

/** A sample of labels, for `measure`: `classSample(["a", "b"], ["a", "a"], { positive: "b" })`. */
export function classSample(
  truth: ArrayLike<Label>,
  predicted: ArrayLike<Label>,
  options: LabelOptions = {},
): ClassSample {
  const file = packLabels(truth, predicted, options);
  return sampleOfClasses(file, settleVocabulary([file], options));
}

function columnLabels(file: ClassPredictions, width: number, given?: readonly Label[]): string[] {
  const truth = sortLabels(labelsIn(file.labels, file.truth));
  const indices = Array.from({ length: width }, (_, index) => String(index));
  const guesses = [truth, indices, knownPair(truth) ?? []];
  const labels = (given ? [given.map(labelText)] : guesses).find(
    (guess) => new Set(guess).size === width && guess.length === width && truth.every((label) => guess.includes(label)),
  );
  if (labels) return labels;
  throw new InputError(
    `\`scores\` has ${width} columns, and the truth holds ${quoteList(truth)}. Name each column's class in \`labels\`.`,
  );
}

function scoreColumns(file: ClassPredictions, scores: Scores, labels?: readonly Label[]): FileScores["columns"] {
  checkLength("scores", scores, file.length);
  const first = scores[0];
  if (typeof first !== "object" || first === null)
    return [{ label: null, values: numberColumn("scores", scores, file.length) }];
  const rows = Array.from(scores as ArrayLike<ArrayLike<number>>);
  const ragged = rows.findIndex((row) => row?.length !== first.length);
  if (ragged >= 0) throw new InputError(`The \`scores\` at index ${ragged} are not a list of ${first.length} numbers.`);
  const names = first.length === 1 ? [null] : columnLabels(file, first.length, labels);
  return names.map((label, k) => ({
    label,
    values: numberColumn(
      "scores",
      rows.map((row) => row[k]),
      file.length,
    ),
  }));
}

export function packScores(truth: ArrayLike<Label>, scores: Scores, options: ScoreOptions): ClassPredictions {
  const file = packLabels(truth, null, options);
  return { ...file, scores: { logits: options.logits ?? false, columns: scoreColumns(file, scores, options.labels) } };
}

/** As `scoredSample`, for scores on any scale: only their order is to be used. */
export function rankedSample(truth: ArrayLike<Label>, scores: Scores, options: ScoreOptions = {}): ScoredSample {
  const file = packScores(truth, scores, options);
  return sampleOfClasses(file, settleVocabulary([file], options), options.threshold) as ScoredSample;
}

/** A sample of probabilities or logits, for `measure`: `scoredSample([1, 0], [0.9, 0.1])`. */
export function scoredSample(truth: ArrayLike<Label>, scores: Scores, options: ScoreOptions = {}): ScoredSample {
  const sample = rankedSample(truth, scores, options);
  checkProbabilities(sample.scores.map(({ probabilities }) => probabilities));
  return sample;
}

/** A sample of a regression, for `measure`: `valueSample([1.5, 2], [1.4, 2.2])`. */
export function valueSample(
  truth: ArrayLike<number>,
  predicted: ArrayLike<number>,
  options: WeightOptions = {},
): ValueSample {
  const { length } = truth;
  return {
    task: "regression",
    length,
    ids: null,
    counts: null,
    slices: {},
    truth: numberColumn("truth", truth, length),
    predicted: numberColumn("predicted", predicted, length),
    weights: weightColumn(options.weights, length) ?? null,
  };
}
