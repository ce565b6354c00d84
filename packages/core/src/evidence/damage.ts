// Gate `damage`: a part that is clearly worse, and clearly more so than the rest.
import { countRows } from "../gates/decide.js";
import { expandRule, nameSpot } from "../gates/expand.js";
import { describeMove } from "../gates/explain.js";
import type { Judged } from "../gates/metric-gates.js";
import { resolveRules } from "../gates/resolve.js";
import type { Rules } from "../gates/rules.js";
import type { Gauge } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import type { Gate } from "../result.js";
import { remember } from "../rows/memo.js";
import { quoteList } from "../wording.js";
import { asClause, breaksMoreThanOthers, COLLAPSE, type Drop, measureDrop, weighSpot } from "./clear-drops.js";
import type { Part } from "./parts.js";

/** The parts share a chance of a false alarm that is this many times smaller than a gate's 2.5%. */
const STRICTNESS = 5;
/** How many times the spread between the other parts a drop must be. A seed can favour some parts over others. */
const SPREADS = 5;
/** A worse part adds to that spread only up to this many times the best one's lead, so that damage cannot hide damage. */
const MOST_LAG = 3;

/** The metrics whose parts `damage` judges: the task's first gated one and each measure, unless they fail as a whole. */
export function listDamageMetrics(judged: Judged[], { damage, failuresLast }: Rules): Gauge[] {
  const overall = judged.filter(({ gate, rule }) => gate.name === gate.metric && rule.level === "fail");
  const first = overall.find(({ rule }) => !rule.gauge.rowLoss);
  const main = damage === "off" ? [] : overall.filter((each) => each === first || each.rule.gauge.rowLoss);
  return main.filter(({ gate }) => failuresLast || gate.status !== "fail").map(({ rule }) => rule.gauge);
}

/** The harm to the rest of a part's family, and its spread between those parts, both on this part's scale. */
function measureRest({ spot, least }: Drop<Part>): { harm: number; spread: number } | null {
  const all = remember(spot.family.memo, "drops", () =>
    spot.family.spots.map((each) => ({ ...measureDrop(each), rows: countRows(each) })).sort((a, b) => a.harm - b.harm),
  );
  const rest = all.filter((each) => each.spot.target !== spot.target && each.change.delta !== null);
  if (rest.length === 0) return null;
  const sum = (amount: (each: (typeof rest)[number]) => number): number =>
    rest.reduce((total, each) => total + amount(each), 0);
  // A loss is compared by its growth, unless it starts from 0.
  const ratio = least / (sum((each) => each.rows * each.least) / sum((each) => each.rows));
  const scale = ratio > 0 && ratio < Infinity ? ratio : 1;
  const median = (rest[(rest.length - 1) >> 1]!.harm + rest[rest.length >> 1]!.harm) / 2;
  const ownRows = countRows(spot);
  // A smaller part has more noise of its own than this one.
  const deviations = rest.map(({ harm, rows }) => (harm - median) * Math.sqrt(Math.min(1, rows / ownRows)));
  const most = -MOST_LAG * deviations.reduce((best, deviation) => Math.min(best, deviation));
  const squares = deviations.reduce((total, deviation) => total + Math.min(deviation, most) ** 2, 0);
  return {
    harm: (scale * sum(({ harm, rows }) => rows * harm)) / sum(({ rows }) => rows),
    spread: scale * Math.sqrt(squares / Math.max(1, rest.length - 1)),
  };
}

function standsOut(drop: Drop<Part>, tests: number): boolean {
  const { spot, harm, least } = drop;
  const rest = measureRest(drop);
  if (!rest) return false;
  const excess = harm - Math.max(0, rest.harm);
  if (excess <= Math.min(SPREADS * rest.spread, COLLAPSE * least)) return false;
  const noise = weighSpot(spot, tests);
  if (noise.method === "none") return excess >= COLLAPSE * least;
  return excess > noise.margin * (1 + 1e-9) || breaksMoreThanOthers(drop, "broken", tests);
}

/** The parts of these metrics, less those with a gate of their own on the change, even one that is off or skipped. */
export function pickJudgedParts(
  parts: Part[],
  gauges: Gauge[],
  { compared, whole }: Record<"compared" | "whole", Scope>,
  rules: Rules,
): Part[] {
  const isMain = ({ id, partOf = id }: Gauge): boolean => gauges.some((gauge) => gauge.id === partOf);
  const own = resolveRules(rules, compared).filter(({ kind, gauge }) => kind === "regression" && isMain(gauge));
  const gated = new Set(own.flatMap((rule) => expandRule(rule, compared, whole).map(nameSpot)));
  const isMirrored = (part: Part): boolean => part.class !== undefined && compared.task.classes!.isPair === true;
  return parts.filter((part) => isMain(part.target.gauge) && !isMirrored(part) && !gated.has(nameSpot(part)));
}

/** Those of the clear drops that are damage, where `parts` are all that were judged. */
export function findDamage(drops: Drop<Part>[], parts: Set<Part>): Drop<Part>[] {
  return drops.filter((drop) => parts.has(drop.spot) && standsOut(drop, STRICTNESS * parts.size));
}

export function damageGate(damaged: Drop<Part>[], { damage = "fail" }: Rules): Gate {
  const gate = { name: "damage", kind: "damage" };
  const [worst] = damaged;
  if (!worst) return { ...gate, metric: null, status: "pass", reason: "No part is clearly worse than the rest." };
  const { spot, change } = worst;
  const more = damaged.slice(1).map((drop) => nameSpot(drop.spot));
  const others = more.length > 0 ? ` It also finds ${quoteList(more, 3)}.` : "";
  return {
    ...gate,
    metric: spot.target.gauge.id,
    ...(damage === "warn" ? { status: "warn", excuse: "level" } : { status: "fail" }),
    reason: `Gate \`damage\`: ${asClause(spot, describeMove(spot, change))}, clearly more than on the other rows.${others}`,
    ...(spot.class !== undefined && { class: spot.class }),
    ...(spot.slice !== undefined && { slice: spot.slice }),
    base: change.base,
    head: change.head,
    parts: damaged.map(({ spot: part, change: { base, head } }) => ({
      name: nameSpot(part),
      metric: part.target.gauge.id,
      ...(part.class !== undefined && { class: part.class }),
      ...(part.slice !== undefined && { slice: part.slice }),
      base: base!,
      head,
    })),
  };
}
