// Functions cannot pass between threads. This is what stands for a file's other columns on the way.
import type { TaskDefinition } from "@predgate/core";
import type { MoreColumns } from "@predgate/core/internal";
import { openHeld } from "./formats/held.js";
import { type OfferedColumns, readMore } from "./meaning/more.js";
import { openSources } from "./meaning/rows.js";
import { offerHashes } from "./meaning/unread.js";
import type { RowOptions } from "./options.js";
import { openTaskSources } from "./tasks/open.js";

export type PortableColumns = Omit<OfferedColumns, "read" | "hashed">;

export const packColumns = ({ read: _, hashed: __, ...names }: MoreColumns): PortableColumns =>
  names as PortableColumns;

/** The files are opened again only if a column is asked for. */
export function unpackColumns(
  { rowsInFiles, hashedFiles, held, ...names }: PortableColumns,
  file: { path: string; name: string },
  task: TaskDefinition | null,
  options: RowOptions,
): MoreColumns {
  async function open(): ReturnType<typeof openSources> {
    if (held) return [openHeld(held)];
    return task ? openTaskSources(file, task, options) : openSources(file, options);
  }
  return {
    ...names,
    hashed: offerHashes(hashedFiles, rowsInFiles, async (at) => (await open())[at]!, options),
    async read(wanted, setting) {
      if (wanted.length === 0) return {};
      return readMore(await open(), rowsInFiles, wanted, setting);
    },
  };
}
