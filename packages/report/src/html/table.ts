import { type Cell, type Table, toCell } from "../document.js";
import type { Stretch } from "../marks.js";
import { escapeHtml } from "../markup.js";
import { isNumber } from "../sections/numbers.js";
import { printable, printableLines } from "../spans.js";
import { badge, inline, omissionToHtml } from "./inline.js";

/** A longer table scrolls in a box of its own. */
const TALL_TABLE = 20;

/** Longer text wraps in its cell. */
const LONG_TEXT = 30;

function stretchToHtml({ text, mark }: Stretch): string {
  const html = escapeHtml(printableLines(text));
  const words = html.trim();
  return mark && words ? html.replace(words, () => `<mark class="${mark}">${words}</mark>`) : html;
}

function cellContent({ text, verbatim, href, stretches = [{ text }] }: Cell, align: string): string {
  // On a phone, a change breaks after its arrow and nowhere else.
  const words = verbatim ? stretches.map(stretchToHtml).join("") : inline(text).replace(/(?<=\d) →/, "\u00a0→");
  const html = href ? `<a href="${escapeHtml(href)}">${words}</a>` : words;
  return align === "left" && text.length > LONG_TEXT ? `<div class="long">${html}</div>` : html;
}

function cellToHtml(cell: Cell, align: string, isAside: boolean): string {
  const { mark, strong, heat, trend, verbatim, order } = cell;
  const shade = isNumber(heat) ? ` style="--heat:${Math.sqrt(heat).toFixed(2)}"` : "";
  const classes = [
    align,
    trend,
    strong && "strong",
    shade && "heat",
    verbatim && "verbatim",
    isAside && "aside",
  ].filter(Boolean);
  const sortKey = isNumber(order) ? ` data-order="${order}"` : "";
  return `<td class="${classes.join(" ")}"${shade}${sortKey}>${badge(mark)}${cellContent(cell, align)}</td>`;
}

/** A title as a CSS string, in which only letters and digits stand for themselves. */
function cssString(title: string): string {
  const plain = printable(title).replaceAll("`", "");
  return `'${plain.replace(/[^a-z\d]/giu, (sign) => `\\${sign.codePointAt(0)!.toString(16)} `)}'`;
}

/** On a phone the style sheet repeats the titles beside the cells, from these variables. */
function openTable({ columns, rows, narrow }: Table): string {
  if (narrow === "cards") {
    const titles = columns.map(({ title }, index) => `--title-${index + 1}:${cssString(title)}`);
    return `<table class="cards" style="${titles.join(";")}">`;
  }
  if (narrow) {
    const others = columns.filter(({ title }) => title !== narrow.secondLine).length - 1;
    return `<table class="two-lines" style="--columns:${others};--aside:${cssString(narrow.secondLine)}">`;
  }
  return rows.some((row) => row.some((cell) => isNumber(toCell(cell).heat))) ? '<table class="matrix">' : "<table>";
}

export function tableToHtml(table: Table): string {
  const { columns, rows, omitted, narrow } = table;
  const aside = columns.findIndex(({ title }) => typeof narrow === "object" && title === narrow.secondLine);
  const header = columns.map(
    ({ title, align }, index) =>
      `<th scope="col" class="${align}${index === aside ? " aside" : ""}">${inline(title)}</th>`,
  );
  const body = rows.map((row) => {
    const cells = row.map((cell, index) => cellToHtml(toCell(cell), columns[index]!.align, index === aside));
    return `<tr>${cells.join("")}</tr>`;
  });
  const classes = rows.length > TALL_TABLE ? "scroll tall" : "scroll";
  return `<div class="${classes}" tabindex="0">${openTable(table)}<thead><tr>${header.join("")}</tr></thead>
<tbody>${body.join("\n")}</tbody></table></div>${omissionToHtml(omitted)}`;
}
