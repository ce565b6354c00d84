// One evaluation, step by step: compare with the base and the reference, apply `accept`, and try the next PR.
import { type Evaluation, type Finding, isInputError, quote } from "@predgate/core";
import { judgeWithoutBase } from "@predgate/core/internal";
import { refuseStuckRules } from "../judge/next.js";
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
import { compareIfMended, compareInPoints, passIfUntouched } from "./untouched.js";

const withFindings = (evaluation: Evaluation, findings: Finding[]): Evaluation => ({
  ...evaluation,
  findings: [...findings, ...evaluation.findings],
});

/** The base's config is part of the digest, so that an `accept` entry lapses once it is merged. */
async function judgeAlone(configs: Configs, missing: NoBaseline, name: string, own?: Version): Promise<Evaluation> {
  const base = { ...missing, fingerprint: `${configs.baseId} ${missing.fingerprint}` };
  return applyAccept(await judgeWithoutBase(base, own?.side ?? null, own?.rules.options ?? { name }), configs);
}

async function conclude(candidate: Candidate, outcome: Comparison | NoBaseline): Promise<[Evaluation, own: Version]> {
  const { configs, match } = candidate;
  if (outcome.kind === "missing") {
    const own = await loadOwn(candidate);
    return [await judgeAlone(configs, outcome, match.name, own), own];
  }
  const { terms, head, baseline } = outcome;
  const rulesDiffer = terms.pending.length > 0 || head.gaps.length > 0;
  const own = rulesDiffer ? await loadOwn(candidate, terms.pending.includes("plugins")) : head;
  const evaluation = applyAccept(await addReference(candidate, outcome), configs, outcome);
  const findings = [...describeTerms(candidate, terms, evaluation.unchanged), ...baseline.findings];
  return [withFindings(evaluation, findings), own];
}

async function checkCandidate(candidate: Candidate): Promise<Evaluation> {
  const tried = await compareWithBase(candidate).catch((error) =>
    isInputError(error) ? error : Promise.reject(error),
  );
  const untouched = await passIfUntouched(candidate, tried);
  if (untouched) return untouched;
  const isCompared = "kind" in tried && tried.kind === "compared";
  const outcome = isCompared
    ? tried
    : ((await compareIfMended(candidate)) ?? (await compareInPoints(candidate)) ?? tried);
  if (!("kind" in outcome)) throw outcome;
  if (candidate.configs.acceptError) throw candidate.configs.acceptError;

  const [evaluation, own] = await conclude(candidate, outcome);
  const canMerge = !evaluation.gates.some(({ status }) => status === "fail");
  if (canMerge) await refuseStuckRules(own, !isPinned(own.rules.settings));
  const lost = outcome.kind === "compared" ? outcome.head.gaps : [];
  return withFindings(evaluation, await tryNextFiles(candidate, own, evaluation, lost));
}

/** Checks one evaluation of the PR against the base. */
export async function checkEvaluation(context: Context, configs: Configs, match: Match): Promise<Evaluation> {
  if (!match.head) {
    const reason = `The PR removes the evaluation ${quote(match.name)}, so nothing would guard it.`;
    return judgeAlone(configs, failBaseline(reason, "removed"), match.name);
  }
  const candidate = await openCandidate(context, configs, match);
  const evaluation = await checkCandidate(candidate);
  const { truth, settings } = candidate.source;
  const isStill = evaluation.unchanged || evaluation.untouched;
  const { sources } = { ...(match.base ?? settings), ...context.overrides };
  // Rows that differ from a commit's show that it is not this one, and asking git reads every changed file.
  const mayBeSame = evaluation.mode === "compared" && !isPinned(settings) && (isStill || context.artifact);
  const doubts = [
    ...(mayBeSame ? await findSameCommit(context) : []),
    ...(isStill ? await findStalePredictions(context, asList(sources)) : []),
  ];
  const assumed = { ...evaluation.assumed, ...(truth && { truth: truth.name }) };
  return withFindings({ ...evaluation, assumed }, doubts);
}
