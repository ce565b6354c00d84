// A row in words. A whole record would bury what changed, so only the items on which the sides differ are shown.
import type { MarkedText, Tone } from "@predgate/core";
import { type Item, labelOf, type Outcome, type Verdict } from "./outcomes.js";
import { compareText } from "./values.js";
import type { Wording } from "./wording.js";

type Pieces = Exclude<MarkedText, string>;
type Side = "base" | "head";

/** One true item, or one place where there is none, with what each side gave there. */
interface Line extends Partial<Record<Side | "truth", Item>> {
  label: string;
}

const keyOf = (item: Item | undefined): string =>
  item ? `${item.label.length} ${item.text.length} ${item.label}${item.text}` : "-";

/** A name for each item that is right. Equal ones are told apart by a count. */
export function nameRightItems({ outcomes }: Verdict): string[] {
  const seen = new Map<string, number>();
  const right = outcomes.filter(({ kind }) => kind === "right");
  return right.map(({ truth }) => {
    const key = keyOf(truth);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return `${earlier} ${key}`;
  });
}

/** The faults that the other list does not have. */
function without(faults: Outcome[], others: Outcome[]): Outcome[] {
  const left = new Map<string, number>();
  for (const { truth, output } of others) {
    const key = keyOf(truth) + keyOf(output);
    left.set(key, (left.get(key) ?? 0) + 1);
  }
  return faults.filter(({ truth, output }) => {
    const key = keyOf(truth) + keyOf(output);
    const matches = left.get(key) ?? 0;
    left.set(key, matches - 1);
    return matches <= 0;
  });
}

const faultsOf = (verdict?: Verdict): Outcome[] => verdict?.outcomes.filter(({ kind }) => kind !== "right") ?? [];
const isRight = (line: Line, side: Side): boolean => keyOf(line[side]) === keyOf(line.truth);

/** What the PR broke comes first, and what it fixed last. A side with no fault at a place gave the truth there. */
function listLines(verdicts: Partial<Record<Side, Verdict>>): Line[] {
  const [before, after] = [faultsOf(verdicts.base), faultsOf(verdicts.head)];
  const changed = { base: without(before, after), head: without(after, before) };
  const byPlace = new Map<string, Line[]>();
  for (const side of ["base", "head"] as const) {
    const used = new Map<string, number>();
    for (const outcome of changed[side]) {
      const { truth, output } = outcome;
      const place = keyOf(truth) + labelOf(outcome);
      const lines = byPlace.get(place) ?? [];
      const index = used.get(place) ?? 0;
      lines[index] ??= { label: labelOf(outcome), truth, base: truth, head: truth };
      lines[index][side] = output;
      byPlace.set(place, lines);
      used.set(place, index + 1);
    }
  }
  const gain = (line: Line): number => Number(isRight(line, "head")) - Number(isRight(line, "base"));
  return [...byPlace.values()].flat().sort((a, b) => gain(a) - gain(b) || compareText(a.label, b.label));
}

const splitWords = (text: string): string[] => text.match(/[^ (),]+|./gs) ?? [];

/** Marks the words in which a text parts from another. */
function markAgainst(text: string, other: string, mark: Tone): Pieces {
  const [words, otherWords] = [splitWords(text), splitWords(other)];
  const shared = Math.min(words.length - 1, otherWords.length);
  let [start, end] = [0, 0];
  while (start < shared && words[start] === otherWords[start]) start++;
  while (start + end < shared && words.at(-1 - end) === otherWords.at(-1 - end)) end++;
  const between = (from: number, to?: number): string => words.slice(from, to).join("");
  return [between(0, start), { text: between(start, words.length - end), mark }, between(words.length - end)];
}

/** One column of the lines. A field's name is given once for the values that follow it. */
function showColumn(lines: Line[], column: Side | "truth", { show, nothing, nameOf }: Wording): Pieces {
  const pieces: Pieces = [];
  let lastName = "";
  for (const line of lines) {
    const textIn = (side: Side | "truth"): string => (line[side] ? show(line[side]) : nothing);
    const name = nameOf(line.label);
    if (pieces.length > 0) pieces.push(name && name === lastName ? ", " : "; ");
    if (name !== lastName) pieces.push(name);
    lastName = name;
    const wrong = textIn(isRight(line, "head") ? "base" : "head");
    if (column === "truth") pieces.push(...markAgainst(textIn(column), wrong, "differs"));
    else if (isRight(line, column)) pieces.push(...markAgainst(textIn(column), wrong, "better"));
    else pieces.push(...markAgainst(textIn(column), textIn("truth"), "worse"));
  }
  return pieces.filter((piece) => piece !== "");
}

/** One side of a row. With no `base`, the PR's is shown against a perfect one. */
export function showRow(
  verdicts: { base?: Verdict; head: Verdict },
  side: Side,
  wording: Wording,
): { truth: MarkedText; output: MarkedText } {
  const lines = listLines(verdicts);
  const showLines = (column: Side | "truth"): Pieces =>
    lines.length > 0 ? showColumn(lines, column, wording) : ["(valid)"];
  const truth = side === "head" ? showLines("truth") : "";
  const { unread, outcomes } = verdicts[side]!;
  if (unread === undefined) return { truth, output: showLines(side) };
  const written = unread.replace(/\s+/g, " ").trim();
  const invalid: Pieces = written ? [{ text: "(invalid)", mark: "worse" }, ` ${written}`] : ["(empty)"];
  const hasMore = lines.length > 0 && outcomes.some(({ output }) => output);
  return { truth, output: hasMore ? [...invalid, "; ", ...showLines(side)] : invalid };
}
