import { formatCount, InputError } from "@predgate/core";

/** The most that one cell may hold, and for `classes` one evaluation. */
export const LIMITS = {
  nesting: 100,
  values: 200_000,
  characters: 10_000_000,
  /** Each true item is tried against each predicted one. */
  pairedItems: 2_000,
  nameLength: 1_000,
  classes: 100_000,
};

const SKIP = "Leave a part out with the option `skip`";

const WORDING: Record<keyof typeof LIMITS, [what: string, fix: string]> = {
  nesting: ["levels of nesting", `${SKIP}.`],
  values: ["values in a cell", `${SKIP}, or split the row.`],
  characters: ["characters in a text", "Split the row."],
  pairedItems: ["objects or lists to pair under one path", `${SKIP}, split the row, or set \`ordered: true\`.`],
  nameLength: ["characters in a path or a tool's name", `${SKIP}.`],
  classes: ["distinct fields or tools", "Keys that are data, such as ids, belong in a list's items."],
};

export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[limit]) return;
  const [what, fix] = WORDING[limit];
  throw new InputError(`past the limit of ${formatCount(LIMITS[limit])} ${what}. ${fix}`);
}
