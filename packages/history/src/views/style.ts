/** Added to the report's style, whose colours it uses. */
export const HISTORY_STYLE = `
a { color: var(--series-0); }
h1 { margin-bottom: 0; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19em, 100%), 1fr)); gap: 12px; margin: 16px 0; }
.card { padding: 12px; border: 1px solid var(--rule); border-radius: 8px; color: var(--muted); min-width: 0; }
.card > * { margin: 0; }
.card h3 { font-size: 1rem; color: var(--text); }
.card h3 a { color: inherit; }
.card .small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.card.better { color: var(--good); }
.card.worse { color: var(--bad); }
.move { font-size: 1.35rem; font-weight: 700; }
.move span { font-size: 0.9rem; font-weight: 600; }
.classes { grid-template-columns: repeat(auto-fill, minmax(10em, 1fr)); }
.classes .card { padding: 8px; }
.classes h3, .classes .move { font-size: 0.9rem; }
.spark { display: block; width: 100%; margin: 4px 0; fill: currentColor; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }

figure.trend { display: block; max-width: none; margin: 16px 0; }
.trend svg { color: var(--series-0); fill: currentColor; font-size: 12px; }
.trend > svg { display: block; width: calc(100% - 56px); margin: 8px 4px 0 52px; overflow: visible; }
.trend text { fill: var(--muted); text-anchor: middle; }
.trend .tick { text-anchor: end; dominant-baseline: middle; }
.trend .from { text-anchor: start; }
.trend .to { text-anchor: end; }
.trend .grid { stroke: var(--rule); }
.trend .plain { stroke: var(--muted); stroke-width: 1.5; stroke-dasharray: 5 4; }
.trend .whisker { stroke: currentColor; stroke-width: 3; opacity: 0.35; }
.trend .costliest, .trend .unread { fill: var(--bad); }
.trend .ring { fill: none; stroke: var(--doubt); stroke-width: 2; }
.trend .test-set { font-size: 9px; }
.trend .tag { stroke: var(--series-3); stroke-dasharray: 2 3; }
.trend .tag-name { fill: var(--series-3); }
.trend .column { opacity: 0; }
.trend .step:is(:hover, :focus-visible) .column { opacity: 0.12; }
td a, td:first-child:not(.verbatim) { white-space: nowrap; }
`;
