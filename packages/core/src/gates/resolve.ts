import { InputError } from "../error.js";
import { type Gauge, numberOf } from "../measure/gauge.js";
import type { Scope } from "../measure/scope.js";
import type { Rows } from "../rows/rows.js";
import { quote, quoteList, suggestion } from "../wording.js";
import type { GateRule, Rules, Tolerance } from "./rules.js";

/** One kind of gate on one metric. With `class: "*"` or a slice column it stands for many gates. */
export type ResolvedRule = Pick<GateRule, "class" | "slice" | "min-rows"> & {
  gauge: Gauge;
  level: "fail" | "warn" | "off";
} & ({ kind: "regression"; tolerance: Tolerance } | { kind: "min" | "max"; limit: number });

const idsWhere = (gauges: Gauge[], test: (gauge: Gauge) => unknown): string[] =>
  gauges.filter(test).map(({ id }) => id);

function unknownMetric(id: string, { gauges, unsuited, holds }: Scope["task"]): InputError {
  if (unsuited.has(id)) {
    const usual = idsWhere(gauges, ({ gated }) => gated);
    const advice = unsuited.get(id) ?? "";
    const defaults = advice.includes(quote(usual[0] ?? "")) ? "" : `The default is ${quoteList(usual)}.`;
    return new InputError(`The gate on ${quote(id)} does not suit ${holds}. ${`${advice} ${defaults}`.trim()}`);
  }
  const ids = gauges.map((gauge) => gauge.id);
  // `auc` is closer in spelling to `mcc` than to `roc_auc`, but only the second holds it as a word.
  const holding = ids.find((other) => other.split("_").includes(id.toLowerCase()));
  const hint = suggestion(holding ?? id, [...ids, ...unsuited.keys()]) || ` The metrics are ${quoteList(ids, 40)}.`;
  return new InputError(`A gate names the metric ${quote(id)}, which no plugin provides for these files.${hint}`);
}

function findGauge(rule: GateRule, { task }: Scope): Gauge {
  const gauge = task.gauges.find(({ id }) => id === rule.metric);
  if (!gauge) throw unknownMetric(rule.metric, task);
  if (rule.class === undefined || gauge.perClass) return gauge;
  const others = idsWhere(task.gauges, ({ perClass }) => perClass);
  const choices = others.length > 0 ? `, or gate one of ${quoteList(others)}` : "";
  throw new InputError(`${quote(gauge.id)} has no value for a single class. Remove \`class\` from its gate${choices}.`);
}

function resolveRule(rule: GateRule, gauge: Gauge, tolerance: Tolerance): ResolvedRule[] {
  const common = {
    gauge,
    class: rule.class,
    slice: rule.slice,
    "min-rows": rule["min-rows"],
    level: rule.level ?? "fail",
  };
  const bounds = (["min", "max"] as const).flatMap((kind) =>
    rule[kind] === undefined ? [] : { ...common, kind, limit: rule[kind] },
  );
  const onlyBounds = bounds.length > 0 && rule.tolerance === undefined;
  return onlyBounds ? bounds : [{ ...common, kind: "regression", tolerance: rule.tolerance ?? tolerance }, ...bounds];
}

function refuseRepeats(rules: ResolvedRule[]): void {
  const seen = new Set<string>();
  for (const rule of rules) {
    const key = JSON.stringify([rule.gauge.id, rule.kind, rule.class?.toString(), rule.slice]);
    if (seen.has(key))
      throw new InputError(`Two gates on ${quote(rule.gauge.id)} have the same kind and scope. Keep one.`);
    seen.add(key);
  }
}

/** Whether a metric runs from 0 to its scale. Only its values can show that of a measure, or of a plugin's metric. */
function isBounded({ better, scale = 1, countsClasses, rowLoss, value }: Gauge, rows: Rows): boolean {
  if (countsClasses && better === "higher") return true;
  if (!rowLoss) return better === "higher" && Math.abs((numberOf(value(rows)) ?? Infinity) - scale / 2) <= scale / 2;
  const lossAt = rowLoss(rows);
  const fits = (loss: number): boolean => (better === "higher" ? loss >= -1 && loss <= 0 : loss === 0 || loss === 1);
  return rows.picked.every((_, row) => Number.isNaN(lossAt(row)) || fits(lossAt(row)));
}

/**
 * A tolerance of 2 on F1 was meant as two points, and would turn the gate off. One that the evaluation gives a pass rate
 * beside a latency was meant for the latency: a drop in the rate then warns, so that it does not get the tick.
 */
export function limitTolerance(rule: ResolvedRule, all: ResolvedRule[], rules: Rules, { base }: Scope): ResolvedRule {
  if (rule.kind !== "regression" || typeof rule.tolerance !== "number") return rule;
  const { gauge, tolerance } = rule;
  const { id, scale = 1 } = gauge;
  if (tolerance <= scale || !isBounded(gauge, base![0]!)) return rule;
  const isForOthers = tolerance === rules.tolerance && all.some((other) => !isBounded(other.gauge, base![0]!));
  if (gauge.rowLoss && isForOthers) return { ...rule, tolerance: 0, level: "warn" };
  if (rules.mendsTolerance) return { ...rule, tolerance: tolerance / 100 };
  const share = quote(`${tolerance}%`);
  throw new InputError(
    `A tolerance of ${tolerance} allows any drop in ${quote(id)}, which runs from 0 to ${scale}. Write ${share} for a ` +
      "share of the base, or a smaller amount. If it is meant for another metric, put it on that metric's gate.",
  );
}

/** Whether either side has the columns that a metric needs. */
export const appliesToEither = (gauge: Gauge, { base, head }: Scope): boolean =>
  gauge.applies(head[0]!) || (base !== null && gauge.applies(base[0]!));

/** The default gates and the rules' own. Where two cover the same gate, the later one is meant to win. */
export function resolveRules(rules: Rules, scope: Scope): ResolvedRule[] {
  const tolerance = rules.tolerance ?? 0;
  const own = (rules.gates ?? []).flatMap((rule) => resolveRule(rule, findGauge(rule, scope), tolerance));
  refuseRepeats(own);
  const gated = scope.task.gauges.filter((gauge) => gauge.gated && appliesToEither(gauge, scope));
  const defaults = gated.flatMap((gauge) => resolveRule({ metric: gauge.id }, gauge, tolerance));
  const overall = [...defaults, ...own].filter(
    (rule) => rule.kind === "regression" && rule.class === undefined && !rule.slice,
  );
  const inEachClass = overall.findLast(({ gauge }) => gauge.id === scope.task.classes?.gatedInEach);
  if (inEachClass) defaults.push({ ...inEachClass, class: "*" });
  const breadth = ({ class: label, slice }: ResolvedRule): number =>
    Number(label === "*") + Number(slice !== undefined && !slice.includes("="));
  return [...defaults, ...own.sort((a, b) => breadth(b) - breadth(a))];
}
