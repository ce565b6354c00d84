import { InputError, quote } from "@predgate/core";
import type { Judgements, Ranked } from "./ranking.js";

const DEFAULT_CUTOFF = 10;

/** All that the metrics need to know of one query. */
export interface Query {
  /** The retrieved documents that have a grade above 0, by rank. */
  found: (Ranked & { grade: number })[];
  /** Every grade above 0, the highest first. */
  ideal: number[];
  /** The least grade of a relevant document. */
  relevantFrom: number;
}

export function judgeRanking(judgements: Judgements, ranking: readonly Ranked[], relevantFrom: number): Query {
  const found: Query["found"] = [];
  for (const { doc, rank } of ranking) {
    const grade = judgements.get(doc) ?? 0;
    if (grade > 0) found.push({ doc, rank, grade });
  }
  const ideal = [...judgements.values()].filter((grade) => grade > 0).sort((a, b) => b - a);
  return { found, ideal, relevantFrom };
}

/** The relevant documents in the top `k`. */
export function findHits({ found, relevantFrom }: Query, k = Infinity): Query["found"] {
  return found.filter(({ rank, grade }) => rank <= k && grade >= relevantFrom);
}

/** As in trec_eval, a query with nothing to find scores 0. */
const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
const countRelevant = ({ ideal, relevantFrom }: Query): number => ideal.filter((grade) => grade >= relevantFrom).length;
const discounted = (grade: number, rank: number): number => grade / Math.log2(rank + 1);

export function recallAt(query: Query, k: number): number {
  return share(findHits(query, k).length, countRelevant(query));
}

export function precisionAt(query: Query, k: number): number {
  return findHits(query, k).length / k;
}

export function hitAt(query: Query, k: number): number {
  return Math.min(1, findHits(query, k).length);
}

export function ndcgAt({ found, ideal }: Query, k: number): number {
  const top = found.filter(({ rank }) => rank <= k);
  const gain = top.reduce((sum, { grade, rank }) => sum + discounted(grade, rank), 0);
  const best = ideal.slice(0, k).reduce((sum, grade, index) => sum + discounted(grade, index + 1), 0);
  return share(gain, best);
}

export function reciprocalRank(query: Query): number {
  const first = findHits(query)[0];
  return first ? 1 / first.rank : 0;
}

export function averagePrecision(query: Query): number {
  const precisions = findHits(query).reduce((sum, { rank }, index) => sum + (index + 1) / rank, 0);
  return share(precisions, countRelevant(query));
}

/** The option `k`: a whole number or a list of them. The command line gives it as text, such as `5,20`. */
export function parseCutoffs(k: unknown = DEFAULT_CUTOFF): number[] {
  const cutoffs = String(k).split(",").map(Number);
  if (typeof k === "boolean" || !cutoffs.every((cutoff) => Number.isSafeInteger(cutoff) && cutoff >= 1)) {
    const fix = "Give a whole number of 1 or more, or a list such as `[10, 100]`.";
    throw new InputError(`The option \`k\` is ${quote(JSON.stringify(k))}. ${fix}`);
  }
  return [...new Set(cutoffs)];
}
