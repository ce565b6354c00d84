import { type FileScores, type Finding, type InputError, isInputError, plural, quote, quoteList } from "@predgate/core";
import { knownPair } from "@predgate/core/internal";
import type { NumberColumn } from "../columns/column.js";
import { finiteVectors, NumberCollector } from "../columns/numbers.js";
import { looseName } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { type ClassColumn, type ClassColumns, classNamedBy, findClassColumns } from "./class-columns.js";
import { readLater } from "./frame.js";
import { COUNT_AS_WRONG, type CodedLabels } from "./labels.js";
import type { Plan } from "./plan.js";
import { checkRange, checkSums, findBadSum } from "./probabilities.js";

export interface ScoreContext {
  plan: Plan;
  /** The file's rows that are left, where some were dropped. */
  kept: Int32Array | undefined;
  classes: CodedLabels;
  options: ReadOptions;
  findings: Finding[];
  /** Under `missing-prediction: wrong`, 1 for each row without a prediction. Scores that stand in for one add to it. */
  missing?: Uint8Array;
  /** Is told why scores with a gap were left out. */
  onGap(error: InputError): void;
}

export interface Scores {
  /** The columns that they came from, for the report. */
  name: string;
  columns: FileScores["columns"];
}

/** Gives a row without a prediction valid scores, until it is counted as wrong. */
function fillMissingRows(vectors: Float64Array[], missing: Uint8Array, scoresPredict: boolean): void {
  for (let row = 0; row < missing.length; row++) {
    if (scoresPredict && vectors.some((vector) => Number.isNaN(vector[row]))) missing[row] = 1;
    if (missing[row]) for (const vector of vectors) vector[row] = 1 / vectors.length;
  }
}

/** Whether the scores are whole. A gap is an error, unless nobody asked for the scores and the file can do without. */
function settleGaps(columns: NumberColumn[], { classes, options, findings, missing, onGap }: ScoreContext): boolean {
  const scoresPredict = !classes.predicted;
  if (missing) {
    const vectors = columns.flatMap((column) => column.vectors);
    fillMissingRows(vectors, missing, scoresPredict);
  }
  try {
    for (const column of columns) finiteVectors(column, scoresPredict ? COUNT_AS_WRONG : "");
    return true;
  } catch (error) {
    if (!isInputError(error) || scoresPredict || options.scoreColumn !== undefined || options.logits) throw error;
    const title = "The scores were not used";
    findings.push({ code: "scores-unused", severity: "warning", title, message: error.message });
    onGap(error);
    return false;
  }
}

/** A vector is in sorted label order. Where a class never occurs, labels that are positions still fit. */
function vectorLabels(column: NumberColumn, { labels, trueLabels }: CodedLabels): string[] {
  const width = column.vectors.length;
  const fitting = [trueLabels, labels, knownPair(trueLabels, labels)].find((list) => list?.length === width);
  if (fitting) return fitting;
  const positions = column.vectors.map((_, position) => String(position));
  if (trueLabels.every((label) => positions[Number(label)] === label)) return positions;
  const message =
    `there are ${width} scores a row, but ${plural(trueLabels.length, "true class", "true classes")}: ` +
    `${quoteList(trueLabels)}. Save one column for each class, named \`prob_\` and the class.`;
  throw errorAt(column.at(0), message);
}

function fromVectors(column: NumberColumn, context: ScoreContext): Scores | undefined {
  const { classes, options } = context;
  if (!settleGaps([column], context)) return undefined;
  const { vectors } = column;
  const isSplit = vectors.length === 2 && !options.logits && vectors.every((vector) => vector.every(Number.isInteger));
  const row = isSplit && column.at(0).column === undefined ? vectors[1]!.findIndex((value) => value > 1) : -1;
  if (row >= 0) {
    const message =
      "these two whole numbers are not probabilities. If they are one number with a decimal comma, add the header " +
      "`prediction`. If they are two columns, add a header that names both. If they are logits, set `logits`.";
    throw errorAt(column.at(row), message);
  }
  const labels = vectorLabels(column, classes);
  if (!options.logits) {
    for (const vector of vectors) checkRange(vector, column.at);
    checkSums(vectors, column.at);
  }
  return { name: column.name, columns: vectors.map((values, i) => ({ label: labels[i]!, values })) };
}

