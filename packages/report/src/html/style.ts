import { FIRST_ROWS } from "./explorer.js";

/** More columns than any table of rows has. */
const MOST_CARD_LINES = 40;

const CARD_TITLES = Array.from(
  { length: MOST_CARD_LINES },
  (_, index) => `.cards td:nth-child(${index + 1})::before { content: var(--title-${index + 1}); }`,
).join("\n  ");

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --text: #1c2128; --muted: #57606a; --rule: #d5dae0; --panel: #f4f6f8;
  --good: #116329; --bad: #b3202c; --doubt: #7d4e00; --shade: 40 120 220;
  --series-0: #1f6fc5; --series-1: #d2600a; --series-2: #1a8a5a;
  --series-3: #8a4fd0; --series-4: #c2337a; --series-5: #7a6a00;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101419; --text: #e4e9ef; --muted: #9aa5b1; --rule: #333b45; --panel: #1b2129;
    --good: #6fdd8b; --bad: #ffa198; --doubt: #e3b341;
    --series-0: #62aefc; --series-1: #ffa250; --series-2: #56d39a;
    --series-3: #c49bff; --series-4: #ff85bd; --series-5: #d9c64a;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1080px; margin: auto; padding: 24px 16px 48px; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.3; margin: 0 0 16px; }
h2 { font-size: 1.25rem; margin: 40px 0 12px; padding-top: 16px; border-top: 3px solid var(--rule); }
p, ul { margin: 12px 0; }
details { margin-top: 20px; padding-top: 12px; border-top: 1px solid var(--rule); }
summary { font-size: 1.05rem; font-weight: 600; cursor: pointer; }
code, pre { font: 0.9em ui-monospace, monospace; background: var(--panel); border-radius: 4px; }
code { padding: 1px 4px; white-space: pre-wrap; }
pre { padding: 12px; overflow: auto; max-height: 24em; user-select: all; }
.small { color: var(--muted); font-size: 0.85rem; }
main > .small:last-child { margin-top: 24px; padding-top: 12px; border-top: 1px solid var(--rule); }

.badge { padding: 0 0.5em; border: 1.5px solid; border-radius: 1em; font-size: 0.8em;
  font-weight: 600; white-space: nowrap; }
.pass, .better { color: var(--good); }
.fail, .error, .worse { color: var(--bad); }
.warn, .accepted { color: var(--doubt); }
.skipped { color: var(--muted); }

