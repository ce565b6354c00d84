// Users' text with what differs marked: finding the difference, and cutting long text around it.
import type { TextMark, Tone } from "@predgate/core";
import { diffArrays } from "diff";
import { shorten } from "./spans.js";

/** A stretch of a user's text. An empty one with a mark stands where the other side has more. */
export interface Stretch {
  text: string;
  mark?: Tone;
}

const TONES: unknown[] = ["worse", "better", "differs"];

/** White space, a word, or any one character. Scripts with no spaces go by character. */
const TOKEN = /\s+|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[^\s,:;/]){1,40}|./gsu;

/** Past this many edits, all between the first difference and the last is marked. */
const MOST_EDITS = 100;

/** How many characters stay on each side of a mark when text is cut. */
const CONTEXT = 24;

/** Splits a text at its marks. Marks that overlap or run backwards are passed over. */
export function applyMarks(text: string, marks: TextMark[] = []): Stretch[] {
  const stretches: Stretch[] = [];
  let done = 0;
  for (const [start, end, mark] of marks) {
    if (!(start >= done && end >= start)) continue;
    stretches.push({ text: text.slice(done, start) });
    stretches.push({ text: text.slice(start, end), mark: TONES.includes(mark) ? mark : "differs" });
    done = end;
  }
  return joinAlike([...stretches, { text: text.slice(done) }]);
}

/** Joins neighbours with the same mark, also across a gap between two that holds only such `filler`. */
function joinAlike(stretches: Stretch[], filler = /^\s*$/): Stretch[] {
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    if (stretch.text === "" && !stretch.mark) continue;
    const gap = joined.at(-1);
    const bridges = stretch.mark && joined.at(-2)?.mark === stretch.mark && !gap!.mark && filler.test(gap!.text);
    const text = (bridges ? joined.pop()!.text : "") + stretch.text;
    const last = joined.at(-1);
    if (last && last.mark === stretch.mark) last.text += text;
    else joined.push({ ...stretch, text });
  }
  return joined;
}

function diffTokens(before: string[], after: string[]): { value: string[]; added?: boolean; removed?: boolean }[] {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [was, is] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const middle = diffArrays(was, is, { maxEditLength: MOST_EDITS }) ?? [
    { value: was, removed: true },
    { value: is, added: true },
  ];
  return [{ value: before.slice(0, start) }, ...middle, { value: before.slice(before.length - end) }];
}

/** Two texts with the words that only one has marked. Texts with little in common are left unmarked. */
export function markDifference(before: string, after: string): [Stretch[], Stretch[]] {
  const parts = diffTokens(before.match(TOKEN) ?? [], after.match(TOKEN) ?? []);
  const size = (text: string) => text.replace(/\s/g, "").length;
  const shared = size(parts.flatMap(({ value, added, removed }) => (added || removed ? [] : value)).join(""));
  const sharesOpening = parts[0]!.value.length > 0;
  if (!sharesOpening && 3 * shared <= Math.min(size(before), size(after)))
    return [[{ text: before }], [{ text: after }]];
  const side = (lacks: "added" | "removed"): Stretch[] =>
    joinAlike(
      parts.map((part) => ({
        text: part[lacks] ? "" : part.value.join(""),
        ...((part.added || part.removed) && { mark: "differs" as const }),
      })),
    );
  return [side("added"), side("removed")];
}

/** The first or last `limit` characters or fewer, ending at a space where there is one. */
const keepStart = (text: string, limit: number) =>
  text.slice(0, limit + 1).replace(/(?<=\S)\s+\S*$|[\ud800-\udbff]$/, "");
const keepEnd = (text: string, limit: number) => text.slice(-limit - 1).replace(/^\S*\s+(?=\S)|^[\udc00-\udfff]/, "");

/** On one line and within about `limit` characters. What goes first is the text furthest from any mark. */
export function cutAround(stretches: Stretch[], limit: number): Stretch[] {
  const flat = stretches.map((each) => ({ ...each, text: each.text.replace(/\s+/g, " ") }));
  const isLong = flat.reduce((sum, { text }) => sum + text.length, 0) > limit;
  const kept: Stretch[] = [];
  let spare = limit;
  for (const [index, { text, mark }] of flat.entries()) {
    const [isFirst, isLast] = [index === 0, index === flat.length - 1];
    let short = text;
    if (isLong && !mark && !isLast && text.length > (isFirst ? 1 : 2) * CONTEXT + 4)
      short = `${isFirst ? "" : `${keepStart(text, CONTEXT)} `}… ${keepEnd(text, CONTEXT)}`;
    if (short.length > spare || (short.length === spare && !isLast)) {
      kept.push({ text: shorten(`${short}…`, Math.max(1, spare)), mark });
      break;
    }
    kept.push({ text: short, mark });
    spare -= short.length;
  }
  return joinAlike(
    kept.map(({ text, mark }) => (text.trim() === "" ? { text } : { text, mark })),
    /^[\s,]*$/,
  );
}

/** Marked stretches as words, each with whether a space stands before it. */
export function spaceOut(stretches: Stretch[]): (Stretch & { spaced: boolean })[] {
  let spaced = false;
  return stretches.flatMap(({ text, mark }, index) => {
    const own = { text: text.trim(), mark, spaced: index > 0 && (spaced || /^\s/.test(text)) };
    spaced = /\s$/.test(text);
    return own.text === "" ? [] : own;
  });
}
