// Texts as Python sees them, since jiwer and sacreBLEU define the metrics: its white space, and code points.
import { type Cell, formatCount, InputError, quote } from "@predgate/core";

/** An edit distance takes time in the square of this. Twenty thousand words are about 100,000 characters. */
const LONGEST_TEXT = 500_000;

const SPACE = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const WORD = new RegExp(`[^${SPACE}]+`, "g");
const UNTIDY = new RegExp(`^ | $|  |(?! )[${SPACE}]`);

export const splitWords = (text: string): string[] => text.match(WORD) ?? [];

export const isBlank = (text: string): boolean => text.search(WORD) < 0;

/** The text with one space between its words, and none around them. */
export const tidy = (text: string): string => (UNTIDY.test(text) ? splitWords(text).join(" ") : text);

export function trimEnd(text: string): string {
  const last = splitWords(text).at(-1) ?? "";
  return last && text.slice(0, text.lastIndexOf(last) + last.length);
}

export function codePoints(text: string): number[] {
  const points: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at)!;
    points.push(point);
    if (point > 0xffff) at++;
  }
  return points;
}

/** Gives equal words equal numbers, from 0 up. */
export function numberWords(texts: string[][]): number[][] {
  const known = new Map<string, number>();
  const numberOf = (word: string): number => {
    const number = known.get(word) ?? known.size;
    if (number === known.size) known.set(word, number);
    return number;
  };
  return texts.map((words) => words.map(numberOf));
}

/** A cell that must hold one text. A number counts as the text that spells it. */
export function readText(cell: Cell): string {
  if (typeof cell === "object") {
    const fix = "A column name can be a path to the text, such as `output.text`.";
    throw new InputError(`${quote(JSON.stringify(cell))} is not one text. ${fix}`);
  }
  const text = String(cell);
  if (text.length <= LONGEST_TEXT) return text;
  throw new InputError(
    `${quote(text, 40)} is past the limit of ${formatCount(LONGEST_TEXT)} characters in a text. Split it into rows.`,
  );
}
