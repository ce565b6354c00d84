// Finds the true label, the prediction and the score, for classes and regression.
import { type InputError, quote, quoteList } from "@predgate/core";
import { ignoreBadInput } from "@predgate/core/internal";
import { isNumber } from "../bytes/decimal.js";
import type { NumberColumn, OutcomeColumn } from "../columns/column.js";
import { asNumbers } from "../columns/numbers.js";
import { outcomeCollector } from "../columns/outcomes.js";
import type { RowSource } from "../formats/source.js";
import { isMissing } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { findClassColumns } from "./class-columns.js";
import { type Frame, readLater } from "./frame.js";
import { type LabelSets, spell } from "./labels.js";
import { refuseFields } from "./not-labels.js";
import { labelTest, readOpeningRows } from "./opening-rows.js";
import { detectRole, type Plan, type Plans, planColumns, spareColumns, takenColumns } from "./plan.js";
import {
  candidatesFor,
  columnsFound,
  detectedRole,
  fallbackCandidates,
  findFavourite,
  tiedColumns,
  usualCandidates,
} from "./roles.js";
import { hasFractions } from "./task.js";

/** Whether an error says that a file has no true label, or neither a prediction nor a score. */
export function lacksRole(error: unknown): boolean {
  return error instanceof Error && "lacksRole" in error;
}

function noColumn(plans: Plans, source: RowSource, what: string, fix: string): InputError {
  const [{ roles, source: main }, truth] = plans;
  const sentences = [`no column holds the ${what}.`, columnsFound(source) + (source.explain?.("") ?? ""), fix];
  if (roles.prediction === undefined && !truth && !main.headerless)
    sentences.push(
      "To gate a number that each row has, such as a pass or a latency, name it in `measures` (`--measure`).",
    );
  return Object.assign(errorAt({ file: source.name }, sentences.join(" ")), { lacksRole: true });
}

/** The error for a file with no prediction. Columns that score other classes than the truth's are the likely cause. */
export function noPrediction(plans: Plans, trueLabels?: string[]): InputError {
  const { source } = plans[0];
  if (!trueLabels) return noColumn(plans, source, "prediction", "Name it with `prediction-column`.");
  const scored = source.columns.flatMap(
    (name) => /^\.?(?:pred(?:iction)?|prob\w*?|score)_(.+)$/i.exec(name)?.[1] ?? [],
  );
  const fixes = ["Name it with `prediction-column` or `score-column`."];
  if (scored.length > 1) {
    fixes.push(
      `Some columns seem to score ${quoteList(scored, 5)}, but the true labels are ${quoteList(trueLabels, 5)}.`,
    );
    fixes.push("Spell the classes in one way.");
  }
  return noColumn(plans, source, "prediction", fixes.join(" "));
}

/** The opening lines of a file with no header. */
async function readBareLines({ source }: Plan): Promise<string[]> {
  const [lines = []] = await readOpeningRows(source, source.headerless ? [0] : []);
  return lines;
}

function noTruth(plans: Plans): InputError {
  const [main, truth] = plans;
  const { source } = truth ?? main;
  const byName = source.headerless ? "Add a header such as `label,prediction`" : "Name it with `label-column`";
  const fix = truth ? `${byName}.` : `${byName}, or give the true labels' file as \`truth\`.`;
  return noColumn(plans, source, "true label", fix);
}

/** With a separate truth file, a file's only column besides the id takes the role. */
function giveOnlyColumn(plan: Plan, role: "label" | "prediction"): void {
  const isId = (name: string) => /^(?:index|idx)$/i.test(name) || detectedRole(name) === "id";
  const spare = spareColumns(plan).filter((index) => !isId(plan.source.columns[index]!));
  if (spare.length === 1) plan.roles[role] ??= spare[0]!;
}

function refuseLabelAsPrediction(main: Plan, options: ReadOptions): void {
  const [label] = usualCandidates(main.source, "label", takenColumns(main));
  if (label === undefined || main.roles.prediction !== undefined || options.scoreColumn !== undefined) return;
  if (main.roles.score === undefined) return;
  const message =
    `${quote(main.source.columns[label]!)} may be the prediction or a copy of the truth. Name it with ` +
    `\`prediction-column\`, or use the scores alone with \`score-column\`. ${columnsFound(main.source)}`;
  throw errorAt({ file: main.source.name }, message);
}

function toLabelSets(cells: string[]): LabelSets {
  const labels = [...new Set(cells.map(spell))];
  return { labels, trueLabels: labels };
}

/** A harness may save a `target` beside its measures. Where nothing predicts it, its cells need not be valid labels. */
async function refuseBareTruth(plans: Plans): Promise<void> {
  const [main, truth = main] = plans;
  if (main.roles.prediction !== undefined || main.roles.score !== undefined) return;
  const [cells = []] = await readOpeningRows(truth.source, [truth.roles.label!]);
  if (!findClassColumns(main, toLabelSets(cells))) throw noPrediction(plans);
}

