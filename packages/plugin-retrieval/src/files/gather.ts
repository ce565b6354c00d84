import { type Finding, type Gathering, isInputError, quoteList, type TaskFile } from "@predgate/core";
import { parseJudgements, parseRanking } from "../cells.js";
import { countQueries, noteUnjudged } from "../explain.js";
import { type Options, readOptions } from "../options.js";
import { compareBytes, type Judgements, keepTopAndRelevant, type Ranking, rankList } from "../ranking.js";
import { packJudgements } from "../rows.js";
import type { Entries } from "./entry.js";
import { type Content, findLayout, type Layout } from "./layout.js";
import { readJudgementLines, readRunLines } from "./lines.js";
import { isNested, readNested, readTable } from "./lists.js";
import { collectOtherColumns, type OtherColumns } from "./other-columns.js";

const NO_QUERIES = "there are no queries. Did the step that writes it fail?";

/** `table` is an ordinary table, with a row for each query. */
type Form = Layout | "nested" | "table";

function findForm({ opening }: TaskFile, content: Content): Form {
  return isNested(opening) ? "nested" : (findLayout(opening, content) ?? "table");
}

function readRun(file: TaskFile, form: Form, options: Options, others?: OtherColumns): Promise<Entries<Ranking>> {
  const parse = (cell: unknown): Ranking => parseRanking(cell, options);
  if (form === "table") return readTable(file, "prediction", parse);
  return form === "nested" ? readNested(file, parse) : readRunLines(file, form, options, others);
}

function readTruth(file: TaskFile, form: Form): Promise<Entries<Judgements>> {
  if (form === "table") return readTable(file, "label", parseJudgements);
  return form === "nested" ? readNested(file, parseJudgements) : readJudgementLines(file, form);
}

/**
 * Two tables are left to predgate's own join, unless one has queries that the other lacks.
 * That join also reads tables with no ids, and words any error.
 */
async function haveOtherQueries(predictions: TaskFile, truth: TaskFile): Promise<boolean> {
  try {
    const judged = new Set((await truth.rows("label")).map(({ id }) => id));
    const run = await predictions.rows("prediction");
    return run.length !== judged.size || run.some(({ id }) => !judged.has(id));
  } catch (error) {
    if (isInputError(error)) return false;
    throw error;
  }
}

function noteUnanswered(ids: string[]): Finding {
  return {
    code: "missing-queries",
    severity: "notice",
    title: "Queries missing from the run",
    message: `The run lacks ${countQueries(ids.length)} of the judgements, and scores 0 there: ${quoteList(ids, 5)}.`,
    data: { queries: ids.length },
  };
}

/** Makes a row of each judged query, from a run and its judgements in two files. */
export async function gatherQueries({ predictions, truth, settings, add, note }: Gathering): Promise<boolean> {
  const options = readOptions(settings);
  const runForm = findForm(predictions, "run");
  const truthForm = truth ? findForm(truth, "judgements") : "table";
  const areTables = runForm === "table" && truthForm === "table";
  if (areTables && !(truth && (await haveOtherQueries(predictions, truth)))) return false;
  if (!truth) throw predictions.errorAt(undefined, "a run holds no judgements. Name their file with `truth`.");

  const judged = await readTruth(truth, truthForm);
  const others = typeof runForm === "object" && runForm.others?.length ? collectOtherColumns(runForm) : undefined;
  const run = await readRun(predictions, runForm, options, others);
  const columns = others?.ofRun();
  if (judged.size === 0) throw truth.errorAt(undefined, NO_QUERIES);
  if (run.size === 0) throw predictions.errorAt(undefined, NO_QUERIES);
  const unanswered: string[] = [];
  // The order of the files' lines is no part of the test set.
  for (const id of [...judged.keys()].sort(compareBytes)) {
    const judgements = judged.get(id)!.read();
    if (judgements.size === 0) continue;
    const answer = run.get(id);
    run.delete(id);
    if (!answer) unanswered.push(id);
    const ranking = answer?.read() ?? rankList([], options);
    const cells = { label: packJudgements(judgements), prediction: keepTopAndRelevant(ranking, judgements) };
    // predgate compares a table's cells by itself.
    const unread =
      runForm === "table" ? undefined : { prediction: { ...others?.ofQuery(id), score: ranking.scores ?? null } };
    add(cells, { id, line: answer?.line, parsed: true, unpredicted: !answer, columns, unread });
  }
  // A fault in a query with no judgement is still a fault of the run.
  for (const unjudged of run.values()) unjudged.read();
  if (unanswered.length > 0) note(noteUnanswered(unanswered));
  if (run.size > 0) note(noteUnjudged(run.size, [...run.keys()]));
  return true;
}
