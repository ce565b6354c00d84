// Which gates withhold the tick. One that warns keeps it where the PR leaves nothing to do.
import type { Evaluation, Gate } from "@predgate/core";

/** The drops that noise may excuse under the tick: an amount of a score, and a share of a loss. */
const SMALL = { score: 0.01, loss: 0.02 };
/** A reference stops such drops from adding up, so they may be larger. */
const SMALL_WITH_REFERENCE = { score: 0.05, loss: 0.1 };

function holdsReference({ gates }: Evaluation, { name, kind }: Gate): boolean {
  const own = gates.find((gate) => gate.name === (kind === "reference" ? name : `${name}@reference`));
  return own?.status === "pass" || (own?.status === "warn" && (own.excuse === "tolerance" || own.excuse === "noise"));
}

function isSmallDrop(evaluation: Evaluation, gate: Gate): boolean {
  const { base, head } = gate;
  if (typeof base !== "number" || typeof head !== "number") return false;
  const { score, loss } = holdsReference(evaluation, gate) ? SMALL_WITH_REFERENCE : SMALL;
  const scale = evaluation.metrics[gate.metric!]?.scale ?? Math.max(1, Math.abs(base));
  const limit = head < base ? score * scale : loss * Math.abs(base);
  return Math.abs(head - base) < limit * (1 - 1e-9);
}

/** Whether a gate warns and keeps the tick: the rules allow the change, it is slight, or the PR did not cause it. */
export function isLetThrough(evaluation: Evaluation, gate: Gate): boolean {
  if (gate.status !== "warn") return false;
  if (evaluation.untouched) return true;
  if (gate.excuse === "noise") return isSmallDrop(evaluation, gate);
  return gate.excuse === "tolerance" || gate.excuse === "base-misses-too";
}

/** Whether a gate withholds the tick: it failed, was accepted, or warns of something to settle. */
export function isRaised(evaluation: Evaluation, gate: Gate): boolean {
  return gate.status !== "pass" && gate.status !== "skipped" && !isLetThrough(evaluation, gate);
}

/** How to settle a gate on a metric that withholds the tick without failing, by its excuse. */
export const SETTLEMENTS = new Map<Gate["excuse"], string>([
  [
    "noise",
    "A drop this large matters, and the test set cannot tell it from noise. To settle it, label more rows, or set a `tolerance` if such a drop is acceptable.",
  ],
  ["level", "The gate is set only to warn. Mend the drop, or allow it with a `tolerance` under `gates`."],
  ["base-undefined", "Check the PR's value by eye. Once it is merged, the next PR is compared with it."],
]);
