import { type DocumentList, listDocuments, listIds, mayRepeat, pickDocuments } from "./documents.js";
import { hashText } from "./hash.js";
import type { Options } from "./options.js";
import type { Alternative } from "./readings.js";

/** A document's grade, by its id. */
export type Judgements = Map<string, number>;

/** A retrieved document and its place in the list, from 1. */
export type Ranked = { doc: string; rank: number };

/** A query's documents in order. `places` is set where they are not simply 1, 2, 3, or may be read otherwise. */
export interface Ranking {
  docs: DocumentList;
  places?: Partial<Record<"rank" | Alternative, number[]>>;
  /** Where the order came from scores, a digest of them. */
  scores?: number;
}

type Numbers = ArrayLike<number>;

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
  const ids = [...new Set(list)];
  const docs = listDocuments(ids);
  if (ids.length === list.length || duplicates === "drop") return { docs };
  const firstPlaces = new Map(list.map((doc, index) => [doc, index + 1] as const).reverse());
  const places = ids.map((doc) => firstPlaces.get(doc)!);
  if (places.at(-1) === ids.length) return { docs };
  return { docs, places: duplicates === "keep" ? { rank: places } : { withRepeats: places } };
}

/** trec_eval's order: the highest score first, and of equal scores the greatest id first. */
function orderByScore({ idAt }: DocumentList, scores: Numbers): number[] {
  const order = new Array<number>(scores.length).fill(0).map((_, index) => index);
  return order.sort((a, b) => scores[b]! - scores[a]! || compareBytes(idAt(b), idAt(a)));
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Stands for the documents with their scores, in any order. Single precision is as good as double. */
function digestScores({ hashes }: DocumentList, scores: Numbers): number {
  let digest = 0;
  for (let index = 0; index < hashes.length; index++) {
    single[0] = scores[index]!;
    const ofScore = Math.imul(singleBits[0]! ^ (singleBits[0]! >>> 15), 0x85ebca6b);
    const hash = Math.imul(ofScore ^ (ofScore >>> 13) ^ hashes[index]!, 0xc2b2ae35);
    digest = (digest + (hash ^ (hash >>> 15))) | 0;
  }
  return digest;
}

/** A run's lines for one query, with their ranks where the file has them. */
export function rankLines(docs: DocumentList, scores: Numbers, ranks: Numbers | undefined, options: Options): Ranking {
  return { ...orderLines(docs, scores, ranks, options), scores: digestScores(docs, scores) };
}

function orderLines(docs: DocumentList, scores: Numbers, ranks: Numbers | undefined, options: Options): Ranking {
  const byScore = orderByScore(docs, scores);
  const finish = (order: number[]): Ranking => {
    const list = pickDocuments(docs, order);
    return options.duplicates && mayRepeat(list) ? rankList(listIds(list), options) : { docs: list };
  };
  const rises = (index: number, at: number): boolean => at === 0 || ranks![byScore[at - 1]!]! <= ranks![index]!;
  if (!ranks || options.order === "score" || byScore.every(rises)) return finish(byScore);
  const byRank = [...byScore].sort((a, b) => ranks[a]! - ranks[b]!);
  if (options.order === "rank") return finish(byRank);
  // A few ties may be broken either way. Scores that are all equal say nothing.
  const differsOnTies = byRank.every((index, at) => scores[index] === scores[byScore[at]!]);
  const ranking = finish(byScore);
  if (differsOnTies && scores[byScore[0]!] !== scores[byScore.at(-1)!]) return ranking;
  const other = finish(byRank);
  const places = new Map(listIds(other.docs).map((doc, at) => [doc, other.places?.rank?.[at] ?? at + 1]));
  return { ...ranking, places: { ...ranking.places, byRank: listIds(ranking.docs).map((doc) => places.get(doc)!) } };
}

function placeAt({ docs, places }: Ranking, index: number): Ranked {
  const ranked = { doc: docs.idAt(index), rank: index + 1 };
  if (!places) return ranked;
  return { ...ranked, ...Object.fromEntries(Object.entries(places).map(([kind, all]) => [kind, all[index]])) };
}

export const numberRanks = (ranking: Ranking): Ranked[] =>
  Array.from(ranking.docs.hashes, (_, index) => placeAt(ranking, index));

/** The top of a list and the documents in it that have a gain. No metric depends on the others. */
export function keepTopAndRelevant(ranking: Ranking, judgements: Judgements): Ranked[] {
  const { hashes, idAt } = ranking.docs;
  const judged = new Set(Array.from(judgements.keys(), hashText));
  const kept: Ranked[] = [];
  for (let index = 0; index < hashes.length; index++) {
    const isKept = index < KEPT_RANKS || (judged.has(hashes[index]!) && (judgements.get(idAt(index)) ?? 0) > 0);
    if (isKept) kept.push(placeAt(ranking, index));
  }
  return kept;
}
