// A sentence and its entities in words, with those marked on which the sides differ.
import type { MarkedText, Tone } from "@predgate/core";
import type { Span } from "./spans.js";
import type { RowText } from "./text.js";

export const keyOf = ({ start, end, label }: Span): string => `${start} ${end} ${label}`;

function isAmong(spans: Span[]): (span: Span) => boolean {
  const keys = new Set(spans.map(keyOf));
  return (span) => keys.has(keyOf(span));
}

/** Every list is in the order of the sentence. There, an entity that was lost hides a new one in its place. */
export function showSpans({ describe, mark }: RowText, truth: Span[], own: Span[], others: Span[]) {
  const [isTrue, isOwn, isOthers] = [isAmong(truth), isAmong(own), isAmong(others)];
  const markOf = (span: Span): Tone | undefined => {
    if (isOwn(span) === isOthers(span)) return undefined;
    return isOwn(span) === isTrue(span) ? "better" : "worse";
  };
  const list = (spans: Span[]): MarkedText => {
    if (spans.length === 0) return "(none)";
    return spans.flatMap((span, index) => {
      const [text, tone] = [describe(span), markOf(span)];
      return [index > 0 ? ", " : "", tone ? { text, mark: tone } : text];
    });
  };
  const text = mark([
    ["better", truth.filter((span) => markOf(span) === "better")],
    ["differs", own.filter((span) => markOf(span) === "worse")],
    ["worse", truth.filter((span) => markOf(span) === "worse")],
  ]);
  return { truth: list(truth), output: list(own), text };
}
