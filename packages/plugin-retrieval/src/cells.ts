// One query's judgements or documents, as a list or a mapping holds them.
import { InputError, quote } from "@predgate/core";
import { listDocuments } from "./documents.js";
import type { Options } from "./options.js";
import { type Judgements, type Ranking, rankLines, rankList } from "./ranking.js";

export const RELEVANT_NAMES = ["relevant", "relevant_ids", "relevant_docs", "reference_context_ids", "qrels"];
export const RETRIEVED_NAMES = ["retrieved", "retrieved_ids", "retrieved_docs", "retrieved_context_ids", "ranking"];

/** The keys of a document that a list holds as an object. */
const ID_KEYS = ["id", "doc_id", "docid", "document_id", "doc", "_id", "key"];
const GRADE_KEYS = ["grade", "relevance", "score", "value"];

function isMapping(cell: unknown): cell is Record<string, unknown> {
  return typeof cell === "object" && cell !== null && !Array.isArray(cell);
}

function describe(cell: unknown): string {
  return quote(typeof cell === "object" ? JSON.stringify(cell) : String(cell));
}

function pickField(item: Record<string, unknown>, keys: string[]): unknown {
  const key = keys.find((name) => name in item);
  return key === undefined ? undefined : item[key];
}

/** Ids are text, so the number 7 and the text "7" are one document. */
function parseId(item: unknown): string {
  const id = isMapping(item) ? pickField(item, ID_KEYS) : item;
  if ((typeof id === "string" && id !== "") || Number.isSafeInteger(id)) return String(id);
  throw new InputError(`${describe(item)} is not a document id. Give a text, or a whole number of up to 15 digits.`);
}

/** NaN for anything but a number or its text. */
function toNumber(cell: unknown): number {
  return typeof cell === "number" || (typeof cell === "string" && cell.trim() !== "") ? Number(cell) : Number.NaN;
}

function parseGrade(doc: string, grade: unknown): number {
  if (typeof grade === "boolean" || Number.isFinite(toNumber(grade))) return Number(grade);
  throw new InputError(`the grade of ${quote(doc)} is ${describe(grade)}. Give a number, such as 0 or 1.`);
}

function parseScore(doc: string, score: unknown): number {
  if (!Number.isNaN(toNumber(score))) return Number(score);
  throw new InputError(`the score of ${quote(doc)} is ${describe(score)}. Give a number.`);
}

/** A lone id is a list of one, unless it may be several ids that were joined. */
function listItems(cell: unknown): unknown[] {
  if (Array.isArray(cell)) return cell;
  if (cell === "") return [];
  if (typeof cell === "number" || (typeof cell === "string" && !/[\s,;|[]/.test(cell))) return [cell];
  throw new InputError(`${describe(cell)} is not a list of documents. Write it as \`["d1", "d2"]\`.`);
}

/** Parquet gives every row's mapping the keys of all rows, with null for those that it did not have. */
function listEntries(mapping: Record<string, unknown>): [string, unknown][] {
  return Object.entries(mapping).filter(([, value]) => value !== null);
}

/** Reads `{ doc: grade }`, or a list of documents, each of which has grade 1 unless it gives its own. */
export function parseJudgements(cell: unknown): Judgements {
  if (isMapping(cell)) return new Map(listEntries(cell).map(([doc, grade]) => [doc, parseGrade(doc, grade)]));
  const judgements: Judgements = new Map();
  for (const item of listItems(cell)) {
    const doc = parseId(item);
    const given = isMapping(item) ? pickField(item, GRADE_KEYS) : undefined;
    const grade = given === undefined ? 1 : parseGrade(doc, given);
    if ((judgements.get(doc) ?? grade) !== grade) {
      throw new InputError(`the document ${quote(doc)} has two different grades. Keep one.`);
    }
    judgements.set(doc, grade);
  }
  return judgements;
}

export const NO_RANKS = "the option `order` is `rank`, but these documents have only scores. Save each one's rank too.";

/** Reads `{ doc: score }`, or a list in rank order. */
export function parseRanking(cell: unknown, options: Options): Ranking {
  if (!isMapping(cell)) return rankList(listItems(cell).map(parseId), options);
  if (options.order === "rank") throw new InputError(NO_RANKS);
  const entries = listEntries(cell);
  const docs = listDocuments(entries.map(([doc]) => doc));
  const scores = entries.map(([doc, score]) => parseScore(doc, score));
  return rankLines(docs, scores, undefined, options);
}
