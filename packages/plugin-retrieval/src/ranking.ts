import { hashText } from "./hash.js";
import type { Options } from "./options.js";
import type { Alternative } from "./readings.js";

/** A document's grade, by its id. */
export type Judgements = Map<string, number>;

/** A retrieved document and its place in the list, from 1. */
export type Ranked = { doc: string; rank: number };

/** A query's documents in order. `places` is set where they are not simply 1, 2, 3, or may be read otherwise. */
export interface Ranking {
  docs: string[];
  places?: Partial<Record<"rank" | Alternative, number[]>>;
  /** Where the order came from scores, a digest of them. */
  scores?: number;
}

/** How many documents from the top of a list are kept, to show them and to tell that the list changed. */
const KEPT_RANKS = 10;

/** Compares texts as their UTF-8 bytes would compare. JavaScript's `<` puts emoji before U+E000 to U+FFFF. */
export function compareBytes(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return a.codePointAt(at)! - b.codePointAt(at)!;
  }
  return a.length - b.length;
}

/** A list in rank order. A document counts once, at its first place, and `duplicates` says if its repeats take up theirs. */
export function rankList(list: string[], { duplicates }: Options): Ranking {
  const docs = [...new Set(list)];
  if (docs.length === list.length || duplicates === "drop") return { docs };
  const firstPlaces = new Map(list.map((doc, index) => [doc, index + 1] as const).reverse());
  const places = docs.map((doc) => firstPlaces.get(doc)!);
  if (places.at(-1) === docs.length) return { docs };
  return { docs, places: duplicates === "keep" ? { rank: places } : { withRepeats: places } };
}

/** trec_eval's order: the highest score first, and of equal scores the greatest id first. */
function orderByScore(docs: readonly string[], scores: readonly number[]): number[] {
  return docs.map((_, index) => index).sort((a, b) => scores[b]! - scores[a]! || compareBytes(docs[b]!, docs[a]!));
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Stands for the documents with their scores, in any order. Single precision is as good as double. */
function digestScores(docs: string[], scores: number[]): number {
  let digest = 0;
  for (let index = 0; index < docs.length; index++) {
    single[0] = scores[index]!;
    const hash = hashText(docs[index]!, singleBits[0]! ^ (singleBits[0]! >>> 15));
    digest = (digest + (hash ^ (hash >>> 15))) | 0;
  }
  return digest;
}

/** A run's lines for one query, with their ranks where the file has them. */
export function rankLines(docs: string[], scores: number[], ranks: number[] | undefined, options: Options): Ranking {
  return { ...orderLines(docs, scores, ranks, options), scores: digestScores(docs, scores) };
}

function orderLines(docs: string[], scores: number[], ranks: number[] | undefined, options: Options): Ranking {
  const byScore = orderByScore(docs, scores);
  const list = (order: number[]): string[] => order.map((index) => docs[index]!);
  const finish = (order: number[]): Ranking =>
    options.duplicates ? rankList(list(order), options) : { docs: list(order) };
  const rises = (index: number, at: number): boolean => at === 0 || ranks![byScore[at - 1]!]! <= ranks![index]!;
  if (!ranks || options.order === "score" || byScore.every(rises)) return finish(byScore);
  const byRank = [...byScore].sort((a, b) => ranks[a]! - ranks[b]!);
  if (options.order === "rank") return finish(byRank);
  // A few ties may be broken either way. Scores that are all equal say nothing.
  const differsOnTies = byRank.every((index, at) => scores[index] === scores[byScore[at]!]);
  const ranking = finish(byScore);
  if (differsOnTies && scores[byScore[0]!] !== scores[byScore.at(-1)!]) return ranking;
  const other = finish(byRank);
  const places = new Map(other.docs.map((doc, at) => [doc, other.places?.rank?.[at] ?? at + 1]));
  return { ...ranking, places: { ...ranking.places, byRank: ranking.docs.map((doc) => places.get(doc)!) } };
}

function placeAt({ docs, places }: Ranking, index: number): Ranked {
  const ranked = { doc: docs[index]!, rank: index + 1 };
  if (!places) return ranked;
  return { ...ranked, ...Object.fromEntries(Object.entries(places).map(([kind, all]) => [kind, all[index]])) };
}

export const numberRanks = (ranking: Ranking): Ranked[] => ranking.docs.map((_, index) => placeAt(ranking, index));

/** The top of a list and the documents in it that have a gain. No metric depends on the others. */
export function keepTopAndRelevant(ranking: Ranking, judgements: Judgements): Ranked[] {
  const kept: Ranked[] = [];
  for (let index = 0; index < ranking.docs.length; index++) {
    if (index < KEPT_RANKS || (judgements.get(ranking.docs[index]!) ?? 0) > 0) kept.push(placeAt(ranking, index));
  }
  return kept;
}
