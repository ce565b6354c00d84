import { formatCount, plural, sortLabels } from "@predgate/core";
import type { Explorer } from "../document.js";
import { escapeHtml } from "../markup.js";
import { isNumber } from "../sections/numbers.js";
import { printable, shorten } from "../spans.js";
import { inline } from "./inline.js";
import { tableToHtml } from "./table.js";

/** A browser takes seconds to lay out thousands of rows, so it gets this many until the reader asks for all. */
export const FIRST_ROWS = 200;

/** Lists the rows that the controls allow, and sorts by a column when its title is pressed. */
export const EXPLORER_SCRIPT = `
// Long text scrolls in its cell, which opens at the first mark. Everything is measured before anything is moved.
const revealMarks = (within) => {
  const tops = [...within.querySelectorAll(".long:has(mark)")].map((cell) => {
    const { offsetTop } = cell.querySelector("mark");
    return [cell, offsetTop > cell.clientHeight - 40 ? offsetTop - 40 : 0];
  });
  for (const [cell, top] of tops) if (top > 0) cell.scrollTop = top;
};
revealMarks(document.querySelector("table.cards:not(.explorer *)") ?? document.head);
for (const explorer of document.querySelectorAll(".explorer")) {
  const body = explorer.querySelector("tbody");
  const rows = [...body.rows].map((row, index) => {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    return { row, index, text };
  });
  const search = explorer.querySelector("input");
  const selects = [...explorer.querySelectorAll("select")];
  const showAll = explorer.querySelector(".show-all");

  const box = explorer.querySelector(".scroll");
  const format = (count) => count.toLocaleString("en");
  let limit = ${FIRST_ROWS};

  const list = () => {
    const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
    const chosen = selects.filter(({ value }) => value).map(({ selectedOptions: [option] }) => option);
    const sets = chosen.map(({ value }) => new Set(value.split(",").map(Number)));
    const matches = rows.filter(
      ({ index, text }) => sets.every((set) => set.has(index)) && words.every((word) => text.includes(word)),
    );
    body.replaceChildren();
    body.append(...matches.slice(0, limit).map(({ row }) => row));
    box.scrollTop = 0;
    // Where rows are left out, how many match in all is known only for a single choice.
    const { total } = words.length > 0 || chosen.length > 1 ? {} : (chosen[0] ?? explorer).dataset;
    const among = total ? format(Number(total)) : format(rows.length) + (explorer.dataset.total ? " listed" : "");
    explorer.querySelector("output").textContent = format(matches.length) + " of " + among;
    showAll.textContent = "Show all " + format(matches.length);
    showAll.hidden = matches.length <= limit;
    revealMarks(body);
  };
  explorer.addEventListener("input", list);
  showAll.addEventListener("click", () => {
    const { scrollTop } = box;
    limit = rows.length;
    list();
    box.scrollTop = scrollTop;
  });
  // After Back, the browser fills the controls in again, and sends no input event.
  addEventListener("pageshow", list);
  list();
  explorer.classList.add("ready");

  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => {
    if (a.dataset.order && b.dataset.order) return a.dataset.order - b.dataset.order;
    return collator.compare(a.textContent, b.textContent);
  };
  const titles = [...explorer.querySelectorAll("th")];
  titles.forEach((title, column) => {
    const button = document.createElement("button");
    button.append(...title.childNodes);
    title.append(button);
    button.addEventListener("click", () => {
      const direction = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const each of titles) each.removeAttribute("aria-sort");
      title.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      rows.sort((a, b) => direction * compare(a.row.cells[column], b.row.cells[column]));
      list();
    });
  });
}
`;

/** A menu in which each option's value lists the rows that it shows. Nothing for a filter that could hide no row. */
function filterToHtml({ title, choices, totals }: Explorer["filters"][number]): string {
  const rowsByChoice = new Map<string, number[]>();
  for (const [row, ofRow] of choices.entries()) {
    for (const choice of new Set(ofRow.map(String))) {
      if (!rowsByChoice.has(choice)) rowsByChoice.set(choice, []);
      rowsByChoice.get(choice)!.push(row);
    }
  }
  if ([...rowsByChoice.values()].every((rows) => rows.length === choices.length)) return "";
  const options = sortLabels([...rowsByChoice.keys()]).map((choice) => {
    const rows = rowsByChoice.get(choice)!;
    const name = escapeHtml(shorten(printable(choice), 200));
    const total = totals.get(choice);
    const count = formatCount(rows.length) + (total! > rows.length ? ` of ${formatCount(total!)}` : "");
    return `<option value="${rows.join(",")}"${isNumber(total) ? ` data-total="${total}"` : ""}>${name} (${count})</option>`;
  });
  return `<label>${inline(title)} <select><option value="">All</option>${options.join("")}</select></label>`;
}

export function explorerToHtml({ table, filters }: Explorer): string {
  const { omitted = 0 } = table;
  const rest = omitted > 0 ? `<p class="small">This page leaves out ${plural(omitted, "more changed row")}.</p>` : "";
  return `<div class="explorer"${omitted > 0 ? ` data-total="${Number(table.rows.length + omitted)}"` : ""}>
<div class="controls scripted"><label>Search <input type="search"></label>
${filters.map(filterToHtml).join("\n")}<output></output></div>
${tableToHtml({ ...table, omitted: 0 })}<button class="show-all" hidden></button>${rest}</div>`;
}
