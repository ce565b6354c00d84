// What a comparison says of a column that one side lacks. Losing one never makes the check easier to pass.
import type { Evaluation, Finding, Gate } from "@predgate/core";
import type { Judgement, Pin } from "@predgate/core/internal";
import type { Gap, Version } from "../versions/load.js";
import { isGated, listTitles, titleOf } from "./plan.js";

/** An entry that accepts a loss covers neither a further loss nor a later drop. */
function pinLoss({ gates, metrics }: Evaluation, gated: Gap[]): Pin[] {
  const overall = gates.filter((gate) => gate.kind === "regression" && gate.name === gate.metric);
  return [
    { name: "lost-columns", better: "lower", value: gated.length },
    ...overall.map(({ name, head = null }) => ({ name, better: metrics[name]?.better ?? "higher", value: head })),
  ];
}

function lossGate(gated: Gap[]): Gate {
  const problem = gated.find(({ error }) => !("lacksColumn" in error))?.error.message;
  const cause = problem ? "the base's settings cannot read in the PR's file" : "the PR's file lacks";
  const reason = `The base's gates need ${listTitles(gated)}, which ${cause}. The rest was compared. ${problem ?? ""}`;
  return { name: "baseline", kind: "baseline", metric: null, status: "fail", reason: reason.trim() };
}

function describeLost(unseen: Gap[], unchanged: boolean): Finding {
  return {
    code: "column-lost",
    severity: "warning",
    title: "The PR drops a column",
    message: `The PR's file lacks ${listTitles(unseen)}, so a drop there would not be seen. The rest was compared.`,
    remedies: ["Save that column again, or first merge a PR that removes it from the config"],
    ...(!unchanged && { doubt: `${listTitles(unseen)} could not be compared` }),
  };
}

function describeAdded(added: Gap[]): Finding {
  const measures = added.filter(({ kind }) => kind === "measure");
  return {
    code: "column-added",
    severity: measures.length > 0 ? "warning" : "notice",
    title: "The PR adds a column",
    message: `The base's file lacks ${listTitles(added)}. The rest was compared.`,
    ...(measures.length > 0 && {
      doubt: `${listTitles(measures)} could not be compared`,
      remedies: ["Check the PR's values by eye. The next PR is compared with them"],
    }),
  };
}

/** The columns that `head` has and `base` lacks. */
export function listAdded(base: Version, head: Version): Gap[] {
  return base.gaps.filter((gap) => !head.gaps.some((other) => titleOf(other) === titleOf(gap)));
}

/** Fails gate `baseline` for a lost column that a gate needs, and names the other gaps. */
export function describeGaps(judgement: Judgement, base: Version, head: Version): Judgement {
  const { evaluation, pins } = judgement;
  const gated = head.gaps.filter((gap) => isGated(gap, head.rules.options));
  const unseen = head.gaps.filter((gap) => !gated.includes(gap) && ["slice", "measure"].includes(gap.kind));
  const added = listAdded(base, head);
  const findings = [
    ...(unseen.length > 0 ? [describeLost(unseen, evaluation.unchanged)] : []),
    ...(added.length > 0 ? [describeAdded(added)] : []),
    ...evaluation.findings,
  ];
  if (gated.length === 0) return { ...judgement, evaluation: { ...evaluation, findings } };
  const unchanged = evaluation.unchanged && !listAdded(head, base).some(({ kind }) => kind === "measure");
  return {
    ...judgement,
    evaluation: { ...evaluation, unchanged, findings, gates: [lossGate(gated), ...evaluation.gates] },
    pins: { ...pins, baseline: pinLoss(evaluation, gated) },
  };
}
