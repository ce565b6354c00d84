// chrF (Popović, 2015), with sacreBLEU's defaults: n-grams of up to six characters, without white space, and β = 2.
import { codePoints, splitWords } from "../text.js";
import { countAll, NGrams } from "./n-grams.js";

const LONGEST = 6;
const BETA_SQUARED = 4;

export const CHRF_COUNTS = ["right", "given", "wanted"].flatMap((kind) =>
  Array.from({ length: LONGEST }, (_, index) => `characters-${kind}-${index + 1}`),
);

/** The F score of the mean precision and the mean recall, over the lengths that both texts reach. */
function scoreCounts(counts: number[]): number {
  let [precision, recall, lengths] = [0, 0, 0];
  for (let index = 0; index < LONGEST; index++) {
    const [right, given, wanted] = [counts[index]!, counts[LONGEST + index]!, counts[2 * LONGEST + index]!];
    if (given <= 0 || wanted <= 0) continue;
    precision += right / given;
    recall += right / wanted;
    lengths++;
  }
  if (precision + recall <= 0) return 0;
  [precision, recall] = [precision / lengths, recall / lengths];
  return 100 * (((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall));
}

export const chrfOf = (total: (name: string) => number): number => scoreCounts(CHRF_COUNTS.map(total));

const charactersOf = (text: string): number[] => codePoints(splitWords(text).join(""));

/** A row's numbers against the first of its best references, in the order of `CHRF_COUNTS`. */
export function countChrf(outputText: string, references: string[]): number[] {
  const output = charactersOf(outputText);
  const grams = new NGrams(output, LONGEST);
  const candidates = references.map(charactersOf).map((reference) => {
    const wanted = countAll(reference.length, LONGEST);
    // N-grams that are longer than the reference do not count against the output.
    const given = countAll(output.length, LONGEST).map((count, index) => (wanted[index]! > 0 ? count : 0));
    return [...grams.countRight([reference]), ...given, ...wanted];
  });
  return candidates.reduce((best, counts) => (scoreCounts(counts) > scoreCounts(best) ? counts : best));
}
