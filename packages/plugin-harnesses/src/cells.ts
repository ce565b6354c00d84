// Plain JSON, as a harness saved it.

export type Row = Record<string, unknown>;

export const isRecord = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value itself where it is a mapping, and else an empty one. */
export const fieldsOf = (value: unknown): Row => (isRecord(value) ? value : {});

export const recordsIn = (value: unknown): Row[] => (Array.isArray(value) ? value.filter(isRecord) : []);

export const allKeys = (values: unknown[]): string[] => [...new Set(values.filter(isRecord).flatMap(Object.keys))];

export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  (typeof value !== "object" && /^(|nan|na|null|none)$/i.test(String(value).trim()));

export const isNumber = (value: unknown): boolean =>
  ["number", "bigint", "string"].includes(typeof value) && !isBlank(value) && Number.isFinite(Number(value));

export const isScore = (value: unknown): boolean =>
  isNumber(value) || (typeof value !== "object" && /^(true|false|pass|fail|yes|no)$/i.test(String(value).trim()));

/** Whether some value is there, and all that are there pass the test. */
export function allPresent(values: unknown[], test: (value: unknown) => boolean): boolean {
  const present = values.filter((value) => !isBlank(value));
  return present.length > 0 && present.every(test);
}

/** A value as text that does not depend on the order of its keys. */
export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  const sortKeys = (_: string, inner: unknown): unknown =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return value === undefined || value === null ? "" : JSON.stringify(value, sortKeys);
}
