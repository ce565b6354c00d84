// How a query is kept in predgate's columns.
import type { Shape, TaskRows } from "@predgate/core";
import { judgeRanking, type Query } from "./metrics.js";
import type { Options } from "./options.js";
import { compareBytes, type Judgements, type Ranked } from "./ranking.js";

type Judged = { doc: string; grade: number };

export const JUDGEMENTS_SHAPE: Shape = { list: { record: { doc: "text", grade: "number" } } };
export const RANKING_SHAPE: Shape = {
  list: { record: { doc: "text", rank: "number", byRank: "number", withRepeats: "number" } },
};

/** Stands for all the judgements of a query that has no relevant document, and tells it from a query with none. */
const NOTHING_RELEVANT: Judged = { doc: "", grade: 0 };

/**
 * The one form of a query's truth, whatever the file's: the documents with a gain, sorted by id. A document that was
 * judged irrelevant counts as one that was never judged, so adding such judgements is no change of the test set.
 */
export function packJudgements(judgements: Judgements): Judged[] {
  const gains = [...judgements].filter(([, grade]) => grade > 0).map(([doc, grade]) => ({ doc, grade }));
  if (gains.length === 0 && judgements.size > 0) return [NOTHING_RELEVANT];
  return gains.sort((a, b) => compareBytes(a.doc, b.doc));
}

export function readJudgements(rows: TaskRows, row: number): Judgements {
  return new Map((rows.cell("label", row) as Judged[]).map(({ doc, grade }) => [doc, grade]));
}

/** Under a second reading, the rows were read before its option was set, and hold its places apart. */
export function readRanking(rows: TaskRows, row: number, { order, duplicates }: Options): Ranked[] {
  const ranking = rows.cell("prediction", row) as Ranked[];
  const byRank = order === "rank" ? rows.cell("byRank", row) : null;
  const places = (byRank ?? (duplicates === "keep" ? rows.cell("withRepeats", row) : null)) as number[] | null;
  if (!places?.[0]) return ranking;
  return ranking.map(({ doc }, index) => ({ doc, rank: places[index]! })).sort((a, b) => a.rank - b.rank);
}

export function readQuery(rows: TaskRows, row: number, options: Options): Query {
  return judgeRanking(readJudgements(rows, row), readRanking(rows, row, options), options.relevantFrom);
}

export function isJudged(rows: TaskRows, row: number): boolean {
  return (rows.cell("label", row) as Judged[]).length > 0;
}
