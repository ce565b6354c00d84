// A look at the start of a file, for guessing its settings.
import type { FileRef } from "../options.js";
import { openSource } from "./open.js";
import { cellText, isCellRanges, type RoleOf } from "./source.js";

/** The first rows. Cells of delimited text are strings, and those of other formats are as the format types them. */
export async function peekRows(
  file: FileRef,
  { records, limit, roleOf = () => undefined }: { records?: string; limit: number; roleOf?: RoleOf },
): Promise<{ columns: string[]; rows: Record<string, unknown>[] }> {
  const source = await openSource(file, roleOf, { records });
  const { columns } = source;
  const rows: Record<string, unknown>[] = [];
  for await (const batch of source.batches([...columns.keys()])) {
    for (let row = 0; row < batch.length && rows.length < limit; row++) {
      const cells = batch.columns.map((column) => (isCellRanges(column) ? cellText(column, row) : column[row]));
      rows.push(Object.fromEntries(cells.map((cell, index) => [columns[index], cell])));
    }
    if (rows.length >= limit) break;
  }
  return { columns, rows };
}
