import type { Result } from "@predgate/core";
import picocolors from "picocolors";
import { compose } from "../compose.js";
import { type Block, type Heading, type Paragraph, textBesideWord } from "../document.js";
import { resultVerdict } from "../sections/several.js";
import { evaluationVerdict } from "../sections/verdict.js";
import { omission, printable } from "../spans.js";
import { type Colors, joinWithSpaces, markPieces, messagePieces } from "./inline.js";
import { tableToLines } from "./table.js";
import { type Piece, wrap } from "./wrap.js";

export interface TextOptions {
  /** Whether to use ANSI colours. Default false. */
  color?: boolean;
  /** The columns to wrap lines to, from 20 up. The `accept` entry is never wrapped. Default: no wrapping. */
  width?: number;
}

const NARROWEST = 20;

function headingPieces(heading: Heading, colors: Colors): Piece[] {
  const text = messagePieces(textBesideWord(heading), colors, colors.bold);
  return joinWithSpaces(markPieces(heading.mark, colors), text);
}

function paragraphPieces({ mark, lead = "", text, small }: Paragraph, colors: Colors): Piece[] {
  const body = messagePieces(text, colors, small ? colors.dim : undefined);
  return joinWithSpaces(markPieces(mark, colors), messagePieces(lead, colors, colors.bold), body);
}

function blockToLines(block: Block, colors: Colors, width: number): string[] {
  const toLines = (pieces: Piece[], indent = 0) => wrap(pieces, width - indent).map(({ text }) => text);
  const toBullet = (item: string) =>
    toLines(messagePieces(item, colors), 2).map((line, index) => (index === 0 ? "- " : "  ") + line);
  const more = (omitted = 0) => (omitted > 0 ? [colors.dim(omission(omitted))] : []);
  switch (block.type) {
    case "heading":
      return toLines(headingPieces(block, colors));
    case "paragraph":
      return toLines(paragraphPieces(block, colors));
    case "list":
      return [...block.items.flatMap(toBullet), ...more(block.omitted)];
    case "table":
      return [...tableToLines(block, colors, width), ...more(block.omitted)];
    case "yaml":
      return [block.source];
    case "fold": {
      const body = blocksToText(block.blocks, colors, width);
      return body ? [...toLines(messagePieces(block.title, colors, colors.bold)), body] : [];
    }
    case "chart":
    case "pictures":
    case "slider":
    case "explorer":
      return [];
  }
}

function blocksToText(blocks: Block[], colors: Colors, width: number): string {
  return blocks
    .map((block) => blockToLines(block, colors, width).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

/**
 * The report for a terminal: aligned tables, no charts, and no control character from the result.
 *
 * @example process.stdout.write(renderText(result, { color: process.stdout.isTTY, width: process.stdout.columns }))
 */
export function renderText(result: Result, options: TextOptions = {}): string {
  return documentToText(compose(result, "terminal"), options);
}

export function documentToText(blocks: Block[], { color = false, width }: TextOptions): string {
  const columns = width ? Math.max(NARROWEST, Math.floor(width)) : Infinity;
  return `${blocksToText(blocks, picocolors.createColors(color), columns)}\n`;
}

/**
 * The verdict as one line of plain text, in which backticks mark users' names.
 *
 * @example headline(result) // "Recall dropped from 0.906 to 0.828"
 */
export function headline(result: Result): string {
  const own = result.evaluations.map((evaluation) => evaluationVerdict(evaluation));
  return printable(resultVerdict(result, own).text);
}
