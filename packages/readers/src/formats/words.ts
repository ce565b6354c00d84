const BLANK = /^(?:|na|n\/a|#n\/a|<na>|nan|none|null|\\n|#(?:value!|div\/0!|num!|ref!|name\?))$/i;
const INFINITE = /^[+-]?inf(?:inity)?$/i;

/** Whether this is how some program writes that it has no value. `NaT` keeps its case, since `NAT` may be a label. */
export function isBlank(text: string): boolean {
  return BLANK.test(text) || text === "NaT";
}

/** The infinity that a text spells, or NaN. */
export function infinityIn(text: string): number {
  if (!INFINITE.test(text)) return Number.NaN;
  return text.startsWith("-") ? -Infinity : Infinity;
}

/** Whether a text is blank or infinite, and so gives nothing to measure. */
export function isMissing(text: string): boolean {
  return isBlank(text) || INFINITE.test(text);
}

/** A name without its case, spaces and `_-.`. */
export function looseName(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_.-]/g, "");
}
