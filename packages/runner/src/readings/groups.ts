import { type Column, type Finding, formatCount, quote } from "@predgate/core";
import { ignoreBadInput } from "@predgate/core/internal";
import { looksLikeId } from "@predgate/readers/internal";
import type { Settings } from "../settings/schema.js";
import type { ReadSide } from "./side.js";

const MOST_COLUMNS = 5;

/** With more groups than this share of the rows, too few rows share one to matter. */
const MOST_GROUPS = 0.9;

/** How many different values a column has, if every row has one. */
function countGroups(column: Column): number | undefined {
  if (column.type === "categories") return column.values.includes("") ? undefined : column.values.length;
  if (column.type !== "numbers") return undefined;
  const sorted = column.values.slice().sort();
  if (Number.isNaN(sorted.at(-1))) return undefined;
  return sorted.reduce((groups, value, at) => (value === sorted[at - 1] ? groups : groups + 1), 0);
}

/** `noise: rows` takes rows to be independent. Rows that share an unread id, such as `patient_id`, may not be. */
export async function suggestGroups({ predictions, more }: ReadSide, settings: Settings): Promise<Finding[]> {
  if (settings.noise !== "rows" || settings["group-column"] !== undefined || predictions.counts || !more) return [];
  const names = more.unread.filter(looksLikeId).slice(0, MOST_COLUMNS);
  const columns = await more.read(names).catch(ignoreBadInput);
  const rows = predictions.length / (predictions.runs?.values.length ?? 1);
  for (const [name, column] of Object.entries(columns ?? {})) {
    const groups = countGroups(column) ?? 0;
    if (groups < 2 || groups > MOST_GROUPS * rows) continue;
    const message =
      `${quote(name)} has ${formatCount(groups)} values in ${formatCount(Math.round(rows))} rows. If rows that share ` +
      "one tend to be right or wrong together, `noise: rows` fails too many sound models. Name it with `group-column`.";
    const title = "The rows may come in groups";
    return [{ code: "grouped-rows", severity: "notice", title, message, data: { column: name, groups } }];
  }
  return [];
}
