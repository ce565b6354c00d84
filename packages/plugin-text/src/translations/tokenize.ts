import type { Choice } from "../options.js";
import { splitWords } from "../text.js";

const ENTITIES = [
  ["&quot;", '"'],
  ["&amp;", "&"],
  ["&lt;", "<"],
  ["&gt;", ">"],
] as const;

/** The rules of WMT's `mteval-v13a`, in their order. All ASCII punctuation stands alone, except `'`, `-`, `.` and `,`. */
function tokenize13a(text: string): string[] {
  let plain = text.replaceAll("<skipped>", "").replaceAll("-\n", "");
  if (plain.includes("&")) for (const [entity, character] of ENTITIES) plain = plain.replaceAll(entity, character);
  const spaced = ` ${plain} `
    .replace(/[!-&(-+/:-@[-`{-~]/g, " $& ")
    // A point or a comma stays inside a number.
    .replace(/(\D)([.,])/g, "$1 $2 ")
    .replace(/([.,])(\D)/g, " $1 $2")
    .replace(/(\d)-/g, "$1 - ");
  return splitWords(spaced);
}

export const TOKENIZERS: Record<Choice<"tokenize">, (text: string) => string[]> = {
  "13a": tokenize13a,
  char: (text) => [...splitWords(text).join("")],
  none: splitWords,
};
