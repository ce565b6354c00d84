import { InputError } from "../error.js";
import { faceAgainstMove } from "../measure/either-way.js";
import type { Scope } from "../measure/scope.js";
import { allowForNoise, showsChance } from "../noise/weigh.js";
import type { Gate } from "../result.js";
import { once } from "../rows/memo.js";
import { quote } from "../wording.js";
import { type Decision, decide, type Noise, OUTCOMES } from "./decide.js";
import { expandRule, nameSpot, type Spot } from "./expand.js";
import { explain } from "./explain.js";
import { limitTolerance, type ResolvedRule, resolveRules } from "./resolve.js";
import type { Rules } from "./rules.js";

export interface Judged {
  gate: Gate;
  rule: ResolvedRule;
  spot: Spot;
  decision: Decision;
  weighNoise(): Noise;
}

function makeGate(name: string, rule: ResolvedRule, spot: Spot, decision: Decision): Gate {
  const outcome = OUTCOMES[decision.outcome];
  return {
    name,
    kind: rule.kind,
    metric: rule.gauge.id,
    ...(outcome.status === "fail" && rule.level === "warn" ? { status: "warn", excuse: "level" } : outcome),
    reason: explain(rule, spot, decision),
    ...(decision.limit !== undefined && { limit: decision.limit }),
    ...(spot.class !== undefined && { class: spot.class }),
    ...(spot.slice !== undefined && { slice: spot.slice }),
    base: decision.change.base,
    head: decision.change.head,
  };
}

/** The gates of one rule share one chance of a false alarm, by Bonferroni's correction. */
function judgeRule(given: ResolvedRule, spots: Map<string, Spot>, allowsNoise: boolean): Judged[] {
  const rivals = once(
    () => new Set([...spots.values()].filter(({ scope, target }) => spots.size > 1 && showsChance(scope, target))),
  );
  return [...spots].map(([name, place]) => {
    const gauge = faceAgainstMove(given.gauge, place.scope);
    const isTurned = gauge !== given.gauge;
    const rule = isTurned ? { ...given, gauge } : given;
    const spot = isTurned ? { ...place, target: { ...place.target, gauge } } : place;
    const weighNoise = once((): Noise => {
      const tests = rivals().size + (rivals().has(place) ? 0 : 1);
      return { ...allowForNoise(spot.scope, spot.target, gauge.eitherWay ? 2 * tests : tests), tests };
    });
    const decision = decide(rule, spot, allowsNoise ? weighNoise : null);
    return { gate: makeGate(name, rule, spot, decision), rule, spot, decision, weighNoise };
  });
}

/** Judges every gate on a metric: changes on the `compared` rows, and bounds on the `whole` of each side. */
export function judgeMetrics(rules: Rules, compared: Scope, whole: Scope): Judged[] {
  const resolved = resolveRules(rules, compared);
  if (compared.base && resolved.length === 0) {
    throw new InputError(
      "No metric is gated for this task, so nothing would be compared. Turn a plugin on, or add `gates`.",
    );
  }
  const byName = new Map<string, { rule: ResolvedRule; spot: Spot }>();
  for (const rule of resolved) {
    const isBound = rule.kind !== "regression";
    for (const spot of expandRule(rule, isBound ? whole : compared, whole)) {
      byName.set(isBound ? `${nameSpot(spot)}.${rule.kind}` : nameSpot(spot), { rule, spot });
    }
  }
  const active = resolved.filter(({ level, kind }) => level !== "off" && (compared.base || kind !== "regression"));
  const byRule = new Map(active.map((rule) => [rule, new Map<string, Spot>()]));
  for (const [name, { rule, spot }] of byName) byRule.get(rule)?.set(name, spot);
  const allowsNoise = rules.noise === "rows" || rules.noise === "runs";
  const judged = [...byRule].flatMap(([rule, spots]) =>
    spots.size > 0 ? judgeRule(limitTolerance(rule, active, rules, compared), spots, allowsNoise) : [],
  );
  const byGate = new Map(judged.map((each) => [each.gate.name, each]));
  return [...byName.keys()].flatMap((name) => byGate.get(name) ?? []);
}

/** A warning for each rule whose `min-rows` skips every gate. */
export function emptiedRules(judged: Judged[]): Gate[] {
  const judging = new Set(judged.filter(({ decision }) => decision.outcome !== "too small").map(({ rule }) => rule));
  const emptied = [...new Set(judged.map(({ rule }) => rule))].filter((rule) => !judging.has(rule));
  return emptied.map(({ gauge, kind, class: label, slice, "min-rows": least }) => {
    const parts = [label === undefined ? [] : `class=${label}`, slice ?? []].flat();
    const name = `${gauge.id}[${parts.join(",")}]${kind === "regression" ? "" : `.${kind}`}`;
    const reason = `\`min-rows\` is ${least}, which skips every gate of ${quote(name)}. Lower it, or label more rows.`;
    return { name: `${name}.min-rows`, kind, metric: gauge.id, status: "warn", reason };
  });
}
