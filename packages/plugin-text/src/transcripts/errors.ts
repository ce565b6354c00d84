// The errors of one transcript, in words or in characters. Both texts are tidy: one space stands between words.
import type { TaskRows } from "@predgate/core";
import { codePoints, numberWords, tidy } from "../text.js";
import { countSharedStart, DELETION, editDistance, findEdits, INSERTION, withoutSharedEnds } from "./edits.js";

export const COUNTS = ["words", "characters", "wer", "cer", "substitutions", "deletions", "insertions"] as const;
export type Count = (typeof COUNTS)[number];

/** The metric that is gated. Errors are split into kinds, and confusions named, in its unit. */
export type Rate = "wer" | "cer";

export const normalise = (text: string): string => tidy(text.toLowerCase().replace(/\p{P}/gu, ""));

export const wordsOf = (text: string): string[] => (text === "" ? [] : text.split(" "));

export const readPair = (rows: TaskRows, row: number): [said: string, heard: string] => [
  rows.cell("label", row) as string,
  rows.cell("prediction", row) as string,
];

const distance = ([said, heard]: number[][]): number => editDistance(said!, heard!);

export const wordErrors = (said: string[], heard: string[]): number =>
  distance(numberWords(withoutSharedEnds(said, heard)));

function countKinds([said, heard]: number[][]): [substitutions: number, deletions: number, insertions: number] {
  const kinds: [number, number, number] = [0, 0, 0];
  findEdits(said!, heard!, (edit) => kinds[edit]++);
  return kinds;
}

/** A row's numbers, in the order of `COUNTS`. */
export function countErrors(said: string, heard: string, rate: Rate): number[] {
  const [words, characters] = [wordsOf(said), codePoints(said)];
  const sizes = [words.length, characters.length];
  if (said === heard) return sizes;
  const inWords = numberWords(withoutSharedEnds(words, wordsOf(heard)));
  const inCharacters = withoutSharedEnds(characters, codePoints(heard));
  const kinds = countKinds(rate === "wer" ? inWords : inCharacters);
  const errors = kinds[0] + kinds[1] + kinds[2];
  return rate === "wer"
    ? [...sizes, errors, distance(inCharacters), ...kinds]
    : [...sizes, distance(inWords), errors, ...kinds];
}

export const splitUnits = (text: string, rate: Rate): string[] => (rate === "wer" ? wordsOf(text) : [...text]);

/**
 * Reports each error, from the last to the first. The place `2i + 1` is unit `i` of the reference, which was heard as
 * another or as `""`. The place `2i` is an insertion before it.
 */
export function findWrongUnits(said: string[], heard: string[], onError: (place: number, heard: string) => void): void {
  const start = countSharedStart(said, heard);
  const [saidNumbers, heardNumbers] = numberWords(withoutSharedEnds(said, heard));
  findEdits(saidNumbers!, heardNumbers!, (edit, line, column) => {
    const place = 2 * (start + line) + (edit === INSERTION ? 2 : 1);
    onError(place, edit === DELETION ? "" : heard[start + column]!);
  });
}
