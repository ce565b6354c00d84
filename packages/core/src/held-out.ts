// A file may hold validation and test rows, and only one split is gated. The other must not be ruined unseen.
import { isInputError } from "./error.js";
import type { Finding } from "./finding.js";
import type { Rules } from "./gates/rules.js";
import { makeScope, type Scope } from "./measure/scope.js";
import { type Prepared, pairSplit } from "./prepare.js";
import { judgeQuestions } from "./test-set-gate.js";
import { quote } from "./wording.js";

export interface HeldOut {
  /** By the split's name. */
  scopes: Map<string, Scope>;
  findings: Finding[];
}

function changedSplit(split: string, message: string): Finding {
  return {
    code: "split-changed",
    severity: "warning",
    title: `The ${quote(split)} split changed`,
    doubt: `the ${quote(split)} split could not be compared in full`,
    message,
    remedies: ["Keep those rows as they were, or change them in a PR that leaves the model alone"],
  };
}

/** The held-out splits of the base that are not gated, each paired with the PR's. */
export function compareHeldOut(prepared: Prepared, rules: Rules): HeldOut {
  const found: HeldOut = { scopes: new Map(), findings: [] };
  const [before, after] = [prepared.base!, prepared.head].map(({ side }) => side.predictions.splits?.values ?? []);
  for (const split of ["validation", "test"] as const) {
    if (!before!.includes(split) || split === prepared.base!.split || split === prepared.head.split) continue;
    if (!after!.includes(split)) {
      found.findings.push(changedSplit(split, "The base has that split, and the PR does not."));
      continue;
    }
    try {
      const pairing = pairSplit(prepared, split, rules);
      const { status, reason } = judgeQuestions(prepared.whole.task, pairing, rules);
      if (status === "fail") found.findings.push(changedSplit(split, reason));
      if (status !== "fail" || pairing.compared.paired)
        found.scopes.set(split, makeScope(prepared.whole.task, pairing.compared));
    } catch (error) {
      // Each run may have its own rows there, as the folds of a cross-validation do.
      if (!isInputError(error)) throw error;
    }
  }
  return found;
}
