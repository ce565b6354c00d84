const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;

/** Strictly, a symbol stays, and so does a sign or a point before a digit, and any punctuation between two. */
const KEPT_STRICTLY = /[#$%&+/<=>@\\^|~]|(?<=\d)[-.,:*](?=\d)|(?<![\p{L}\p{N}.-])(?:-\$?\.?|\.)(?=\d)/u;
const PUNCTUATION_OR_KEPT = new RegExp(`(${KEPT_STRICTLY.source})|${ASCII_PUNCTUATION.source}`, "gu");

export type Normalise = "squad" | "strict";

// JavaScript's `\b` knows only ASCII letters, and would find the article "a" in "año".
const ARTICLES = /(?<![\p{L}\p{N}\p{M}])(?:an?|the)(?![\p{L}\p{N}\p{M}])/gu;

// Chinese, Japanese and Thai put no spaces between words, so each of their characters is a token.
const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}ー`;

// Python, and so the SQuAD script, also counts four ASCII separators as white space.
const SPACE = String.raw`\p{White_Space}\x1c-\x1f`;

const TOKEN = new RegExp(`[${UNSPACED}]|[^${UNSPACED}${SPACE}]+`, "gu");

/** The words of a text in lower case, with no ASCII punctuation and, unless they are kept, no articles. */
export function tokenise(text: string, normalise: Normalise, articles: "drop" | "keep" = "drop"): string[] {
  const lower = text.toLowerCase();
  const plain =
    normalise === "strict" ? lower.replace(PUNCTUATION_OR_KEPT, "$1") : lower.replace(ASCII_PUNCTUATION, "");
  const kept = articles === "keep" ? plain : plain.replace(ARTICLES, " ");
  return kept.match(TOKEN) ?? [];
}