/** Plans every column of a file of classes or values. Among several predictions, `choosePrediction` decides later. */
export async function planOutcomes(sources: [RowSource, RowSource?], options: ReadOptions): Promise<Plans> {
  const plans = planColumns(sources, options, ["label", "prediction", "score"]);
  const [main, truth] = plans;
  const measures = [...main.measures.values()];
  if (measures.includes(main.roles.score!)) {
    const message = `\`score-column\` and \`measures\` both name ${quote(options.scoreColumn!)}. Remove one of them.`;
    throw errorAt({ file: main.source.name }, message);
  }
  detectRole("label", plans, options);
  const candidates = candidatesFor(main.source, "prediction", takenColumns(main));
  if (candidates.length > 0) {
    main.roles.prediction ??= findFavourite(main.source, "prediction", candidates) ?? candidates[0];
  }
  detectRole("score", plans, options, measures);
  if (truth) {
    refuseFields(main.source, await readBareLines(main));
    giveOnlyColumn(truth, "label");
    if (main.roles.score === undefined) giveOnlyColumn(main, "prediction");
    refuseLabelAsPrediction(main, options);
  }
  if ((truth ?? main).roles.label === undefined) throw noTruth(plans);
  if (measures.length > 0) await refuseBareTruth(plans);
  return plans;
}

interface PossiblePrediction {
  index: number;
  column: OutcomeColumn;
}

const isScoreLike = (column: OutcomeColumn): boolean =>
  hasFractions(column) || (column.kind === "numbers" && column.vectors.length > 1);

/** Whether a column can be the predicted class: it has no fractions, and names a true label. */
function holdsLabels(column: OutcomeColumn, truth: OutcomeColumn): boolean {
  if (column.kind !== "text" || truth.kind !== "text" || hasFractions(column)) return false;
  return column.values.map(spell).some(labelTest(truth.values.map(spell)));
}

/** Beside a truth of several whole numbers, such as ratings, fractions beyond [0, 1] are a regression's values. */
function areQuantities(fractions: OutcomeColumn, truth: OutcomeColumn, options: ReadOptions): boolean {
  if (options.task || options.logits || truth.kind !== "text") return false;
  if (truth.values.length <= 2 || !truth.values.every(isNumber)) return false;
  const { vectors } = asNumbers(fractions);
  return vectors.length === 1 && vectors[0]!.some((value) => value < 0 || value > 1);
}

async function readCandidates(indexes: number[], { source }: Plan, frame: Frame): Promise<PossiblePrediction[]> {
  const candidates: PossiblePrediction[] = [];
  for (const index of indexes) {
    const reading = readLater(source, [index], (origin) => outcomeCollector(origin, "prediction-column"), frame.kept);
    const [column] = (await reading.catch(ignoreBadInput)) ?? [];
    if (column) candidates.push({ index, column });
  }
  return candidates;
}

/**
 * Settles the prediction among the columns whose names suggest it. Labels beat fractions, which become the score.
 * A fallback name, such as `forecast`, gives way to the file's scores unless it holds labels.
 */
export async function choosePrediction(
  plan: Plan,
  frame: Frame,
  options: ReadOptions,
): Promise<{ prediction?: OutcomeColumn; score?: NumberColumn }> {
  const { source, roles } = plan;
  const { prediction, score } = frame.columns;
  const truth = frame.columns.label!;
  if (!prediction || options.predictionColumn !== undefined) return { prediction, score };
  const planned = roles.prediction!;
  const taken = new Set([...takenColumns(plan)].filter((index) => index !== planned));
  const usual = usualCandidates(source, "prediction", taken);
  const fallbacks = fallbackCandidates(source, "prediction", taken);
  const named = usual.length > 0 ? usual : fallbacks;
  const isTie = named.length > 1 && findFavourite(source, "prediction", named) === undefined;
  const hasClasses = options.task !== "regression" && truth.kind === "text" && !hasFractions(truth);
  if (!hasClasses && isTie) throw tiedColumns(source, "prediction", named);
  const isSettled = usual.length > 0 && !isTie && !isScoreLike(prediction);
  if (!hasClasses || named.length === 0 || isSettled) return { prediction, score };

  const rivals = [...usual, ...fallbacks].filter((index) => index !== planned);
  const candidates = [{ index: planned, column: prediction }, ...(await readCandidates(rivals, plan, frame))];
  const fractions = candidates.filter(({ index, column }) => named.includes(index) && isScoreLike(column));
  const allLabels = candidates.filter(({ column }) => holdsLabels(column, truth));
  const usualLabels = allLabels.filter(({ index }) => usual.includes(index));
  const labels = usualLabels.length > 0 ? usualLabels : allLabels;
  const fraction = fractions.find(({ index }) => index === planned && !isTie) ?? fractions[0];
  const isClear = labels.length === 1 && (!isTie || named.length - fractions.length <= 1);
  if (isClear && !(fraction && areQuantities(fraction.column, truth, options))) {
    roles.prediction = labels[0]!.index;
    const isMeasure = [...plan.measures.values()].includes(fraction?.index ?? -1);
    if (score || !fraction || isMeasure) return { prediction: labels[0]!.column, score };
    roles.score = fraction.index;
    return { prediction: labels[0]!.column, score: asNumbers(fraction.column) };
  }
  if (usual.length === 0) {
    delete roles.prediction;
    const isWholeTruth = truth.values.filter((value) => !isMissing(value)).every(isNumber) && truth.values.length > 2;
    const hasScores = (score && !isWholeTruth) || findClassColumns(plan, toLabelSets(truth.values));
    if (hasScores) return { score };
    roles.prediction = planned;
  }
  if (isTie) throw tiedColumns(source, "prediction", named);
  return { prediction, score };
}
