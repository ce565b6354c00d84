import { type Evaluation, type Gate, quote } from "@predgate/core";
import { describeReference, describeScope, judgedNothing, metricNoun, metricTitle } from "./gates.js";
import { isNumber, measureDelta, value } from "./numbers.js";

const METRIC_KINDS = ["regression", "reference", "damage", "min", "max"];

const EXCUSES = new Map<Gate["excuse"], string>([
  ["tolerance", ", within the tolerance"],
  ["noise", ", within the noise"],
  ["level", " (a warning only)"],
  ["base-misses-too", ", which the base misses too"],
]);

const FAILURES = new Map([
  ["test-set", "the test set changed"],
  ["known-labels", "more predictions have an unknown label"],
  ["baseline", "part of the baseline could not be compared"],
  ["reading", "the files can be read another way, which shows a regression"],
  ["reference", "the reference could not be read"],
]);

const WARNINGS = new Map([
  ["test-set", "the rows could not be paired"],
  ["reference", "the reference could not be compared"],
]);

/** Whether this release knows what the gate's `base`, `head` and `limit` mean. */
export function isMetricGate({ kind, metric }: Gate): boolean {
  return metric !== null && METRIC_KINDS.includes(kind);
}

/** Starts a sentence with a clause. A name such as "nDCG" stays as it is. */
export function capitalise(clause: string): string {
  return clause.replace(/^[a-z](?=[a-z'-]*(?:[ ,:]|$))/, (letter) => letter.toUpperCase());
}

/** What a metric gate saw, to follow the metric's name. */
function describeEvent(gate: Gate): string {
  const { kind, base, head, limit } = gate;
  if (judgedNothing(gate)) return "was not checked, for too few rows";
  if (!isNumber(head)) return "is undefined";
  if (kind === "min" || kind === "max") {
    const side = kind === "min" ? "below the minimum" : "above the maximum";
    return isNumber(limit) ? `is ${value(head, head - limit)}, ${side} of ${limit}` : `is ${side}`;
  }
  const delta = measureDelta(gate);
  if (delta === null) {
    return kind === "reference" ? `has no value at ${describeReference(gate)}` : "has no base value to compare with";
  }
  const verb = delta < 0 ? "dropped" : "rose";
  const change = `${verb} from ${value(base, delta)} to ${value(head, delta)}`;
  return kind === "reference" ? `${change} since ${describeReference(gate)}` : change;
}

function describeFault(gate: Gate): string {
  const warns = gate.status === "warn";
  const known = gate.metric === null && (warns ? WARNINGS : FAILURES).get(gate.kind);
  const outcome = warns ? "warns" : "did not pass";
  return known || `gate ${quote(gate.name)} ${outcome}`;
}

function describeChange(gate: Gate, metricName: string): string {
  const excuse = gate.status === "warn" ? (EXCUSES.get(gate.excuse) ?? "") : "";
  return `${metricName}${describeScope(gate)} ${describeEvent(gate)}${excuse}`;
}

/** What a gate saw, for the middle of a sentence. */
export function gateClause(evaluation: Evaluation, gate: Gate): string {
  return isMetricGate(gate) ? describeChange(gate, metricNoun(evaluation, gate.metric!)) : describeFault(gate);
}

/** "F1 improved from 0.900 to 0.920". Under the tick, "dropped" would read as bad news even of a loss. */
export function gainClause(evaluation: Evaluation, gate: Gate): string {
  const [from, to] = [gate.base, gate.head].map((each) => value(each, measureDelta(gate)));
  return `${metricNoun(evaluation, gate.metric!)} improved from ${from} to ${to}`;
}

/** What a gate saw, for the start of a sentence. */
export function gateSentence(evaluation: Evaluation, gate: Gate): string {
  if (!isMetricGate(gate)) return capitalise(describeFault(gate));
  return describeChange(gate, metricTitle(evaluation, gate.metric!));
}
