import { type Evaluation, type Gate, plural } from "@predgate/core";
import type { Mark } from "../document.js";
import { capitalise, gainClause, gateClause, gateSentence, isMetricGate } from "./clauses.js";
import { gravestFirst, isWarning } from "./findings.js";
import {
  findMetric,
  isScoped,
  leadingMetrics,
  letThroughGates,
  metricNoun,
  metricTitle,
  raisedGates,
} from "./gates.js";
import { measureDelta, value } from "./numbers.js";

export interface Verdict {
  mark: Mark;
  text: string;
}

/** A warning outranks an accepted change, since nobody has signed it off. */
const MARK_ORDER: Mark[] = ["error", "fail", "warn", "accepted", "pass", "info"];

export function bySeverity(a: Verdict, b: Verdict): number {
  return MARK_ORDER.indexOf(a.mark) - MARK_ORDER.indexOf(b.mark);
}

/** The clause of the gravest finding that withholds the tick. Where there is no tick to withhold, only a `doubt` counts. */
export function findDoubt({ findings, mode, gates }: Evaluation): string | undefined {
  const [finding] = gravestFirst(findings.filter(isWarning));
  const canTick = mode === "compared" || (mode === "single" && gates.length > 0);
  if (!finding || (finding.doubt === undefined && !canTick)) return undefined;
  const title = finding.title?.replace(/^[A-Z](?=[a-z]| [a-z])/, (letter) => letter.toLowerCase());
  return finding.doubt?.trim() || title || "a finding needs a look";
}

function failedVerdict(evaluation: Evaluation, gate: Gate, raised: Gate[]): Verdict {
  // Under another reading, the predictions did change.
  if (evaluation.unchanged && gate.kind !== "reading")
    return { mark: "fail", text: `Predictions unchanged, but ${gateClause(evaluation, gate)}` };
  const text = gateSentence(evaluation, gate);
  const drop = gate.metric === null && raised.find((other) => other.status === "fail" && other.metric !== null);
  return { mark: "fail", text: drop ? `${text}, and ${gateClause(evaluation, drop)}` : text };
}

function acceptedVerdict(evaluation: Evaluation, gate: Gate, doubt: string | undefined): Verdict {
  const text = `Accepted: ${gateClause(evaluation, gate)}`;
  return doubt ? { mark: "warn", text: `${text}, but ${doubt}` } : { mark: "accepted", text };
}

function describeWarning(evaluation: Evaluation, gate: Gate, doubt: string | undefined): string {
  if (doubt) return isMetricGate(gate) ? `${gateSentence(evaluation, gate)}, and ${doubt}` : capitalise(doubt);
  if (evaluation.unchanged) return `Predictions unchanged, but ${gateClause(evaluation, gate)}`;
  return isMetricGate(gate) ? gateSentence(evaluation, gate) : `Passed, but ${gateClause(evaluation, gate)}`;
}

function verdictWithoutBaseline(evaluation: Evaluation, raised: Gate[], doubt: string | undefined): Verdict {
  if (evaluation.gates[0]?.status === "skipped") return { mark: "warn", text: `Skipped: ${doubt}` };
  const status = raised[0]?.status;
  const mark = status === "fail" ? status : "warn";
  const other = raised.find(({ kind }) => kind !== "baseline");
  const more = other ? gateClause(evaluation, other) : doubt;
  if (more) return { mark, text: `No baseline, and ${more}` };
  return { mark, text: status === "accepted" ? "No baseline, which was accepted" : "No baseline" };
}

/** The gravest finding's title is the answer to what was asked. */
function diagnosisVerdict({ findings }: Evaluation): Verdict {
  const [gravest] = gravestFirst(findings);
  if (!gravest) return { mark: "info", text: "Nothing to report" };
  const text = gravest.title || gravest.message.split(/\.(?: |$)/)[0] || "Diagnosis";
  return { mark: isWarning(gravest) ? "warn" : "info", text };
}

function describeNoRegression(evaluation: Evaluation, compared: Gate[]): string {
  // A gate on one class or slice does not speak for the metric as a whole.
  const whole = compared.filter((gate) => !isScoped(gate));
  const gain = whole.find(measureDelta);
  if (gain) return `No regression: ${gainClause(evaluation, gain)}`;
  const names = whole.length <= 2 ? whole.map(({ metric }) => metricNoun(evaluation, metric!)) : [];
  return `No regression in ${names.join(" or ") || plural(compared.length, "gate")}`;
}

