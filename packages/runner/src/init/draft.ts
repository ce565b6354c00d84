import { looseName } from "@predgate/readers/internal";
import type { Choice, Draft } from "./recognise.js";

export type { Choice, Draft };

export type Row = Record<string, unknown>;

/** The first rows of a file, with cells as its format gives them. */
export interface Preview {
  columns: string[];
  rows: Row[];
}

/** What a recogniser may look at. */
export interface Glance extends Preview {
  /** The file's first lines as text. */
  opening: string;
  /** The same for the `truth` file, if the settings name one. */
  truth?: Preview;
  /** Many more rows. It is empty where the file has no rows at `records`. */
  readAll(records?: string): Promise<Row[]>;
}

export const isRecord = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || Number.isNaN(value) || /^(|nan|na|null|none)$/i.test(String(value).trim());

export const isNumber = (value: unknown): boolean =>
  (typeof value === "number" || typeof value === "bigint" || typeof value === "string") &&
  Number.isFinite(Number(value));

export const isSwitch = (value: unknown): boolean =>
  typeof value !== "object" && /^(true|false|pass|fail|yes|no)$/i.test(String(value).trim());

/** Whether some value is there, and all that are there pass the test. */
export function allPresent(values: unknown[], test: (value: unknown) => boolean): boolean {
  const present = values.filter((value) => (typeof value === "object" ? value !== null : !isBlank(value)));
  return present.length > 0 && present.every(test);
}

/** The first column that has one of these names, whatever its case and punctuation. */
export function findColumn(columns: string[], names: string[]): string | undefined {
  return names.flatMap((name) => columns.filter((column) => looseName(column) === looseName(name)))[0];
}

export function showChoice(column: string): Choice {
  return { why: "Quote this beside each row that changed.", settings: { show: [column] } };
}
