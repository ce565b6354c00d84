// Matches the PR's prompts, or its providers, to the base's.
import { type Finding, quote } from "@predgate/core";

const LONGEST_NAME = 48;

/** A name on one short line. */
export function shorten(name: string): string {
  const characters = [...name.trim().replace(/\s+/g, " ")];
  return characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME - 1).join("")}…` : characters.join("");
}

export interface Matching {
  /** For each of the PR's names, the base's name that it goes by. One that the PR adds keeps its own. */
  names: Map<string, string>;
  findings: Finding[];
}

/** Equal names match, and then those that are left, in their order. */
export function matchNames(kind: string, own: string[], base: string[] = own): Matching {
  const lost = base.filter((name) => !own.includes(name));
  const gained = own.filter((name) => !base.includes(name));
  const renamed = gained.slice(0, lost.length).map((name, at) => [name, lost[at]!] as const);
  const names = new Map([...own.map((name) => [name, name] as const), ...renamed]);
  if (renamed.length === 0) return { names, findings: [] };
  const pairs = renamed.map(([is, was]) => `${quote(shorten(is))} with ${quote(shorten(was))}`).join(", and ");
  const message = `A changed ${kind} is compared by its position, under the base's name: ${pairs}.`;
  if (gained.length <= lost.length)
    return { names, findings: [{ code: "variant-changed", severity: "info", message }] };
  const finding: Finding = {
    code: "variant-changed",
    severity: "warning",
    message: `${message} The PR also adds a ${kind}, so that may be the wrong one.`,
    doubt: `it is not certain which ${kind} replaces which`,
    remedies: [`Give each ${kind} a \`label\` that stays the same, or add the new one in a PR of its own`],
  };
  return { names, findings: [finding] };
}
