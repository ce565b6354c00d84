// BLEU (Papineni et al., 2002), with sacreBLEU's defaults.
import { numberWords } from "../text.js";
import { countAll, NGrams } from "./n-grams.js";

const LENGTHS = [1, 2, 3, 4];
const RIGHT = LENGTHS.map((length) => `right-${length}`);
const GIVEN = LENGTHS.map((length) => `given-${length}`);

export const OUTPUT_LENGTH = GIVEN[0]!;
export const REFERENCE_LENGTH = "reference-length";
export const BLEU_COUNTS = [...RIGHT, ...GIVEN, REFERENCE_LENGTH];

/** The length of the reference that is nearest to the output's, and the shorter of two that are as near. */
function nearestLength(output: number[], references: number[][]): number {
  const gap = (length: number): number => Math.abs(length - output.length);
  return references.map(({ length }) => length).reduce((a, b) => ((gap(b) - gap(a) || b - a) < 0 ? b : a));
}

/** A row's numbers, in the order of `BLEU_COUNTS`. */
export function countBleu(outputTokens: string[], referenceTokens: string[][]): number[] {
  const [output, ...references] = numberWords([outputTokens, ...referenceTokens]) as [number[], ...number[][]];
  const right = new NGrams(output, LENGTHS.length).countRight(references);
  return [...right, ...countAll(output.length, LENGTHS.length), nearestLength(output, references)];
}

/**
 * 100 times the geometric mean of the n-gram precisions, less a penalty for an output that is too short. `lengths`
 * is how many of the four precisions count: one short sentence has no longer n-grams.
 */
export function bleuOf(total: (name: string) => number, lengths = LENGTHS.length): number {
  if (!(total(RIGHT[0]!) > 0 && total(GIVEN[lengths - 1]!) > 0)) return 0;
  let smoothed = 1;
  let logSum = 0;
  for (let index = 0; index < lengths; index++) {
    const right = total(RIGHT[index]!);
    // The first length with nothing right counts as half an n-gram, and the next as a quarter.
    if (right <= 0) smoothed /= 2;
    logSum += Math.log((right > 0 ? right : smoothed) / total(GIVEN[index]!));
  }
  const brevity = Math.min(0, 1 - total(REFERENCE_LENGTH) / total(OUTPUT_LENGTH));
  return 100 * Math.exp(brevity + logSum / lengths);
}

/** The BLEU of one row, as sacreBLEU's `sentence_bleu` gives it. */
export const bleuOfRow = (count: (name: string) => number): number =>
  bleuOf(count, Math.min(LENGTHS.length, count(OUTPUT_LENGTH)));
