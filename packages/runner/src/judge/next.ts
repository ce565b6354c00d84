// The next PR: the same plan, under this PR's rules, for one that changes nothing.
import { InputError, quote, undefinedGates } from "@predgate/core";
import { metricGatesOnly } from "@predgate/core/internal";
import type { Version } from "../versions/load.js";
import { plan } from "./plan.js";

/** Throws unless the rules can be applied. `base` is the PR's own version, unless the settings pin another. */
export async function tryRules(base: Version, head: Version): Promise<void> {
  const sides = await plan(base, head);
  metricGatesOnly(sides.base, sides.head, sides.options);
}

/** A merge must not leave a gate that fails every later PR, however little that PR changes. */
export function refuseStuckGate({ side, rules }: Version): void {
  const [stuck] = undefinedGates(side, rules.options);
  if (stuck) {
    throw new InputError(`Once this is merged, gate ${quote(stuck.name)} would fail every PR. ${stuck.reason}`);
  }
}