/** The headline owns up to what was let through. A drop in one part does not hide a gain on the whole. */
function describeLetThrough(evaluation: Evaluation, gates: Gate[]): string {
  const own = gates.find(({ kind }) => kind === "regression") ?? gates[0]!;
  if (own.kind === "regression" && !isScoped(own)) return gateSentence(evaluation, own);
  const gain = evaluation.gates.find(
    (gate) => gate.kind === "regression" && gate.status === "pass" && !isScoped(gate) && measureDelta(gate),
  );
  const opening = gain ? `No regression: ${gainClause(evaluation, gain)}` : "Passed";
  return `${opening}, though ${gateClause(evaluation, own)}`;
}

/** A bound holds however far its metric fell towards it, so the headline owns up to a drop. */
function describeBounds(evaluation: Evaluation, bounds: Gate[]): string {
  const text = bounds.length === 1 ? "The bound holds" : "All bounds hold";
  const fallen = bounds.find((gate) => (measureDelta(gate) ?? 0) * (gate.kind === "min" ? 1 : -1) < 0);
  return fallen ? `${text}, though ${gateClause(evaluation, { ...fallen, kind: "regression" })}` : text;
}

function describeMeasurements(evaluation: Evaluation): string {
  const figures = leadingMetrics(evaluation, [])
    .slice(0, 2)
    .map((id, index) => {
      const name = index === 0 ? metricTitle(evaluation, id) : metricNoun(evaluation, id);
      return `${name} ${value(findMetric(evaluation, id)!.head)}`;
    });
  return `${figures.join(" and ") || "Measured"} on ${plural(evaluation.rows, "row")}`;
}

/** No gate is raised, and no finding is in doubt. */
function cleanVerdict(evaluation: Evaluation): Verdict {
  if (evaluation.mode === "diagnosis") return diagnosisVerdict(evaluation);
  if (evaluation.unchanged) return { mark: "pass", text: "Predictions unchanged" };
  if (evaluation.untouched) return { mark: "pass", text: "Not touched by this PR" };
  const letThrough = letThroughGates(evaluation);
  if (letThrough.length > 0) return { mark: "pass", text: describeLetThrough(evaluation, letThrough) };
  const held = evaluation.gates.filter(({ status, metric }) => status === "pass" && metric !== null);
  const compared = held.filter(({ kind }) => kind === "regression");
  if (compared.length > 0) return { mark: "pass", text: describeNoRegression(evaluation, compared) };
  const bounds = held.filter(({ kind }) => kind === "min" || kind === "max");
  if (bounds.length > 0) return { mark: "pass", text: describeBounds(evaluation, bounds) };
  if (held.length > 0) return { mark: "pass", text: `${plural(held.length, "gate")} passed` };
  if (evaluation.mode === "compared") return { mark: "info", text: "Compared, but no metric is gated" };
  return { mark: "info", text: describeMeasurements(evaluation) };
}

function weighEvidence(evaluation: Evaluation, raised: Gate[]): Verdict {
  const [worst] = raised;
  const doubt = findDoubt(evaluation);
  if (evaluation.mode === "no-baseline") return verdictWithoutBaseline(evaluation, raised, doubt);
  if (worst?.status === "fail") return failedVerdict(evaluation, worst, raised);
  if (worst?.status === "accepted") return acceptedVerdict(evaluation, worst, doubt);
  if (worst) return { mark: "warn", text: describeWarning(evaluation, worst, doubt) };
  if (!doubt) return cleanVerdict(evaluation);
  const isAside = evaluation.findings.every((finding) => finding.doubt === undefined);
  const opening = evaluation.unchanged ? "Predictions unchanged" : "Passed";
  return { mark: "warn", text: isAside ? `${opening}, but ${doubt}` : capitalise(doubt) };
}

/** The headline of one evaluation. The tick needs no gate to be raised, and no finding to warn. */
export function evaluationVerdict(evaluation: Evaluation, raised = raisedGates(evaluation)): Verdict {
  const { mark, text } = weighEvidence(evaluation, raised);
  return { mark, text: evaluation.thresholdOnly ? `${text} (only the threshold changed)` : text };
}
