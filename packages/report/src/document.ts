import type { Chart, Picture } from "@predgate/core";
import type { Stretch } from "./marks.js";

// A report before it has a format. Every string here is untrusted text in which backticks mark code.

export type Mark = "pass" | "warn" | "fail" | "accepted" | "skipped" | "error" | "info";

export interface Cell {
  text: string;
  mark?: Mark;
  strong?: boolean;
  /** For a heat map: how full the cell is, from 0 to 1. */
  heat?: number;
  trend?: "better" | "worse";
  /** For the page: the text is a user's own, to be shown whole, with its backticks and line breaks. */
  verbatim?: boolean;
  /** The same text in stretches, where some of it is marked. */
  stretches?: Stretch[];
  /** What the cell is sorted by, where that is not its text. */
  order?: number;
  /** A web address that the text links to. Its maker answers for it, so it never comes from a `Result`. */
  href?: string;
}

export interface Heading {
  type: "heading";
  /** Level 1 is the verdict, and level 2 is one evaluation among several. */
  level: 1 | 2;
  mark?: Mark;
  text: string;
  /** Whether a check was made and passed, which a warning's mark alone does not say. */
  passed?: boolean;
}

export interface Paragraph {
  type: "paragraph";
  mark?: Mark;
  /** Shown in bold before the text. */
  lead?: string;
  text: string;
  small?: boolean;
  /** For the comment: a web address, already encoded, that the text links to. */
  href?: string;
}

interface List {
  type: "list";
  items: string[];
  /** How many items are left out. */
  omitted?: number;
}

export interface Table {
  type: "table";
  columns: { title: string; align: "left" | "right" }[];
  rows: (string | Cell)[][];
  /** On a phone: each row as a card of titled lines, or this column on a line of its own. By default it scrolls. */
  narrow?: "cards" | { secondLine: string };
  /** How many rows are left out. */
  omitted?: number;
}

export interface Fold {
  type: "fold";
  title: string;
  /** An `action` is shed last. The terminal leaves out what is only `reference`. */
  role: "action" | "note" | "reference";
  blocks: Block[];
}

export interface Figure {
  type: "chart";
  chart: Chart;
  /** The ends of the x and y axes, for charts that are read side by side. */
  domains?: [x: number[], y: number[] | undefined];
  /** Names for single points. */
  labels?: { x: number; y: number; text: string }[];
}

/** A threshold to move, and a table whose last rows follow it. */
export interface Slider {
  type: "slider";
  chart: Chart;
  /** The table at the starting stop. */
  table: Table;
  /** `cells` replace the table's last cells. A stop with a `name` has a button. */
  stops: { threshold: number; text: string; cells: string[]; name?: string }[];
  start: number;
}

/** A table that can be searched, filtered and sorted. */
export interface Explorer {
  type: "explorer";
  table: Table;
  /** Each filter has, for each row, the choices that show it. `totals` counts the omitted rows too. */
  filters: { title: string; choices: string[][]; totals: Map<string, number> }[];
}

export type Block =
  | Heading
  | Paragraph
  | List
  | Table
  | Fold
  | Slider
  | Explorer
  | Figure
  | { type: "pictures"; pictures: Picture[] }
  /** The one exception: `source` is shown as it is, so its maker escapes what it holds. */
  | { type: "yaml"; source: string };

export type Document = [verdict: Heading, ...Block[]];

export type Format = "terminal" | "comment" | "page";

/** The most rows in one table or list. */
export const MOST_ROWS: Record<Format, number> = { terminal: 25, comment: 25, page: 1000 };

export function paragraph(text: string): Paragraph {
  return { type: "paragraph", text };
}

export function note(text: string): Paragraph {
  return { type: "paragraph", text, small: true };
}

/** The first `limit` items, described. No block for no items. */
export function list<T>(items: readonly T[], limit: number, describe: (item: T) => string): List[] {
  const shown = items.slice(0, limit).map(describe);
  return shown.length > 0 ? [{ type: "list", items: shown, omitted: items.length - shown.length }] : [];
}

/** No block for an empty fold. */
export function fold(title: string, role: Fold["role"], blocks: Block[]): Fold[] {
  return blocks.length > 0 ? [{ type: "fold", title, role, blocks }] : [];
}

/** A section in two parts: what a reader needs at once, and the rest. */
export interface Split {
  open: Block[];
  folded: Block[];
}

export interface TableColumn<T> {
  title: string;
  /** Default right, for numbers. */
  align?: "left";
  cell(item: T, index: number): string | Cell;
}

/** A row for each of the first `limit` items out of `total`, without the columns that stay empty. No block for none. */
export function table<T>(items: readonly T[], limit: number, columns: TableColumn<T>[], total = items.length): Table[] {
  const shown = items.slice(0, limit);
  const filled = columns
    .map(({ title, align, cell }) => ({ title, align: align ?? ("right" as const), cells: shown.map(cell) }))
    .filter(({ cells }) => cells.some((cell) => toCell(cell).text !== "" || toCell(cell).mark));
  if (filled.length === 0) return [];
  return [
    {
      type: "table",
      columns: filled.map(({ title, align }) => ({ title, align })),
      rows: shown.map((_, row) => filled.map(({ cells }) => cells[row]!)),
      omitted: total - shown.length,
    },
  ];
}

export function toCell(cell: string | Cell): Cell {
  return typeof cell === "string" ? { text: cell } : cell;
}

/** A heading's text for a format whose marks are words, so that "Accepted" is not said twice. */
export function textBesideWord({ mark, text }: Heading): string {
  return mark === "accepted" ? text.replace(/(?<=^|`: )Accepted: /, "") : text;
}