.scroll { margin: 12px 0; overflow: auto; width: fit-content; max-width: 100%; }
.scroll:has(+ figure) { display: inline-block; vertical-align: top; margin-right: 16px; }
.tall { max-height: 80vh; border-bottom: 1px solid var(--rule); }
table { border-collapse: separate; border-spacing: 0; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
td { vertical-align: top; }
th, td { padding: 5px 12px; border-bottom: 1px solid var(--rule); }
th { position: sticky; top: 0; background: var(--page); color: var(--muted); font-size: 0.85rem; }
th:first-child, td:first-child { position: sticky; left: 0; padding-left: 0; background: var(--page); }
.explorer td:first-child { position: static; }
.explorer th:first-child { left: auto; }
th { z-index: 1; }
th:first-child { z-index: 2; }
.matrix :is(th, td) { padding-inline: 6px; font-size: 0.85rem; white-space: nowrap; }
td code, th code { white-space: pre-wrap; }
td:first-child, td:first-child > code { white-space: pre; }
.left { text-align: left; }
.right { text-align: right; white-space: nowrap; }
.verbatim { white-space: pre-wrap; }
.long { position: relative; min-width: 9em; max-width: 36em; max-height: 12.7em; overflow: auto;
  white-space: pre-wrap; overflow-wrap: anywhere; }
.long code { white-space: pre-wrap; }
mark { color: inherit; border-radius: 2px; background: color-mix(in srgb, var(--tone) 18%, transparent);
  text-decoration: underline 1.5px var(--tone); text-underline-offset: 3px; }
mark.worse { --tone: var(--bad); }
mark.better { --tone: var(--good); }
mark.differs { --tone: var(--series-1); text-decoration-style: dotted; }
.strong { font-weight: 700; }
.heat { background: rgb(var(--shade) / calc(var(--heat) * 0.45)); color: var(--text); }
.heat.worse { box-shadow: inset 0 0 0 2px var(--bad); }

figure { display: inline-block; vertical-align: top; width: 100%; max-width: 480px; margin: 12px 8px 0 0; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 14px; font-size: 0.85rem; }
figcaption svg { vertical-align: middle; }
.plot { display: block; width: 100%; height: auto; font-size: 12px; overflow: visible; }
.cursor { translate: calc(var(--at) * var(--span)); }
.slider { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: center; }
.slider input { display: block; width: 100%; margin: 12px 0; }
.slider output { font-weight: 700; }

html:not(.has-scripts) .scripted { display: none; }
.has-scripts .explorer:not(.ready) tr:nth-child(n + ${FIRST_ROWS + 1}) { display: none; }
.controls { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: center; margin: 12px 0; }
.controls output { color: var(--muted); }
button, select, input { font: inherit; }
button { cursor: pointer; }
select { max-width: 12em; }
th button { padding: 0; border: 0; background: none; color: inherit; text-align: inherit; white-space: nowrap; }
th button::after { content: " ↕"; opacity: 0.5; }
[aria-sort="ascending"] button::after { content: " ↑"; opacity: 1; }
[aria-sort="descending"] button::after { content: " ↓"; opacity: 1; }
.explorer :is(th, td) { padding-right: 4px; font-size: 0.85rem; }
.copyable { position: relative; }
.copyable button { position: absolute; top: 8px; right: 8px; }

@media (max-width: 600px) {
  body { font-size: 14px; }
  h1 { font-size: 1.25rem; }
  th, td { padding: 5px; font-size: 0.8rem; }
  .right, td:first-child { white-space: normal; }
  table:not(.matrix) td:first-child { position: static; }
  table:not(.matrix) th:first-child { left: auto; }
  .matrix td:first-child { min-width: 7em; white-space: normal; overflow-wrap: anywhere; }
  .matrix td:first-child code { white-space: pre-wrap; }

  .scroll:has(.two-lines, .cards) { width: auto; }
  :is(.two-lines, .cards), :is(.two-lines, .cards) :is(thead, tbody) { display: block; }
  :is(.two-lines, .cards) tr { border-bottom: 1px solid var(--rule); }
  :is(.two-lines, .cards) :is(th, td) { position: static; border: 0; overflow-wrap: anywhere; }
  :is(.two-lines, .cards) td:first-child > code { white-space: pre-wrap; }
  :is(.two-lines, .cards) .long { min-width: 0; }
  .two-lines tr { display: grid; grid-template-columns: minmax(0, 1.6fr) repeat(var(--columns), minmax(0, 1fr)); }
  .two-lines :is(th, td) { padding-inline: 3px; }
  .two-lines th { overflow-wrap: normal; }
  .two-lines :is(th, td):first-child { padding-left: 0; }
  .two-lines .badge { padding: 0 0.3em; }
  .two-lines :is(th.aside, .aside:empty) { display: none; }
  .two-lines td.aside { grid-column: 1 / -1; order: 1; padding: 0 0 5px; text-align: left; color: var(--muted); }
  .two-lines td.aside::before { content: var(--aside) ": "; }
  .cards thead tr { display: none; flex-wrap: wrap; gap: 0 8px; }
  .ready .cards thead tr { display: flex; }
  .cards tbody tr { display: block; padding: 6px 0; }
  .cards :is(td, td:first-child) { display: block; position: relative; padding: 1px 0 1px 7.5em; text-align: left; }
  table.cards td:first-child { position: relative; }
  .cards td:empty { display: none; }
  .cards td::before { position: absolute; left: 0; width: 7em; overflow: hidden; text-overflow: ellipsis;
    white-space: nowrap; color: var(--muted); }
  ${CARD_TITLES}
}
`;
