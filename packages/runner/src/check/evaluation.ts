// One evaluation, step by step: compare with the base and the reference, apply `accept`, and try the next PR.
import { type Evaluation, type Finding, quote } from "@predgate/core";
import { type Judgement, judgeWithoutBase } from "@predgate/core/internal";
import { refuseStuckGate } from "../judge/next.js";
import { asList } from "../settings/roles.js";
import type { Version } from "../versions/load.js";
import type { Context } from "../versions/locate.js";
import { applyAccept } from "./accept.js";
import { failBaseline, isPinned, type NoBaseline } from "./baseline.js";
import { type Candidate, openCandidate } from "./candidate.js";
import { type Comparison, compareWithBase } from "./comparison.js";
import type { Configs } from "./configs.js";
import type { Match } from "./matching.js";
import { loadOwn, tryNextFiles } from "./next.js";
import { addReference } from "./reference.js";
import { findSameCommit, findStalePredictions } from "./stale.js";
import { describeTerms } from "./terms.js";

const withFindings = (evaluation: Evaluation, findings: Finding[]): Evaluation => ({
  ...evaluation,
  findings: [...findings, ...evaluation.findings],
});

/** The base's config is part of the digest, so that an `accept` entry lapses once it is merged. */
async function judgeAlone(configs: Configs, missing: NoBaseline, name: string, own?: Version): Promise<Evaluation> {
  const fingerprint = `${configs.baseId} ${missing.fingerprint}`;
  const judgement = await judgeWithoutBase(
    { ...missing, fingerprint },
    own?.side ?? null,
    own?.rules.options ?? { name },
  );
  return applyAccept(judgement, configs, false);
}

async function addFindings(candidate: Candidate, comparison: Comparison, judgement: Judgement): Promise<Judgement> {
  const { context } = candidate;
  const { terms, baseline } = comparison;
  const { evaluation } = judgement;
  const findings = [
    ...(isPinned(terms.base) ? [] : await findSameCommit(context)),
    ...(evaluation.unchanged ? await findStalePredictions(context, asList(terms.head.sources)) : []),
    ...describeTerms(candidate, terms, evaluation.unchanged),
    ...baseline.findings,
  ];
  return { ...judgement, evaluation: withFindings(evaluation, findings) };
}

async function conclude(candidate: Candidate, outcome: Comparison | NoBaseline): Promise<[Evaluation, own: Version]> {
  const { configs, match } = candidate;
  if (outcome.kind === "missing") {
    const own = await loadOwn(candidate);
    return [await judgeAlone(configs, outcome, match.name, own), own];
  }
  const { terms, head } = outcome;
  const rulesDiffer = terms.pending.length > 0 || head.gaps.length > 0;
  const own = rulesDiffer ? await loadOwn(candidate, terms.pending.includes("plugins")) : head;
  const judgement = await addFindings(candidate, outcome, await addReference(candidate, outcome));
  return [applyAccept(judgement, configs, isPinned(terms.base)), own];
}

/** Checks one evaluation of the PR against the base. */
export async function checkEvaluation(context: Context, configs: Configs, match: Match): Promise<Evaluation> {
  if (!match.head) {
    const reason = `The PR removes the evaluation ${quote(match.name)}, so nothing would guard it.`;
    return judgeAlone(configs, failBaseline(reason, "removed"), match.name);
  }
  const candidate = await openCandidate(context, configs, match);
  const [evaluation, own] = await conclude(candidate, await compareWithBase(candidate));
  if (!evaluation.gates.some(({ status }) => status === "fail")) refuseStuckGate(own);
  const { truth } = candidate.source;
  const assumed = { ...evaluation.assumed, ...(truth && { truth: truth.name }) };
  return withFindings({ ...evaluation, assumed }, await tryNextFiles(candidate, own, evaluation.gates));
}
