import type { Evaluation, Gate } from "@predgate/core";
import { holdSameRows } from "@predgate/core/internal";
import type { Version } from "../versions/load.js";
import { listAdded } from "./gaps.js";
import { judge } from "./judge.js";
import { plan } from "./plan.js";

function listObjections({ gates, findings }: Evaluation): string[] {
  const failed = gates.filter(({ status }) => status === "fail").map(({ name }) => name);
  return [...failed, ...findings.filter(({ severity }) => severity === "warning").map(({ code }) => code)];
}

/**
 * Whether two versions hold the same rows. A difference may lie in a column that no metric reads, so the comparison must
 * also have nothing against the PR that it would not have if the PR were its own base. `compared` saves making it again.
 */
export async function holdsSameRows(base: Version, head: Version, compared?: Evaluation): Promise<boolean> {
  if (listAdded(head, base).length > 0) return false;
  if (!compared) {
    const sides = await plan(base, head);
    if (!holdSameRows(sides.base, sides.head, sides.options)) return false;
  }
  const evaluation = compared ?? (await judge(base, head)).evaluation;
  const objections = listObjections(evaluation);
  if (!evaluation.unchanged || objections.length === 0) return evaluation.unchanged;
  const inherited = listObjections((await judge(head, head)).evaluation);
  return objections.every((objection) => inherited.includes(objection));
}

function excuse(gate: Gate): Gate {
  if (gate.status === "pass" || gate.status === "skipped") return gate;
  return { ...gate, status: "warn", excuse: "base-misses-too" };
}

/** What is left to say of an evaluation that the PR did not touch. None of it is the PR's doing. */
export function quieten(evaluation: Evaluation): Evaluation {
  const findings = evaluation.findings.filter(({ severity, doubt }) => severity !== "warning" && doubt === undefined);
  return { ...evaluation, untouched: true, gates: evaluation.gates.map(excuse), findings };
}
