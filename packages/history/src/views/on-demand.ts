// These load their libraries only when they are called.
import type { History } from "../types.js";

/** One self-contained page that loads nothing. */
export async function renderHistoryHtml(history: History): Promise<string> {
  return (await import("./page.js")).drawPage(history);
}

/** An SVG badge for each evaluation, by file name: its latest value and its chained change. */
export async function renderBadges(history: History): Promise<Record<string, string>> {
  return (await import("./badges.js")).drawBadges(history);
}
