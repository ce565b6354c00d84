// From a cell as a file holds it to the plain data that a task's `parse` is given.
import { type Cell, InputError, quote, type Shape, type TaskRole } from "@predgate/core";
import { asText } from "../columns/column.js";
import { LiteralError, opensLiteral, parseLiteral } from "../columns/literal.js";

/** A bracket and then a quote, perhaps with more brackets between them: surely not prose. */
const OPENS_QUOTED = /^(?:\w+\()?[[({][\s[({]*(?:['"]|np\.|array\()/;

export const isList = (shape: Shape): shape is { list: Shape } => typeof shape === "object" && "list" in shape;

/** Whether the cells are free text, or lists of it. */
export const isProse = (shape: Shape): boolean => shape === "text" || (isList(shape) && shape.list === "text");

/** Parquet's long integers, dates and typed arrays, as JSON would hold them. */
export function toCell(value: unknown): Cell {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value === null) return (value ?? null) as Cell;
  if (Array.isArray(value)) return value.map(toCell);
  if (value instanceof Date) return asText(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array, toCell);
  const record = value as Record<string, unknown>;
  for (const key in record) record[key] = toCell(record[key]);
  return record as Cell;
}

function explainFailure(text: string, error: LiteralError): InputError {
  const fix = "Write each cell with `json.dumps`, or save the file as JSON Lines or Parquet.";
  if (error.isCut)
    return new InputError(`${quote(text)} was cut with \`...\` when it was printed, so items are lost. ${fix}`);
  return new InputError(
    `${quote(text)} starts as a list or mapping, but does not parse as one: ${error.message}. ${fix}`,
  );
}

/** Whether a text that does not parse was meant as a list, and so is an error. Otherwise it stays text. */
function isMeantAsList(text: string, error: LiteralError, { shape, parse }: TaskRole): boolean {
  if (typeof shape === "string") return false;
  if (!parse || OPENS_QUOTED.test(text)) return true;
  if (isProse(shape)) return error.isCut && /^\[\s*\d/.test(text);
  return error.isCut || text.startsWith("[");
}

/**
 * Parses the list or mapping that a text holds, if it holds one. `amongProse` says that other cells of the column are
 * free text, where `[0, 1]` and `(2, 3)` are answers too, and only a list of quoted texts is a list.
 */
export function readText(cell: string, role: TaskRole, amongProse: boolean): Cell {
  const { shape, parse } = role;
  const text = cell.trim();
  if (shape === "text" || (typeof shape === "string" && !parse) || !opensLiteral(text)) return cell;
  if (amongProse && !OPENS_QUOTED.test(text) && text !== "[]") return cell;
  try {
    const parsed = parseLiteral(text, isProse(shape));
    if (!role.ordered || !Array.isArray(parsed) || !/^(?:frozenset\()?\{/.test(text)) return parsed;
    throw new InputError(`${quote(text)} is a Python set, which has no order. Save a list, with the best first.`);
  } catch (error) {
    if (!(error instanceof LiteralError)) throw error;
    if (isMeantAsList(text, error, role)) throw explainFailure(text, error);
    return cell;
  }
}
