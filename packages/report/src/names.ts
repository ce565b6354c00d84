import { quote } from "@predgate/core";

const LONGEST_NAME = 60;

/** Users' text as code. A long one loses its middle, since paths and ids often differ only at the end. */
export function quoteName(name: string, limit = LONGEST_NAME): string {
  const text = String(name);
  if (text.length <= limit) return quote(text, limit);
  const half = Math.floor((limit - 1) / 2);
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-half).replace(/^[\udc00-\udfff]/, "");
  return quote(`${start}…${end}`, limit);
}

/**
 * Replaces the opening words or folders that all texts share with "…", if any is longer than `limit`.
 * What tells them apart then survives a cut.
 */
function dropSharedStart(texts: string[], limit: number): string[] {
  const [first = ""] = texts;
  if (texts.every((text) => text.length <= limit) || texts.every((text) => text === first)) return texts;
  let shared = 0;
  while (texts.every((text) => text[shared] === first[shared])) shared++;
  // Keeping the last shared word shows where the texts part.
  const cut = first.slice(0, shared).search(/[\s/\\][^\s/\\]*[\s/\\]?$/);
  return cut < limit / 4 ? texts : texts.map((text) => `…${text.slice(cut)}`);
}

/** Several ids as code, cut so that they can still be told apart. */
export function quoteNames(names: string[], limit = LONGEST_NAME): string[] {
  return dropSharedStart(names.map(String), limit).map((name) => quoteName(name, limit));
}
