// Reads a file that holds each query's documents together: a table, or one JSON object with a key for each query.
import { InputError, messageOf, quote, readJson, type TaskFile } from "@predgate/core";
import { RELEVANT_NAMES, RETRIEVED_NAMES } from "../cells.js";
import type { Entries, Entry } from "./entry.js";

const KEY = String.raw`\s*"(?:[^"\\]|\\.)*"\s*:\s*`;

/** The first value is a list or mapping, and holds neither. */
const NESTED_START = new RegExp(String.raw`^\s*\{${KEY}(?:\{\s*\}|\{${KEY}[^\s[{]|\[\s*[^\s[{])`);
const LIST_COLUMN = new RegExp(String.raw`"(?:${[...RELEVANT_NAMES, ...RETRIEVED_NAMES].join("|")})"\s*:\s*[[{]`, "i");
const JSON_LINES = /\}\s*\n\s*\{/;
const ROWS = /\[\s*\{\s*"/;

export function isNested(opening: string): boolean {
  return NESTED_START.test(opening) && ![LIST_COLUMN, JSON_LINES, ROWS].some((sign) => sign.test(opening));
}

const SAVE_WHOLE = "Save it whole as `{ query: { doc: number } }`, with no NaN.";

type Parse<T> = (cell: unknown) => T;

function toEntries<T>(
  file: TaskFile,
  rows: { id: string; cell: unknown; line?: number }[],
  parse: Parse<T>,
): Entries<T> {
  const entries = rows.map(({ id, cell, line }): [string, Entry<T>] => {
    const read = (): T => {
      try {
        return parse(cell);
      } catch (error) {
        throw file.errorAt(line, `in the query ${quote(id)}, ${messageOf(error)}`);
      }
    };
    return [id, { line, read }];
  });
  return new Map(entries);
}

export async function readNested<T>(file: TaskFile, parse: Parse<T>): Promise<Entries<T>> {
  const rows = Object.entries(await readJson(file, SAVE_WHOLE)).map(([id, cell]) => ({ id, cell }));
  return toEntries(file, rows, (cell) => {
    // JavaScript and pandas save NaN as null. Leaving such a document out would lift all those below it.
    const lost = Object.entries(cell ?? {}).find(([, value]) => value === null);
    if (lost) throw new InputError(`${quote(lost[0])} is null. Give a number, or leave the document out.`);
    return parse(cell);
  });
}

export async function readTable<T>(file: TaskFile, role: string, parse: Parse<T>): Promise<Entries<T>> {
  // A cell is null only for a missing prediction that counts as wrong.
  return toEntries(file, await file.rows(role), (cell) => parse(cell ?? []));
}
