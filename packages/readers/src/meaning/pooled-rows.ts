// caret saves each held-out row once for every tuning value that it tried, unless it is told to keep only the best.
import { type Finding, quoteList } from "@predgate/core";
import { cellAt, type MoreColumns } from "@predgate/core/internal";
import type { Frame } from "./frame.js";
import { numberParts } from "./ids.js";

/** Warns where `rowIndex` repeats within one resample, run and split. */
export async function findPooledRows(frame: Frame, more: MoreColumns): Promise<Finding[]> {
  const { unread } = more;
  if (!unread.includes("rowIndex")) return [];
  const columns = await more.read(unread);
  const [parts, keys] = [numberParts(frame), [columns.rowIndex!, columns.Resample ?? []].flat()];
  const firstRows = new Map<string, number>();
  for (let row = 0; row < frame.length; row++) {
    const key = [parts?.[row], ...keys.map((column) => cellAt(column, row))].join("\n");
    const first = firstRows.get(key) ?? firstRows.set(key, row).get(key)!;
    if (first === row) continue;
    const tuned = unread.filter((name) => !Object.is(cellAt(columns[name]!, first), cellAt(columns[name]!, row)));
    const each = tuned.length > 0 ? `, for each value of ${quoteList(tuned, 3)}` : "";
    const message =
      `Column \`rowIndex\` repeats${each}, so several candidate models are measured as one. ` +
      'Save only the chosen one, with `savePredictions = "final"`.';
    const doubt = "the file pools several models";
    return [{ code: "pooled-rows", severity: "warning", message, doubt, data: { column: "rowIndex", tuned } }];
  }
  return [];
}
