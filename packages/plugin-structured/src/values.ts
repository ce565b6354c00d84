// The one true form of a piece of JSON: keys sorted, scalars spelt in one way, and whatever does not count left out.
import { checkLimit } from "./limits.js";
import type { Options } from "./options.js";
import { spellScalar } from "./scalars.js";

/** Every scalar is a text from `spellScalar`. `null` only holds a place in a list. */
export type Value = string | null | Value[] | { [key: string]: Value };

export interface Form extends Pick<Options, "ignoreCase" | "skip"> {
  /** Whether `""`, `[]` and `{}` are values. */
  keepsEmpty: boolean;
  keepsOrder: boolean;
}

export const pathOfKey = (path: string | null, key: string): string => (path === null ? key : `${path}.${key}`);
export const pathOfItems = (path: string | null): string => `${path ?? ""}[]`;

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Scalars come first. The order depends on the content alone, and so then does every tie in pairing. */
function sortItems(items: Value[]): Value[] {
  const scalars = items.filter((item) => typeof item === "string").sort();
  const others = items.flatMap((item) =>
    item && typeof item === "object" ? { item, text: JSON.stringify(item) } : [],
  );
  return [...scalars, ...others.sort((a, b) => compareText(a.text, b.text)).map(({ item }) => item)];
}

/** It gives `null` for JSON that holds nothing. */
export function toValue(json: unknown, { ignoreCase, skip, keepsEmpty, keepsOrder }: Form): Value {
  let values = 0;
  let toPair: Map<string, number> | undefined;

  function convertList(list: unknown[], path: string, depth: number): Value {
    let items = list.map((item) => convert(item, path, depth));
    if (keepsEmpty) return skip.has(path) ? [] : items;
    if (keepsOrder) items.length = items.findLastIndex((item) => item !== null) + 1;
    else {
      items = sortItems(items);
      toPair ??= new Map();
      toPair.set(path, (toPair.get(path) ?? 0) + items.filter((item) => typeof item === "object").length);
      checkLimit("pairedItems", toPair.get(path)!);
    }
    return items.length > 0 ? items : null;
  }

  function convertObject(object: Record<string, unknown>, path: string | null, depth: number): Value {
    const entries: [string, Value][] = [];
    for (const key of Object.keys(object).sort()) {
      const value = convert(object[key], pathOfKey(path, key), depth);
      if (value !== null) entries.push([key, value]);
    }
    return entries.length > 0 || keepsEmpty ? Object.fromEntries(entries) : null;
  }

  function convert(part: unknown, path: string | null, depth: number): Value {
    // pandas writes NaN where it has no value.
    if (part === null || part === undefined || Number.isNaN(part)) return null;
    if (path !== null && skip.size > 0 && skip.has(path)) return null;
    checkLimit("nesting", depth);
    checkLimit("values", ++values);
    checkLimit("nameLength", path?.length ?? 0);
    if (Array.isArray(part)) return convertList(part, pathOfItems(path), depth + 1);
    if (part instanceof Date) return part.toISOString();
    if (typeof part === "object") return convertObject(part as Record<string, unknown>, path, depth + 1);
    const text = spellScalar(part, ignoreCase);
    return text === "" && !keepsEmpty ? null : text;
  }

  return convert(json, null, 0);
}

export const isBranch = (value: Value | undefined): value is { [key: string]: Value } =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A key such as `constructor` must not find what every object inherits. */
export const child = (branch: { [key: string]: Value }, key: string): Value =>
  Object.hasOwn(branch, key) ? branch[key]! : null;
