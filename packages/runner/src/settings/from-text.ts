// Flags and Action inputs arrive as text. These functions turn that into what the config file would hold.
import { InputError, messageOf, quote } from "@predgate/core";
import { AGGREGATE } from "./forms.js";
import type { Setting } from "./schema.js";

/** Commas inside braces belong to a glob. */
const SEPARATOR = /\n|,(?![^{}]*\})/;
const YAML_MAPPING = /:(\s|$)/;
const YAML_LIST = /^\[.*,.*\]$/;

function split(text: string, separator: RegExp | string = SEPARATOR): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}

export function numberOrText(text: string): number | string {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

function booleanOrText(text: string): boolean | string {
  return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text;
}

async function parseYaml(name: string, text: string, advice = ""): Promise<unknown> {
  const { default: yaml } = await import("yaml");
  try {
    return yaml.parse(text, { prettyErrors: false, logLevel: "error" });
  } catch (error) {
    throw new InputError(`${quote(name)} is not valid YAML: ${quote(messageOf(error))}.${advice}`);
  }
}

function splitPair(name: string, item: string, example: string): [key: string, value: string] {
  const at = item.indexOf("=");
  if (at < 1) throw new InputError(`${quote(name)} is given ${quote(item)}, but takes pairs such as \`${example}\`.`);
  return [item.slice(0, at).trim(), item.slice(at + 1)];
}

/** A value is `true`, `false`, a number or a list of numbers if it looks like one, and otherwise the text as typed. */
function parseTaskOption(item: string): [string, unknown] {
  const [key, value] = splitPair("task-options", item, "k=5");
  const numbers = split(value.replace(/^\[(.*)\]$/, "$1"), ",").map(numberOrText);
  if (numbers.length > 0 && numbers.every((number) => typeof number === "number"))
    return [key, /[[,]/.test(value) ? numbers : numbers[0]];
  return [key, booleanOrText(/^(["'])(.*)\1$/.exec(value)?.[2] ?? value)];
}

/** A measure's id for a column: its name in lower case, with `_` for other signs. */
function measureId(column: string): string {
  return column.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "_");
}

/** `COLUMN[:AGGREGATE][:BETTER]`, read from the right, since a column's name may hold a colon. */
function parseMeasures(items: string[]): Record<string, unknown> {
  const measures = new Map<string, unknown>();
  for (const item of items) {
    const parts = item.split(":");
    const takeLast = (pattern: RegExp): string | undefined =>
      parts.length > 1 && pattern.test(parts.at(-1)!.toLowerCase()) ? parts.pop()!.toLowerCase() : undefined;
    const better = takeLast(/^(higher|lower|same)$/);
    const aggregate = takeLast(AGGREGATE);
    const column = parts.join(":");
    const id = measureId(aggregate && aggregate !== "mean" ? `${column}_${aggregate}` : column);
    if (measures.has(id)) throw new InputError(`Two measures would both be called ${quote(id)}. Remove one.`);
    measures.set(id, { column, ...(aggregate && { aggregate }), ...(better && { better }) });
  }
  return Object.fromEntries(measures);
}

/** For each setting whose flag adds an item: its value, from those items. */
const FROM_ITEMS: Record<string, (items: string[]) => unknown> = {
  "id-column": (items) => (items.length === 1 ? columnOrFalse(items[0]!) : items),
  "task-options": (items) => Object.fromEntries(items.map(parseTaskOption)),
  measures: parseMeasures,
  explore: (items) => {
    const only = items.length === 1 ? booleanOrText(items[0]!) : undefined;
    return typeof only === "boolean" ? only : items.flatMap((item) => split(item));
  },
};

function columnOrFalse(text: string): string | false {
  return text.toLowerCase() === "false" ? false : text;
}

async function parseSlices(text: string): Promise<unknown[]> {
  const slices: unknown[] = [];
  for (const line of split(text, "\n")) {
    const isYaml = YAML_LIST.test(line) || (line.startsWith("{") && YAML_MAPPING.test(line));
    slices.push(...(isYaml ? [await parseYaml("slice", line)] : split(line)));
  }
  return slices;
}

function parseThreshold(text: string): unknown {
  if (!text.includes("=")) return numberOrText(text);
  const pairs = split(text).map((item) => splitPair("threshold", item, "sport=0.4"));
  return Object.fromEntries(pairs.map(([label, value]) => [label, numberOrText(value.trim())]));
}

/** The settings whose text is not read by their kind alone. */
const FROM_TEXT: Record<string, (text: string) => unknown> = {
  // A column's name may hold a comma, so only a line break or brackets make a list.
  "id-column": (text) =>
    YAML_LIST.test(text) ? split(text.slice(1, -1)) : FROM_ITEMS["id-column"]!(split(text, "\n")),
  "count-column": columnOrFalse,
  "task-options": (text) =>
    /^[\w-]+\s*=/.test(text) || !YAML_MAPPING.test(text)
      ? FROM_ITEMS["task-options"]!(split(text, /\n|,(?=\s*[\w-]+=)/))
      : parseYaml("task-options", text),
  measures: (text) => (YAML_MAPPING.test(text) ? parseYaml("measures", text) : parseMeasures(split(text))),
  explore: (text) => FROM_ITEMS.explore!([text]),
  slice: parseSlices,
  threshold: parseThreshold,
  // A bare list of names is allowed, although YAML reserves a leading `@`.
  plugins: (text) =>
    YAML_MAPPING.test(text)
      ? parseYaml("plugins", text, " Put quotes around a name that starts with `@`.")
      : Object.fromEntries(split(text).map((name) => [name, true])),
};

/** A setting's value, from one text or from the items of a repeated flag. Any other value is already one. */
export async function fromText({ name, kind }: Setting, value: unknown): Promise<unknown> {
  const isItems = Array.isArray(value) && value.every((item) => typeof item === "string");
  if (isItems && FROM_ITEMS[name]) return FROM_ITEMS[name](value);
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (FROM_TEXT[name]) return FROM_TEXT[name](text);
  if (kind === "number") return numberOrText(text);
  if (kind === "boolean") return booleanOrText(text);
  return kind === "list" ? split(text) : text;
}
