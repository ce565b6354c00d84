export type { HistoryOptions } from "./options.js";
export { traceHistory } from "./trace.js";
export type * from "./types.js";
export { renderHistoryMarkdown, renderHistoryText } from "./views/brief.js";
export { renderBadges, renderHistoryHtml } from "./views/on-demand.js";