function fromSingle(column: NumberColumn, context: ScoreContext): Scores | undefined {
  const { classes, options, findings } = context;
  if (classes.trueLabels.length > 2) {
    const reason = `one score a row cannot rank ${classes.trueLabels.length} classes`;
    const place = { file: column.at(0).file, column: column.name };
    if (!classes.predicted) throw errorAt(place, `${reason}. Add the predicted class, or a score for each class.`);
    findings.push(unusedScore(column.name, reason));
    return undefined;
  }
  if (!settleGaps([column], context)) return undefined;
  const values = column.vectors[0]!;
  if (!options.logits) checkRange(values, column.at);
  return { name: column.name, columns: [{ label: classNamedBy(column.name, context.plan, classes) ?? null, values }] };
}

export function unusedScore(column: string, reason: string): Finding {
  const message = `Column ${quote(column)} was not used: ${reason}. For metrics on scores, save one for each class.`;
  return { code: "scores-unused", severity: "info", message };
}

type ReadColumn = ClassColumn & { column: NumberColumn };

/** Which columns score classes is known only once the labels are, so they take a second pass over the file. */
async function readClassColumns(members: ClassColumn[], { plan, kept, options }: ScoreContext): Promise<ReadColumn[]> {
  const indexes = members.map(({ index }) => index);
  const columns = await readLater(plan.source, indexes, (origin) => new NumberCollector(origin), kept, options);
  return columns.map((column, at) => ({ ...members[at]!, column }));
}

const listValues = (read: ReadColumn[]): Float64Array[] => read.map(({ column }) => column.vectors[0]!);

/** A class that never occurs still has its share. Logits give no sum to tell it by, so there the prefix must. */
async function addUnseenClasses(read: ReadColumn[], set: ClassColumns, context: ScoreContext): Promise<ReadColumn[]> {
  const { logits } = context.options;
  if (set.others.length === 0 || (logits ? set.bare : !findBadSum(listValues(read)))) return read;
  const others = await readClassColumns(set.others, context);
  const isWhole = (row: number) => read.every(({ column }) => !Number.isNaN(column.vectors[0]![row]));
  const isScore = (value: number) => (logits ? Number.isFinite(value) : value >= 0 && value <= 1);
  const fits = (value: number, row: number) => isScore(value) || !isWhole(row);
  const wider = [...read, ...others.filter(({ column }) => column.vectors[0]!.every(fits))];
  return logits || !findBadSum(listValues(wider)) ? wider : read;
}

async function fromClassColumns(set: ClassColumns, context: ScoreContext): Promise<Scores | undefined> {
  const read = await addUnseenClasses(await readClassColumns(set.members, context), set, context);
  const columns = read.map(({ column }) => column);
  for (const { index } of read) context.plan.used.add(index);
  const list = columns.find(({ vectors }) => vectors.length > 1);
  if (list) throw errorAt(list.at(0), `the cell holds a list of ${list.vectors.length} values. Save one number a row.`);
  if (!settleGaps(columns, context)) return undefined;
  if (!context.options.logits) {
    for (const column of columns) checkRange(column.vectors[0]!, column.at);
    if (read.length > 1) checkSums(listValues(read), (row) => ({ ...columns[0]!.at(row), column: undefined }));
  }
  const names = columns.map(({ name }) => name);
  return {
    name: names.length > 3 ? `${names[0]} … ${names.at(-1)}` : names.join(", "),
    columns: read.map(({ label, column }) => ({ label, values: column.vectors[0]! })),
  };
}

function chooseClassColumns(score: NumberColumn | undefined, context: ScoreContext): ClassColumns | undefined {
  const { plan, classes, options } = context;
  const isBinary = classes.trueLabels.length <= 2;
  if (options.scoreColumn !== undefined || (score && isBinary && looseName(score.name) === "score")) return undefined;
  const set = findClassColumns(plan, classes);
  if (!set || set.lacking.length === 0) return set;
  const areNeeded = !score && !classes.predicted;
  if (isBinary) return !score && (areNeeded || !set.bare) ? set : undefined;
  if (!areNeeded && (set.bare || set.members.length < 2)) return undefined;
  const names = quoteList(set.members.map(({ index }) => plan.source.columns[index]!));
  const message = `there are scores in ${names}, but none for ${quoteList(set.lacking)}. Save one for every class.`;
  throw errorAt({ file: plan.source.name }, message);
}

/** The file's scores: a vector a row, a column for each class, or a single column. */
export async function readScores(score: NumberColumn | undefined, context: ScoreContext): Promise<Scores | undefined> {
  if (score && score.vectors.length > 1) return fromVectors(score, context);
  const set = chooseClassColumns(score, context);
  if (set) return fromClassColumns(set, context);
  return score && fromSingle(score, context);
}
