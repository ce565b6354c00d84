import { type Finding, formatCount, type Picked, plural, quoteList } from "@predgate/core";
import { findHits, ndcgAt, type Query } from "./metrics.js";
import type { Options } from "./options.js";
import { isJudged, readQuery } from "./rows.js";

const LISTED_QUERIES = 5;
const LISTED_DOCUMENTS = 3;

/** A relevant document of the base's top k that the PR ranks lower. `head` is `null` where it is not retrieved. */
type Fall = { doc: string; base: number; head: number | null };

interface Loss {
  position: number;
  /** nDCG on each side. */
  base: number;
  head: number;
  /** The documents that left the top k. */
  fellOut: Fall[];
}

export const countQueries = (count: number): string => plural(count, "query", "queries");

export function noteUnjudged(count: number, ids?: string[]): Finding {
  const names = ids ? `: ${quoteList(ids, LISTED_QUERIES)}` : "";
  return {
    code: "unjudged-queries",
    severity: "notice",
    title: "Queries with no judgement",
    message: `The metrics leave out ${countQueries(count)} with no judgement${names}.`,
    data: { queries: count },
  };
}

/** The highest grade first. */
function findFalls(before: Query, after: Query, k: number): Fall[] {
  const ranks = new Map(after.found.map(({ doc, rank }) => [doc, rank]));
  return findHits(before, k)
    .sort((a, b) => b.grade - a.grade)
    .map(({ doc, rank }) => ({ doc, base: rank, head: ranks.get(doc) ?? null }))
    .filter(({ head }) => head === null || head > k);
}

/** The queries that lost nDCG or recall at `k`, the greatest loss of nDCG first. */
function findLosses(base: Query[], head: Query[], k: number): Loss[] {
  const losses: Loss[] = [];
  head.forEach((after, position) => {
    const before = base[position]!;
    const ndcg = { base: ndcgAt(before, k), head: ndcgAt(after, k) };
    const lostHits = findHits(after, k).length < findHits(before, k).length;
    if (ndcg.head < ndcg.base || lostHits) losses.push({ position, ...ndcg, fellOut: findFalls(before, after, k) });
  });
  return losses.sort((a, b) => b.base - b.head - (a.base - a.head));
}

function noteLosses(losses: Loss[], head: Picked, k: number): Finding {
  const falls = losses.flatMap(({ fellOut }) => fellOut);
  const gone = falls.filter((fall) => fall.head === null).length;
  const worst = losses.slice(0, LISTED_QUERIES);
  const fell = `${plural(falls.length, "relevant document")} fell out of the top ${k}`;
  const retrieved = gone > 0 ? ` (${formatCount(gone)} no longer retrieved at all)` : "";
  return {
    code: "queries-lost",
    severity: "notice",
    title: `Losses in the top ${k}`,
    message: `${countQueries(losses.length)} lost nDCG or recall, and there ${fell}${retrieved}.`,
    data: {
      k,
      worse: losses.length,
      fellOut: falls.length,
      queries: worst.map((loss) => ({
        id: head.name(loss.position),
        base: loss.base,
        head: loss.head,
        fellOut: loss.fellOut.slice(0, LISTED_DOCUMENTS),
      })),
    },
  };
}

const readQueries = ({ rows, picked }: Picked, options: Options): Query[] =>
  Array.from(picked, (row) => readQuery(rows, row, options));

/** Counts the queries that lost at the first cut-off, and at any other that a relevant document fell out of. */
export function explainLosses(base: Picked, head: Picked, options: Options): Finding[] {
  const before = readQueries(base, options);
  const after = readQueries(head, options);
  return options.cutoffs.flatMap((k, index) => {
    const losses = findLosses(before, after, k);
    const worthShowing = losses.some(({ fellOut }) => index === 0 || fellOut.length > 0);
    return worthShowing ? [noteLosses(losses, head, k)] : [];
  });
}

/** With ids that never match the judgements', every metric is 0 on both sides and no gate could fail. */
export function explainNothingFound({ rows, picked }: Picked, options: Options): Finding[] {
  if (picked.some((row) => readQuery(rows, row, options).found.length > 0)) return [];
  return [
    {
      code: "nothing-found",
      severity: "warning",
      title: "No relevant document was retrieved",
      message: "Every metric is 0. The run and the judgements may spell their query or document ids differently.",
      doubt: "no relevant document was retrieved",
    },
  ];
}

/** Counts the rows of a table that have no judgement. They are not among those picked, so they have no name here. */
export function explainUnjudged({ rows }: Picked): Finding[] {
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (!isJudged(rows, row)) count++;
  return count > 0 ? [noteUnjudged(count)] : [];
}
