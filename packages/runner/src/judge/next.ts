// The next PR: the same plan, under this PR's rules, for one that changes nothing.
import {
  type EvaluationOptions,
  formatNumber,
  type Gate,
  InputError,
  isInputError,
  quote,
  quoteList,
} from "@predgate/core";
import { metricGatesOnly, parseSlice, refuseUndirectedCost } from "@predgate/core/internal";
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
  const under = (options: EvaluationOptions): Version => ({ ...own, rules: { ...own.rules, options } });
  const options = isNextBase ? own.rules.options : { ...own.rules.options, noise: undefined };
  const tryAll = async (): Promise<Gate[]> => {
    refuseUndirectedCost(options.measures);
    const tolerance = own.rules.settings["reference-tolerance"];
    if (typeof tolerance === "number") await tryRules(own, under({ ...options, tolerance }));
    return tryRules(own, under(options));
  };
  const gates = await tryAll().catch((error) => {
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
 * `gates` are this check's, and `lost` the columns of the base's rules that the PR's file lacks, perhaps because it
 * gives them new names. A reference with no config of its own is read at the PR's threshold, if that is new.
 */
export async function findUnguarded(
  reference: Version,
  own: Version,
  gates: Gate[],
  { lost, movesThreshold }: { lost: Gap[]; movesThreshold: boolean },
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
  if (gone.length > 0) return `would have no value for ${quoteList(gone, 5)}.`;
  for (const { name, base, fromEntry } of movesThreshold ? guarding : []) {
    const moved = next.gates.find((gate) => `${gate.name}@reference` === name)?.base;
    if (fromEntry || typeof moved !== "number" || moved === base) continue;
    const move = `from ${formatNumber(base!, moved - base!)} to ${formatNumber(moved, moved - base!)}`;
    return `would be read at the new \`threshold\`, which moves ${quote(name)} ${move}. A git ref with a config keeps its own.`;
  }
  return null;
}
