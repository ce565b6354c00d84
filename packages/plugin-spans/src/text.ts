import type { MarkedText, TaskRows, Tone } from "@predgate/core";
import type { Span } from "./spans.js";

/** A row's text, as far as the file has it. */
export interface RowText {
  /** The whole text with some spans marked. A later layer covers an earlier one. */
  mark(layers: [Tone, Span[]][]): MarkedText | undefined;
  /** A span as "Ada Lovelace (PER)", or as "3–5 (PER)" where the file has no text. */
  describe(span: Span): string;
  /** A span with what stands on either side of it. */
  excerpt(span: Span): string;
}

/** How much an excerpt shows on each side. */
const MARGIN = { tokens: 4, characters: 24 };

export function readText(rows: TaskRows, row: number): RowText {
  const text = (rows.cell("text", row) ?? "") as string;
  const tokens = (rows.cell("tokens", row) ?? []) as string[];
  const length = rows.cell("length", row) as number | null;
  const countsTokens = length !== null || text === "";
  const words = tokens.length > 0 ? tokens : text.split(" ");
  // Words that do not line up with the tags would show the wrong ones.
  const linedUp = words.length === (length ?? tokens.length) ? words : [];
  const pieces = countsTokens ? linedUp : [...text];
  const between = countsTokens ? " " : "";
  const cut = (start: number, end: number): string => pieces.slice(start, end).join(between).replace(/\s+/g, " ");
  const margin = countsTokens ? MARGIN.tokens : MARGIN.characters;
  return {
    mark(layers) {
      if (pieces.length === 0) return text || tokens.join(" ") || undefined;
      const tones = new Array<Tone | undefined>(pieces.length).fill(undefined);
      for (const [tone, spans] of layers) for (const { start, end } of spans) tones.fill(tone, start, end);
      const starts = [...tones.keys()].filter((at) => at === 0 || tones[at] !== tones[at - 1]);
      return starts.flatMap((start, index) => {
        const [run, mark] = [pieces.slice(start, starts[index + 1]).join(between), tones[start]];
        return [index > 0 ? between : "", mark ? { text: run, mark } : run];
      });
    },
    describe({ start, end, label }) {
      const covered = end <= pieces.length ? cut(start, end) : "";
      const shown = covered || `${start}–${end}`;
      return `${shown} (${label})`;
    },
    excerpt({ start, end }) {
      if (end > pieces.length) return "";
      const before = start > margin ? "…" : "";
      const after = end + margin < pieces.length ? "…" : "";
      return before + cut(Math.max(0, start - margin), end + margin) + after;
    },
  };
}
