// From what a model wrote to the JSON in it.
import { checkLimit } from "./limits.js";

/** A number that a double might round. */
const LONG_NUMBER = /\d[\d.]{15}|\d[eE]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const OPENING_FENCE = /(?:(`{3,})|^ {0,3}(~{3,}))[ \t]*[\w+-]*/m;

function parseStrictly(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (!LONG_NUMBER.test(text)) return value;
    // A number equals the text that spells it, so as text it keeps every digit.
    return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`)));
  } catch {
    return undefined;
  }
}

/** What the first code fence holds. One that is never closed runs to the end, as in Markdown. */
function readFence(text: string): unknown {
  const opening = OPENING_FENCE.exec(text);
  if (!opening) return undefined;
  const fence = opening[1] ?? opening[2]!;
  const rest = text.slice(opening.index + opening[0].length);
  // A string of the JSON may hold the fence's marks too, but never at the start or end of a line.
  const lines = rest.split("\n").map((line) => line.trim());
  const last = lines.findIndex((line) => line.startsWith(fence) || line.endsWith(fence));
  const body = lines.slice(0, last < 0 ? undefined : last + 1).join("\n");
  const end = last < 0 ? body.length : body.lastIndexOf(fence);
  return parseStrictly(body.slice(0, end).replace(/[`~]{1,20}$/, "")) ?? parseStrictly(rest.split(fence, 1)[0]!);
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The object or list that a cell is, or holds as strict JSON, in its first code fence if need be. */
export function readJson(cell: unknown): object | undefined {
  let value = cell;
  if (typeof cell === "string") {
    checkLimit("characters", cell.length);
    value = parseStrictly(cell.trim());
    if (value === undefined) value = readFence(cell);
  }
  return typeof value === "object" && value !== null ? value : undefined;
}

/** A cell as the text for a message. */
export const spell = (cell: unknown): string =>
  typeof cell === "object"
    ? JSON.stringify(cell, (_, part) => (typeof part === "bigint" ? String(part) : part))
    : String(cell);
