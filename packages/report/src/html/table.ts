import { type Cell, type Table, toCell } from "../document.js";
import { escapeHtml } from "../markup.js";
import { isNumber } from "../sections/numbers.js";
import { printableLines } from "../spans.js";
import { badge, inline, omissionToHtml } from "./inline.js";

/** A longer table scrolls in a box of its own. */
const TALL_TABLE = 20;

/** Longer text wraps in its cell. */
const LONG_TEXT = 30;

function cellContent({ text, verbatim, href }: Cell, align: string): string {
  // On a phone, a change breaks after its arrow and nowhere else.
  const words = verbatim ? escapeHtml(printableLines(text)) : inline(text).replace(/(?<=\d) →/, "\u00a0→");
  const html = href ? `<a href="${escapeHtml(href)}">${words}</a>` : words;
  return align === "left" && text.length > LONG_TEXT ? `<div class="long">${html}</div>` : html;
}

function cellToHtml(cell: Cell, align: string): string {
  const { mark, strong, heat, trend, verbatim, order } = cell;
  const shade = isNumber(heat) ? ` style="--heat:${Math.sqrt(heat).toFixed(2)}"` : "";
  const classes = [align, trend, strong && "strong", shade && "heat", verbatim && "verbatim"].filter(Boolean);
  const sortKey = isNumber(order) ? ` data-order="${order}"` : "";
  return `<td class="${classes.join(" ")}"${shade}${sortKey}>${badge(mark)}${cellContent(cell, align)}</td>`;
}

export function tableToHtml({ columns, rows, omitted }: Table): string {
  const header = columns.map(({ title, align }) => `<th scope="col" class="${align}">${inline(title)}</th>`);
  const body = rows.map((row) => {
    const cells = row.map((cell, index) => cellToHtml(toCell(cell), columns[index]!.align));
    return `<tr>${cells.join("")}</tr>`;
  });
  const classes = rows.length > TALL_TABLE ? "scroll tall" : "scroll";
  const isMatrix = rows.some((row) => row.some((cell) => isNumber(toCell(cell).heat)));
  const opening = isMatrix ? '<table class="matrix">' : "<table>";
  return `<div class="${classes}" tabindex="0">${opening}<thead><tr>${header.join("")}</tr></thead>
<tbody>${body.join("\n")}</tbody></table></div>${omissionToHtml(omitted)}`;
}
