// `accept` entries in files of their own, so that two PRs never edit the same lines.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type AcceptEntry, type InputError, isInputError } from "@predgate/core";
import * as z from "zod/mini";
import { parseYaml, readYamlText } from "./config.js";
import { acceptSchema } from "./schema.js";

export const ACCEPT_FOLDER = ".predgate/accept";

const fileSchema = z.extend(acceptSchema, {
  version: z._default(z.literal(1, "must be 1. A higher one needs a newer predgate"), 1),
});

/** Notes and a file manager's litter may lie beside the entries. */
export const isEntryFile = (name: string): boolean => !/^\.|\.md$|~$|^thumbs\.db$/i.test(name);

export async function parseEntry(text: string, name: string): Promise<AcceptEntry> {
  const { version: _, ...entry } = await parseYaml(text, name, fileSchema, Object.keys(fileSchema.shape));
  return entry;
}

/** The entries in a copy of the folder, and the error of each file that is malformed. */
export async function readEntries(folder?: string): Promise<{ entries: AcceptEntry[]; errors: InputError[] }> {
  const found = folder === undefined ? [] : await readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = found.filter((file) => !file.isDirectory() && isEntryFile(file.name)).map(({ name }) => name);
  const entries: AcceptEntry[] = [];
  const errors: InputError[] = [];
  for (const name of names.sort()) {
    const shown = `${ACCEPT_FOLDER}/${name}`;
    try {
      entries.push(await parseEntry(await readYamlText(join(folder!, name), shown), shown));
    } catch (error) {
      if (!isInputError(error)) throw error;
      errors.push(error);
    }
  }
  return { entries, errors };
}
