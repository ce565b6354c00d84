import { matchSpans, type Span } from "./spans.js";

export type Kind = "boundaries" | "type" | "missed" | "spurious";

/** `span` is the true entity, or for a spurious one the predicted. `instead` is what was predicted in its place. */
export interface Mistake {
  kind: Kind;
  span: Span;
  instead: Span[];
}

/** A mistake keeps this many of the entities that were predicted in its place. */
const MOST_INSTEAD = 100;

/** Gives the spans of `others` that overlap a span. `others` is sorted by start, and so must the spans be. */
function overlapFinder(others: Span[]): (span: Span) => Span[] {
  let open: Span[] = [];
  let next = 0;
  return ({ start, end }) => {
    while (next < others.length && others[next]!.start < start) open.push(others[next++]!);
    open = open.filter((other) => other.end > start);
    let last = next;
    while (last < others.length && others[last]!.start < end) last++;
    return [...open, ...others.slice(next, last)];
  };
}

function judge(span: Span, overlapping: Span[]): Mistake {
  const samePlace = overlapping.filter(({ start, end }) => start === span.start && end === span.end);
  if (samePlace.length > 0) return { kind: "type", span, instead: samePlace };
  if (overlapping.length === 0) return { kind: "missed", span, instead: [] };
  const hasItsType = overlapping.some(({ label }) => label === span.label);
  return { kind: hasItsType ? "boundaries" : "type", span, instead: overlapping.slice(0, MOST_INSTEAD) };
}

/** One mistake for each true entity that was not found, and one for each false entity that overlaps none of those. */
export function listMistakes(truth: Span[], predicted: Span[]): Mistake[] {
  const { unfound, extra } = matchSpans(truth, predicted);
  if (unfound.length + extra.length === 0) return [];
  const findOverlaps = overlapFinder(extra);
  const explained = new Set<Span>();
  const mistakes = unfound.map((span) => {
    const overlapping = findOverlaps(span);
    for (const other of overlapping) explained.add(other);
    return judge(span, overlapping);
  });
  for (const span of extra) if (!explained.has(span)) mistakes.push({ kind: "spurious", span, instead: [] });
  return mistakes;
}
