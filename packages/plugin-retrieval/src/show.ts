// A query in words: its relevant documents, and the rank of each.
import type { MarkedText, Scorer, TaskRows, Tone } from "@predgate/core";
import { findHits } from "./metrics.js";
import type { Options } from "./options.js";
import { readJudgements, readQuery, readRanking } from "./rows.js";

const SHOWN_DOCUMENTS = 30;

type Beside = Parameters<NonNullable<Scorer["show"]>>[1];
type Item = { text: string; mark?: Tone };

function listItems(items: Item[]): Exclude<MarkedText, string> {
  const shown = items.slice(0, SHOWN_DOCUMENTS).map(({ text, mark }) => (mark ? { text, mark } : text));
  if (items.length > shown.length) shown.push("…");
  return shown.flatMap((piece, index) => (index > 0 ? [", ", piece] : [piece]));
}

/** The rank of a relevant document, which is infinite where it is not retrieved. */
function rankReader(rows: TaskRows, row: number, options: Options): (doc: string) => number {
  const ranks = new Map(findHits(readQuery(rows, row, options)).map(({ doc, rank }) => [doc, rank]));
  return (doc) => ranks.get(doc) ?? Infinity;
}

/** Marks the documents whose rank differs from the other side's within the top `k`, or with one side those outside it. */
export function showQuery(rows: TaskRows, row: number, k: number, { other }: Beside, options: Options) {
  const rank = rankReader(rows, row, options);
  const otherRank = other ? rankReader(other.rows, other.row, options) : rank;
  const bestRank = (doc: string): number => Math.min(rank(doc), otherRank(doc), Number.MAX_SAFE_INTEGER);
  const relevant = [...readJudgements(rows, row)].flatMap(([doc, grade]) =>
    grade >= options.relevantFrom ? [doc] : [],
  );
  relevant.sort((a, b) => bestRank(a) - bestRank(b));
  const markOf = (doc: string): Tone | undefined => {
    if (!other) return rank(doc) > k ? "worse" : undefined;
    if (bestRank(doc) > k || rank(doc) === otherRank(doc)) return undefined;
    return rank(doc) > otherRank(doc) ? "worse" : "better";
  };
  const ranked = relevant
    .filter((doc) => Math.min(rank(doc), otherRank(doc)) < Infinity)
    .map((doc) => ({
      text: `${doc} (${rank(doc) < Infinity ? `rank ${rank(doc)}` : "not retrieved"})`,
      mark: markOf(doc),
    }));
  const [top] = readRanking(rows, row, options);
  const first = top && rank(top.doc) !== 1 ? `; first is ${top.doc}` : "";
  const text = rows.cell("query", row);
  return {
    truth: relevant.length > 0 ? listItems(relevant.map((doc) => ({ text: doc }))) : "(none)",
    output: [...(ranked.length > 0 ? listItems(ranked) : ["(no relevant document)"]), first],
    text: text ? String(text) : undefined,
  };
}
