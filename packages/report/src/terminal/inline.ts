import type picocolors from "picocolors";
import type { Cell, Mark } from "../document.js";
import { type Stretch, spaceOut } from "../marks.js";
import { printable, splitSpans } from "../spans.js";
import type { Piece } from "./wrap.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Words, because terminals disagree on the width of emoji. */
const MARKS = new Map<Mark | undefined, [word: string, color: "green" | "yellow" | "red" | "dim"]>([
  ["pass", ["PASS", "green"]],
  ["warn", ["WARN", "yellow"]],
  ["fail", ["FAIL", "red"]],
  ["accepted", ["ACCEPTED", "yellow"]],
  ["skipped", ["skipped", "dim"]],
  ["error", ["ERROR", "red"]],
]);

export function joinWithSpaces(...groups: Piece[][]): Piece[] {
  const filled = groups.filter((group) => group.length > 0);
  return filled.flatMap((group, index) => (index === 0 ? group : [{ text: " " }, ...group]));
}

export function markPieces(mark: Mark | undefined, colors: Colors): Piece[] {
  const found = MARKS.get(mark);
  return found ? [{ text: found[0], paint: (text) => colors.bold(colors[found[1]](text)) }] : [];
}

/** Code is coloured where it can be, and keeps its backticks otherwise. */
export function messagePieces(message: string, colors: Colors, paint?: Piece["paint"]): Piece[] {
  return splitSpans(message).map(({ text, code }) => {
    if (!code) return { text, paint };
    return colors.isColorSupported ? { text, paint: colors.cyan } : { text: `\`${text}\`` };
  });
}

const TINTS = { worse: "red", better: "green", differs: "yellow" } as const;

/** Without colour, a marked stretch stands in «guillemets». */
function stretchPieces(stretches: Stretch[], colors: Colors): Piece[] {
  return spaceOut(stretches).flatMap(({ text, mark, spaced }) => {
    const paint = mark && ((plain: string) => colors.underline(colors[TINTS[mark]](plain)));
    const piece = { text: mark && !colors.isColorSupported ? `«${printable(text)}»` : printable(text), paint };
    return spaced ? [{ text: " " }, piece] : [piece];
  });
}

/** A cell that is all code needs no sign of that. */
export function cellPieces({ text, mark, strong, trend, stretches }: Cell, colors: Colors): Piece[] {
  if (stretches) return stretchPieces(stretches, colors);
  const tint = trend === "better" ? colors.green : colors.red;
  const paint = (plain: string) => {
    const tinted = trend ? tint(plain) : plain;
    return strong ? colors.bold(tinted) : tinted;
  };
  const [only, next] = splitSpans(text);
  const pieces = only?.code && !next ? [{ text: printable(only.text), paint }] : messagePieces(text, colors, paint);
  return joinWithSpaces(markPieces(mark, colors), pieces);
}
