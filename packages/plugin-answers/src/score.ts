import { type Normalise, tokenise } from "./tokens.js";

/** One answer's scores, each from 0 to 1, by metric id. */
export interface AnswerScores {
  exact_match: number;
  f1: number;
  precision: number;
  recall: number;
}

export const WRONG: AnswerScores = { exact_match: 0, f1: 0, precision: 0, recall: 0 };
const RIGHT: AnswerScores = { exact_match: 1, f1: 1, precision: 1, recall: 1 };

/** A token that repeats is shared as often as both lists hold it. */
function countShared(expected: string[], given: string[]): number {
  const unmatched = new Map<string, number>();
  for (const token of expected) unmatched.set(token, (unmatched.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of given) {
    const left = unmatched.get(token);
    if (!left) continue;
    unmatched.set(token, left - 1);
    shared++;
  }
  return shared;
}

function compareTokens(expected: string[], given: string[]): AnswerScores {
  if (expected.length === given.length && expected.every((token, at) => token === given[at])) return RIGHT;
  const shared = countShared(expected, given);
  if (shared === 0) return WRONG;
  return {
    exact_match: 0,
    f1: (2 * shared) / (expected.length + given.length),
    precision: shared / given.length,
    recall: shared / expected.length,
  };
}

/** `null` for a reference that holds no word at all. */
function compareWithReference(
  reference: string,
  answer: string,
  given: string[],
  normalise: Normalise,
): AnswerScores | null {
  const expected = tokenise(reference, normalise);
  if (expected.length > 0) return compareTokens(expected, given);
  // The reference may be the choice "A", which only looks like an article.
  const articles = tokenise(reference, normalise, "keep");
  return articles.length > 0 ? compareTokens(articles, tokenise(answer, normalise, "keep")) : null;
}

/** Scores an answer against its best reference. With no reference, only an empty answer is right. */
export function scoreAnswer(references: readonly string[], answer: string, normalise: Normalise): AnswerScores {
  const given = tokenise(answer, normalise);
  let best: AnswerScores | null = null;
  for (const reference of references) {
    const scores = compareWithReference(reference, answer, given, normalise);
    if (scores === null) continue;
    if (scores === RIGHT) return RIGHT;
    // Recall breaks a tie, so that the order of the references never matters.
    if (best === null || (scores.f1 - best.f1 || scores.recall - best.recall) > 0) best = scores;
  }
  return best ?? (given.length === 0 ? RIGHT : WRONG);
}
