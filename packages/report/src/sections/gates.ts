import { type Evaluation, type Gate, type MetricResult, quote } from "@predgate/core";
import { quoteName } from "../names.js";
import { type Direction, measureDelta } from "./numbers.js";
import { isLetThrough, isRaised } from "./tick.js";

const STATUS_RANKS = new Map([
  ["fail", 0],
  ["accepted", 1],
  ["warn", 2],
  ["pass", 4],
  ["skipped", 5],
]);

/** A status from a later release counts as a mild warning, never as a pass. */
const UNKNOWN_STATUS_RANK = 3;

export function findMetric({ metrics }: Evaluation, id: string): MetricResult | undefined {
  return Object.hasOwn(metrics, id) ? metrics[id] : undefined;
}

/** Which way is better. For a metric such as an interval's width, neither is in itself. */
export function findDirection(evaluation: Evaluation, id: string): Direction {
  const metric = findMetric(evaluation, id);
  return metric?.neutral ? "neither" : (metric?.better ?? "higher");
}

/** A metric with no title but its id is shown as code, since "passed dropped" is hard to read. */
export function metricTitle(evaluation: Evaluation, id: string): string {
  const title = findMetric(evaluation, id)?.title ?? id;
  return title === id ? quote(id) : title;
}

const NAMED_AFTER_A_PERSON = /^(Brier|Hamming|Huber) /;

/** The title inside a sentence. One that only spells out its id ("Log loss", "Word error rate") is no proper name, so it has no capital. */
export function metricNoun(evaluation: Evaluation, id: string): string {
  const title = metricTitle(evaluation, id);
  const words = title.toLowerCase().split(" ");
  const initials = words.map(([letter]) => letter).join("");
  const common = /^[A-Z][a-z ]+$/.test(title) && [words.join("_"), words[0], initials].includes(id);
  return common && !NAMED_AFTER_A_PERSON.test(title) ? title.toLowerCase() : title;
}

/** Whether a gate covers one class or slice, and not all rows. */
export function isScoped(gate: Gate): boolean {
  return gate.class !== undefined || gate.slice !== undefined;
}

/** " of class `spam`", " on `language=de`", both, or nothing. */
export function describeScope(gate: Gate): string {
  const label = gate.class === undefined ? "" : ` of class ${quoteName(gate.class)}`;
  return gate.slice === undefined ? label : `${label} on ${quoteName(gate.slice)}`;
}

export function describeReference({ reference, fromEntry }: Gate): string {
  const name = reference === undefined ? "the reference" : quoteName(reference);
  return fromEntry ? `the drop accepted against ${name}` : name;
}

/** Whether a gate warns because `min-rows` left it no class or slice to judge. */
export function judgedNothing({ metric, status, head, excuse }: Gate): boolean {
  return metric !== null && status === "warn" && (head ?? null) === null && excuse === undefined;
}

function rankBreadth(gate: Gate): number {
  // A warning about pairing matters less than a drop that was let through.
  if (gate.metric === null) return gate.status === "warn" ? 6 : 0;
  if (judgedNothing(gate)) return 5;
  return (isScoped(gate) ? 3 : 1) + Number(gate.kind === "reference");
}

/** A loss such as the Brier score starts near 0, so its relative change would always outrank that of F1. */
function isLossBesideF1(evaluation: Evaluation, { metric }: Gate): boolean {
  return metric !== null && evaluation.classes.length > 0 && findMetric(evaluation, metric)?.better === "lower";
}

/** Failures first; then gates on the comparison itself, on all rows, and on parts; then the largest relative change. */
export function worstFirst(gates: readonly Gate[], evaluation?: Evaluation): Gate[] {
  return gates
    .map((gate) => ({
      gate,
      status: STATUS_RANKS.get(gate.status) ?? UNKNOWN_STATUS_RANK,
      breadth: rankBreadth(gate),
      isLoss: Number(evaluation !== undefined && isLossBesideF1(evaluation, gate)),
      size: Math.abs((measureDelta(gate) ?? 0) / (gate.base || 1)),
    }))
    .sort((a, b) => a.status - b.status || a.breadth - b.breadth || a.isLoss - b.isLoss || b.size - a.size)
    .map(({ gate }) => gate);
}

/** The gates that withhold the tick, worst first. */
export function raisedGates(evaluation: Evaluation): Gate[] {
  return worstFirst(
    evaluation.gates.filter((gate) => isRaised(evaluation, gate)),
    evaluation,
  );
}

/** The gates on metrics that warn and keep the tick, worst first. */
export function letThroughGates(evaluation: Evaluation): Gate[] {
  return worstFirst(
    evaluation.gates.filter((gate) => gate.metric !== null && isLetThrough(evaluation, gate)),
    evaluation,
  );
}

/** The ids of the metrics that matter: those with a gate, worst first, then those marked `shown`. */
export function leadingMetrics(evaluation: Evaluation, raised: Gate[]): string[] {
  const ids = new Set<string>();
  for (const { metric } of [...raised, ...evaluation.gates]) if (metric !== null) ids.add(metric);
  for (const [id, { shown }] of Object.entries(evaluation.metrics)) if (shown) ids.add(id);
  return [...ids].filter((id) => findMetric(evaluation, id));
}
