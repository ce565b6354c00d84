import { type Finding, formatCount, formatNumber, type Picked, quote } from "@predgate/core";
import type { RowCounts } from "../row-counts.js";
import {
  type Count,
  findWrongUnits,
  normalise,
  type Rate,
  readPair,
  splitUnits,
  wordErrors,
  wordsOf,
} from "./errors.js";

const KINDS = ["substitutions", "deletions", "insertions"] as const;
const LISTED_CONFUSIONS = 5;
/** A confusion that grew by less than this is no pattern. */
const LEAST_GROWTH = 2;
const SHOWN_LENGTH = 40;

interface ComparedTranscripts {
  base: Picked;
  head: Picked;
  paired: boolean;
}

interface Confusion {
  said: string;
  heard: string;
  base: number;
  head: number;
}

const growth = ({ base, head }: { base: number; head: number }): number => head - base;
const signed = (change: number): string => `${change > 0 ? "+" : ""}${formatNumber(change)}`;

/** The confusions that grew most. Rows that both sides transcribe alike add the same to each, and are not aligned. */
function findGrownConfusions({ base, head, paired }: ComparedTranscripts, rate: Rate): Confusion[] {
  const found = new Map<string, Confusion>();
  function add(side: "base" | "head", pair: [string, string]): void {
    if (pair[0] === pair[1]) return;
    const units = splitUnits(pair[0], rate);
    findWrongUnits(units, splitUnits(pair[1], rate), (place, heard) => {
      const said = place % 2 === 1 ? units[place >> 1]! : "";
      const key = `${said}\n${heard}`;
      const confusion = found.get(key) ?? { said, heard, base: 0, head: 0 };
      if (confusion.base + confusion.head === 0) found.set(key, confusion);
      confusion[side]++;
    });
  }
  for (let position = 0; position < Math.max(base.picked.length, head.picked.length); position++) {
    const [before, after] = [base, head].map(({ rows, picked }) =>
      position < picked.length ? readPair(rows, picked[position]!) : undefined,
    );
    if (paired && before![1] === after![1]) continue;
    if (before) add("base", before);
    if (after) add("head", after);
  }
  const byText = (a: Confusion, b: Confusion): number => (`${a.said}\n${a.heard}` < `${b.said}\n${b.heard}` ? -1 : 1);
  return [...found.values()]
    .filter((confusion) => growth(confusion) >= LEAST_GROWTH)
    .sort((a, b) => growth(b) - growth(a) || byText(a, b))
    .slice(0, LISTED_CONFUSIONS);
}

const nameUnit = (unit: string): string => (unit === " " ? "a space" : quote(unit, SHOWN_LENGTH));

function describeConfusion(confusion: Confusion): string {
  const { said, heard } = confusion;
  const times = `(+${formatCount(growth(confusion))})`;
  if (said === "") return `${nameUnit(heard)} inserted ${times}`;
  return `${nameUnit(said)} ${heard === "" ? "deleted" : `heard as ${nameUnit(heard)}`} ${times}`;
}

/** Splits the change in the gated rate into its three kinds of error, and names the confusions that grew. */
export function explainErrors(sides: ComparedTranscripts, counts: RowCounts<Count>, rate: Rate): Finding[] {
  const size = rate === "wer" ? "words" : "characters";
  const [baseSize, headSize] = [counts.total(sides.base, size), counts.total(sides.head, size)];
  const kinds = KINDS.map((kind) => ({
    kind,
    base: counts.total(sides.base, kind) / baseSize,
    head: counts.total(sides.head, kind) / headSize,
  })).sort((a, b) => growth(b) - growth(a));
  if (baseSize === 0 || headSize === 0 || growth(kinds[0]!) <= 1e-12) return [];
  const parts = kinds.map((kind) => `${kind.kind} ${signed(growth(kind))}`);
  const confusions = findGrownConfusions(sides, rate);
  const grown = confusions.length > 0 ? ` These grew most: ${confusions.map(describeConfusion).join(", ")}.` : "";
  return [
    {
      code: "transcript-errors",
      severity: "notice",
      title: "How the errors changed",
      message: `The change in ${quote(rate)} is made of ${parts.join(", ")}.${grown}`,
      data: {
        ...Object.fromEntries(kinds.map(({ kind, ...rates }) => [kind, rates])),
        confusions: confusions.map(({ said, heard, ...times }) => ({ said, heard, growth: growth(times) })),
      },
    },
  ];
}

/** Names the option `normalise` where it would halve `wer`. */
export function suggestNormalising(side: Picked, counts: RowCounts<Count>): Finding[] {
  const { rows, picked, weights } = side;
  const errors = counts.total(side, "wer");
  const wer = errors / counts.total(side, "words");
  if (errors === 0) return [];
  let [errorsLeft, wordsLeft] = [0, 0];
  // Normalising adds no word, so the rate cannot be halved once half of the errors are seen to stay.
  for (let position = 0; position < picked.length && 2 * errorsLeft <= errors; position++) {
    const [said, heard] = readPair(rows, picked[position]!).map((text) => wordsOf(normalise(text)));
    const weight = weights?.[position] ?? 1;
    errorsLeft += weight * wordErrors(said!, heard!);
    wordsLeft += weight * said!.length;
  }
  const normalised = errorsLeft / wordsLeft;
  if (!(2 * normalised <= wer)) return [];
  return [
    {
      code: "not-normalised",
      severity: "notice",
      title: "Most errors are in case or punctuation",
      message: `Without them, \`wer\` would be ${formatNumber(normalised)}, not ${formatNumber(wer)}.`,
      remedies: ["If they do not matter, set `normalise: basic` in `task-options`"],
      data: { wer, normalised },
    },
  ];
}
