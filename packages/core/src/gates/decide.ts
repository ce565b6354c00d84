import { classSupport, measureChange } from "../measure/scope.js";
import { totalsFor } from "../measure/totals.js";
import { type Allowance, dropSign } from "../noise/weigh.js";
import type { Change, Gate } from "../result.js";
import { type Rows, rowCount } from "../rows/rows.js";
import type { Spot } from "./expand.js";
import type { ResolvedRule } from "./resolve.js";
import { allowance, isWorse } from "./rules.js";

/** Every way in which a gate can come out, with its status and excuse. */
export const OUTCOMES = {
  "too small": { status: "skipped" },
  "undefined on both": { status: "skipped" },
  "nothing to get wrong": { status: "pass" },
  undefined: { status: "fail" },
  "meets bound": { status: "pass" },
  "misses bound": { status: "fail" },
  "base misses too": { status: "warn", excuse: "base-misses-too" },
  "base undefined": { status: "warn", excuse: "base-undefined" },
  "no worse": { status: "pass" },
  "within tolerance": { status: "warn", excuse: "tolerance" },
  "within noise": { status: "warn", excuse: "noise" },
  worse: { status: "fail" },
} satisfies Record<string, Pick<Gate, "status" | "excuse">>;

/** What noise can explain of a drop, and how many gates share its chance of a false alarm. */
export type Noise = Allowance & { tests: number };

export interface Decision {
  outcome: keyof typeof OUTCOMES;
  change: Change;
  limit?: number;
  noise?: Noise;
}

/** Whether noise could explain the part of a drop that is beyond `limit`. */
export function isWithinNoise({ target }: Spot, { delta, base }: Change, limit: number, noise: Allowance): boolean {
  return noise.method !== "none" && dropSign(target) * delta! - noise.margin <= limit + 1e-12 * Math.abs(base!);
}

/** The rows of a slice, or the true ones of a class, on the side that has more. */
export function countRows({ scope: { task, base, head }, target: { label } }: Spot): number {
  const count = (rows: Rows): number => (label === undefined ? rowCount(rows) : classSupport(task, rows, label));
  return Math.max(count(head[0]!), base ? count(base[0]!) : 0);
}

/** A slice with no true, predicted or missed positive has no F1, and yet the PR got all of it right. */
function isPerfect({ scope: { task, head }, target: { label } }: Spot): boolean {
  return head.every((rows) => {
    if (label !== undefined) {
      const { support, predicted, place } = totalsFor(task.classes!.ledger, rows);
      return support[place(label)] === 0 && predicted[place(label)] === 0;
    }
    const lossAt = task.loss(rows);
    return task.classes !== null && rows.length > 0 && rows.picked.every((_, row) => lossAt(row) === 0);
  });
}

function decideUndefined(spot: Spot, { base }: Change): Decision["outcome"] {
  if (spot.slice === undefined || !spot.target.gauge.applies(spot.scope.head[0]!)) return "undefined";
  if (base === null) return "undefined on both";
  return spot.target.gauge.countsClasses && isPerfect(spot) ? "nothing to get wrong" : "undefined";
}

/** Decides one gate. `weighNoise` is `null` when noise is no excuse. */
export function decide(rule: ResolvedRule, spot: Spot, weighNoise: (() => Noise) | null): Decision {
  const change = measureChange(spot.scope, spot.target);
  const { base, head } = change;
  if (rule["min-rows"] && countRows(spot) < rule["min-rows"]) return { change, outcome: "too small" };
  if (head === null) return { change, outcome: decideUndefined(spot, change) };

  const better = ({ regression: rule.gauge.better, min: "higher", max: "lower" } as const)[rule.kind];
  const isWorseThan = (limit: number): boolean => isWorse(head, limit, better, !rule.gauge.rowLoss);
  if (rule.kind !== "regression") {
    const missed = base === null || isWorseThan(base) ? "misses bound" : "base misses too";
    return { change, limit: rule.limit, outcome: isWorseThan(rule.limit) ? missed : "meets bound" };
  }
  if (base === null) return { change, outcome: "base undefined" };

  const limit = allowance(rule.tolerance, base);
  if (!isWorseThan(base)) return { change, limit, outcome: "no worse" };
  if (!isWorseThan(base + dropSign(spot.target) * limit)) return { change, limit, outcome: "within tolerance" };
  const noise = weighNoise?.();
  return {
    change,
    limit,
    noise,
    outcome: noise && isWithinNoise(spot, change, limit, noise) ? "within noise" : "worse",
  };
}
