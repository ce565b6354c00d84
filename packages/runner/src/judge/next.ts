// The next PR: the same plan, under this PR's rules, for one that changes nothing.
import { type Gate, InputError, isInputError, quote, quoteList } from "@predgate/core";
import { metricGatesOnly, parseSlice } from "@predgate/core/internal";
import type { Gap, Version } from "../versions/load.js";
import { isGated, listTitles, plan } from "./plan.js";
import { measureAgainst } from "./reference.js";

/** Throws unless the rules can be applied. `base` is the PR's own version, unless the settings pin another. */
export async function tryRules(base: Version, head: Version): Promise<Gate[]> {
  const sides = await plan(base, head);
  return metricGatesOnly(sides.base, sides.head, sides.options).map(({ gate }) => gate);
}

/** A merge must not leave rules that stop every later PR, however little that PR changes. */
export async function refuseStuckRules(own: Version, isNextBase: boolean): Promise<void> {
  const options = isNextBase ? own.rules.options : { ...own.rules.options, noise: undefined };
  const gates = await tryRules(own, { ...own, rules: { ...own.rules, options } }).catch((error) => {
    if (!isInputError(error)) throw error;
    throw new InputError(`Once this is merged, no PR could be checked. ${error.message}`, error);
  });
  const stuck = gates.find(({ status }) => status === "fail");
  if (stuck) {
    throw new InputError(`Once this is merged, gate ${quote(stuck.name)} would fail every PR. ${stuck.reason}`);
  }
}

/**
 * What the next PR's reference would not guard, though this PR's does. It throws if it cannot be used at all.
 * `gates` are this check's, and `lost` the
 * columns of the base's rules that the PR's file lacks, perhaps because it gives them new names.
 */
export async function findUnguarded(
  reference: Version,
  own: Version,
  gates: Gate[],
  lost: Gap[],
): Promise<string | null> {
  const guarding = gates.filter(({ kind, base }) => kind === "reference" && typeof base === "number");
  const wasGuarded = ({ kind, name }: Gap): boolean =>
    lost.some((gap) => gap.kind === kind) ||
    guarding.some(({ metric, slice }) => name === (kind === "slice" ? slice && parseSlice(slice).column : metric));
  const gaps = reference.gaps.filter((gap) => isGated(gap, own.rules.options) && wasGuarded(gap));
  const next = await measureAgainst(reference, own);
  if (gaps.length > 0) return `would no longer guard ${listTitles(gaps)}. ${gaps[0]!.error.message}`;
  const unmeasured = next.gates.filter(({ base }) => base === null).map(({ name }) => `${name}@reference`);
  const gone = unmeasured.filter((name) => guarding.some((gate) => gate.name === name));
  return gone.length > 0 ? `would have no value for ${quoteList(gone, 5)}.` : null;
}
