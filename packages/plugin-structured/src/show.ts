// A row in words. A whole record would bury what changed, so only the items on which the sides differ are shown.
import type { MarkedText, Tone } from "@predgate/core";
import { type Item, labelOf, type Outcome, type Verdict } from "./outcomes.js";
import { compareText } from "./values.js";
import type { Wording } from "./wording.js";

type Pieces = Exclude<MarkedText, string>;

/** One true item, or one place where there is none, with what each side gave there. */
interface Line {
  label: string;
  truth?: Item;
  own?: Item;
  other?: Item;
}

const keyOf = (item: Item | undefined): string => (item ? `${item.label.length} ${item.label}${item.text}` : "");

/** A name for each item that is right. Equal ones are told apart by a count. */
export function nameRightItems({ outcomes }: Verdict): string[] {
  const seen = new Map<string, number>();
  return outcomes.flatMap(({ kind, truth }) => {
    if (kind !== "right") return [];
    const key = keyOf(truth);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${seen.get(key)} ${key}`;
  });
}

/** The outcomes that the other list does not have. */
function without(outcomes: Outcome[], others: Outcome[]): Outcome[] {
  const key = ({ truth, output }: Outcome): string => JSON.stringify([keyOf(truth), keyOf(output)]);
  const left = new Map<string, number>();
  for (const other of others) left.set(key(other), (left.get(key(other)) ?? 0) + 1);
  return outcomes.filter((outcome) => {
    const matches = left.get(key(outcome)) ?? 0;
    left.set(key(outcome), matches - 1);
    return matches <= 0;
  });
}

/** The lines come in the same order for either side, so that the columns of a report line up. */
function listLines(own: Outcome[], other: Outcome[]): Line[] {
  const byPlace = new Map<string, Line[]>();
  for (const [side, outcomes] of [
    ["own", without(own, other)],
    ["other", without(other, own)],
  ] as const) {
    const used = new Map<string, number>();
    for (const outcome of outcomes) {
      const place = `${labelOf(outcome)}\n${keyOf(outcome.truth)}`;
      const lines = byPlace.get(place) ?? [];
      const index = used.get(place) ?? 0;
      lines[index] = { ...lines[index], label: labelOf(outcome), truth: outcome.truth, [side]: outcome.output };
      byPlace.set(place, lines);
      used.set(place, index + 1);
    }
  }
  return [...byPlace].sort(([a], [b]) => compareText(a, b)).flatMap(([, lines]) => lines);
}

/** Marks the words in which a text parts from another. */
function markAgainst(text: string, other: string, mark: Tone): Pieces {
  const [words, otherWords] = [text, other].map((each) => each.split(/(?<=[ (])|(?=[ ,)])/)) as [string[], string[]];
  const shared = Math.min(words.length - 1, otherWords.length);
  let [start, end] = [0, 0];
  while (start < shared && words[start] === otherWords[start]) start++;
  while (start + end < shared && words.at(-1 - end) === otherWords.at(-1 - end)) end++;
  const between = (from: number, to?: number): string => words.slice(from, to).join("");
  return [between(0, start), { text: between(start, words.length - end), mark }, between(words.length - end)];
}

const joinPieces = (parts: Pieces[]): Pieces =>
  parts.flatMap((pieces, index) => (index > 0 ? ["; ", ...pieces] : pieces)).filter((piece) => piece !== "");

/** With no other side, the row is shown against a perfect one. */
export function showRow(
  own: Verdict,
  other: Verdict | undefined,
  wording: Wording,
): { truth: MarkedText; output: MarkedText } {
  const perfect = own.outcomes.flatMap(({ truth }) => (truth ? { kind: "right", truth, output: truth } : []));
  const shown = listLines(own.outcomes, other?.outcomes ?? perfect).map((line) => {
    const [[name, expected], [, given], [, rival]] = [line.truth, line.own, line.other].map((item) =>
      wording.show(item?.label ?? line.label, item?.text),
    ) as [[string, string], [string, string], [string, string]];
    const isRight = keyOf(line.own) === keyOf(line.truth);
    return {
      truth: [name, ...markAgainst(expected, isRight ? rival : given, "differs")],
      output: [name, ...(isRight ? markAgainst(given, rival, "better") : markAgainst(given, expected, "worse"))],
    };
  });
  const outputs = shown.map(({ output }) => output);
  if (own.unread !== undefined) {
    const written = own.unread.replace(/\s+/g, " ").trim();
    const invalid: Pieces = [{ text: written ? "(invalid)" : "(empty)", mark: "worse" }, written && ` ${written}`];
    outputs.splice(0, own.outcomes.some(({ output }) => output) ? 0 : outputs.length, invalid);
  }
  if (outputs.length === 0) outputs.push(["(valid)"]);
  return {
    truth: shown.length > 0 ? joinPieces(shown.map(({ truth }) => truth)) : "(valid)",
    output: joinPieces(outputs),
  };
}
