// Tells plain text from a table, by a file's name and opening.
import type { TaskFile } from "@predgate/core";
import { ID_NAMES, REFERENCE_NAMES, TRANSCRIPT_NAMES } from "./columns.js";

type Opened = Pick<TaskFile, "name" | "opening">;

const JSON_OPENING = /^\s*(?:\{\s*"|\[\s*[[{]*\s*")/;
const TABLE_NAME = /\.(?:csv|tsv|jsonl?|ndjson)(?:\.gz)?$/i;
const HEADING = /^[\p{L}\p{N}_.-]*(?: [\p{L}\p{N}_.-]+){0,2}$/u;
const KNOWN_HEADINGS = new Set(["id", "label", ...ID_NAMES, ...REFERENCE_NAMES, ...TRANSCRIPT_NAMES]);
/** A title may stand above the header. */
const HEADER_LINES = 5;

const isKnown = (cell: string): boolean => KNOWN_HEADINGS.has(cell.toLowerCase().replace(/[ -]/g, "_"));

function openingCells({ opening }: Opened): string[][] {
  const lines = opening.split("\n", HEADER_LINES).filter((line) => line.trim() !== "");
  return lines.map((line) => line.split(/[,;\t|]/).map((cell) => cell.replaceAll('"', "").trim()));
}

/** Whether no file of a text a line would have this name and opening. */
export function isSurelyTable(file: Opened): boolean {
  if (file.opening === "") return true;
  const [header = []] = openingCells(file);
  return TABLE_NAME.test(file.name) && (JSON_OPENING.test(file.opening) || (header.length > 1 && header.some(isKnown)));
}

/** Whether the file has neither a header nor the look of JSON. A table's reader would split its texts at commas. */
export function isPlainText(file: Opened): boolean {
  if (file.opening === "" || JSON_OPENING.test(file.opening)) return false;
  const lines = openingCells(file);
  const [first = []] = lines;
  if (first.some(isKnown)) return false;
  if (!TABLE_NAME.test(file.name)) return !lines.some((cells) => cells.filter(isKnown).length > 1);
  return !lines.some((cells) => cells.length > 1 && cells.every((cell) => HEADING.test(cell)));
}
