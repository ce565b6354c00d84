import { describe, type EvaluationOptions } from "./describe.js";
import { digestComparison, digestWithoutBase } from "./digest.js";
import { type Judgement, type Pin, settle } from "./gates/accept.js";
import { judgeMetrics } from "./gates/metric-gates.js";
import { resolveRules } from "./gates/resolve.js";
import { allowance } from "./gates/rules.js";
import { makeScope, measureChange } from "./measure/scope.js";
import { type Prepared, prepare } from "./prepare.js";
import { prepareComparison } from "./relabel.js";
import { type Evaluation, emptyEvaluation, type Gate } from "./result.js";
import type { AnySide } from "./rows/side.js";

/** Measures one side. Only `min` and `max` gates apply: `await evaluate({ predictions }, { positive: "spam" })`. */
export async function evaluate(head: AnySide, options: EvaluationOptions = {}): Promise<Evaluation> {
  return describe(prepare(null, head, options), options);
}

/** Pairs two sides, measures the change and its noise, and judges the gates: `await compare({ predictions: a }, { predictions: b })`. */
export async function compare(base: AnySide, head: AnySide, options: EvaluationOptions = {}): Promise<Evaluation> {
  return settle(await judgeSides(base, head, options), options.accept ?? []);
}

/** `compare` before `accept` entries are applied, so that the caller can add gates and findings first. */
export async function judgeSides(base: AnySide, head: AnySide, options: EvaluationOptions = {}): Promise<Judgement> {
  const prepared = prepareComparison(base, head, options);
  return {
    evaluation: await describe(prepared, options),
    digest: () => digestComparison(prepared.asSaved ?? prepared),
    pins: {},
  };
}

export interface MetricGate {
  gate: Gate;
  title: string;
  better: "higher" | "lower";
  scale: number;
  /** How much worse than `value` the metric may be, by the gate's tolerance and any noise that was weighed. */
  slackFrom(value: number): number;
}

/** Only the gates on metrics, with no report. It throws as `compare` does. */
export function metricGatesOnly(base: AnySide, head: AnySide, options: EvaluationOptions = {}): MetricGate[] {
  const { compared, whole } = prepareComparison(base, head, options);
  return judgeMetrics(options, compared, whole).map(({ gate, rule, decision: { noise } }) => ({
    gate,
    title: rule.gauge.title,
    better: rule.gauge.better,
    scale: rule.gauge.scale ?? 1,
    slackFrom(value) {
      const margin = noise && noise.method !== "none" ? noise.margin : 0;
      return margin + (rule.kind === "regression" ? allowance(rule.tolerance, value) : 0);
    },
  }));
}

/** The gates that fail even when a side is compared with itself. Throws on rules that cannot be applied to it. */
export function undefinedGates(side: AnySide, options: EvaluationOptions = {}): Gate[] {
  const { task, head } = prepare(null, side, options).whole;
  const scope = makeScope(task, { base: head, head, paired: false });
  return judgeMetrics(options, scope, scope)
    .map(({ gate }) => gate)
    .filter(({ status }) => status === "fail");
}

/** Why there is nothing to compare with. */
export interface MissingBase {
  /** `warn` for an evaluation that is new. */
  status: "warn" | "fail";
  reason: string;
  /** Stands for the state of the base in the digest, so that an `accept` entry lapses when that changes. */
  fingerprint: string;
}

/** For a comparison whose base is missing: gate `baseline`, and the bounds on the PR's side if there is one. */
export async function withoutBase(
  missing: MissingBase,
  head: AnySide | null,
  options: EvaluationOptions = {},
): Promise<Evaluation> {
  return settle(await judgeWithoutBase(missing, head, options), options.accept ?? []);
}

/** The PR's gated metrics, so that accepting a missing base does not accept any later drop. */
function pinGatedMetrics({ whole }: Prepared, options: EvaluationOptions): Pin[] {
  const rules = resolveRules(options, whole).filter(({ kind }) => kind === "regression");
  const byScope = new Map(rules.map((rule) => [JSON.stringify([rule.gauge.id, rule.class, rule.slice]), rule]));
  const gauges = new Set([...byScope.values()].filter(({ level }) => level === "fail").map(({ gauge }) => gauge));
  return [...gauges].map((gauge) => ({
    name: gauge.id,
    better: gauge.better,
    value: measureChange(whole, { gauge }).head,
  }));
}

/** `withoutBase` before `accept` entries are applied. */
export async function judgeWithoutBase(
  missing: MissingBase,
  head: AnySide | null,
  options: EvaluationOptions = {},
): Promise<Judgement> {
  const { status, reason, fingerprint } = missing;
  const prepared = head && prepare(null, head, options);
  const measured = prepared
    ? await describe(prepared, options)
    : emptyEvaluation(options.name ?? "default", "no-baseline");
  const evaluation: Evaluation = {
    ...measured,
    mode: "no-baseline",
    gates: [{ name: "baseline", kind: "baseline", metric: null, status, reason }, ...measured.gates],
  };
  if (status === "warn") {
    const message =
      "Nothing was compared, and only `min` and `max` gates apply. Once this is merged, it is the baseline.";
    evaluation.findings.unshift({ code: "no-baseline", severity: "warning", message });
  }
  const pins = { baseline: prepared && status === "fail" ? pinGatedMetrics(prepared, options) : [] };
  return { evaluation, digest: () => digestWithoutBase(fingerprint, prepared), pins };
}
