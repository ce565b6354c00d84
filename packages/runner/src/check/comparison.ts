// Finds and loads the base and the PR under the terms in force, and judges them.
import { type InputError, isInputError } from "@predgate/core";
import type { Judgement } from "@predgate/core/internal";
import { RemovedSubmoduleError } from "../git/index.js";
import { listAdded } from "../judge/gaps.js";
import { judge } from "../judge/judge.js";
import { DESCRIBING, holdsBothSides, only } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import type { Source } from "../sides.js";
import { planSlices } from "../slices/plan.js";
import { blame, type Gap, loadBoth, type Unusable, type Version } from "../versions/load.js";
import { setUpRules } from "../versions/rules.js";
import { type Baseline, failBaseline, findBaseline, type NoBaseline } from "./baseline.js";
import type { Candidate } from "./candidate.js";
import { settleTerms, type Terms } from "./terms.js";

interface JudgedVersions {
  base: Version;
  head: Version;
  judgement: Judgement;
}

export interface Comparison extends JudgedVersions {
  kind: "compared";
  terms: Terms;
  baseline: Baseline;
}

/** A fault on the base's side fails a gate that can be accepted, so that the PR that repairs it can merge. */
function unusable(what: string, problem: string, fingerprint: string): NoBaseline {
  return failBaseline(`${what}, so nothing was compared. ${problem}`, fingerprint);
}

/** A faulty `baseline` is an error, unless this is the PR that changes it. */
function excuseIfRepaired({ source }: Candidate, terms: Terms, error: InputError): NoBaseline {
  const { baseline } = terms.base;
  if (baseline === undefined || baseline === source.settings.baseline) throw error;
  return unusable("The base's `baseline` is unusable", error.message, "baseline");
}

async function locateBase(candidate: Candidate, terms: Terms): Promise<Baseline | NoBaseline> {
  if (holdsBothSides(terms.head)) {
    const settings = { ...terms.head, threshold: terms.base.threshold };
    return { kind: "found", source: { ...candidate.source, settings }, id: "", findings: [] };
  }
  try {
    return await findBaseline(candidate, terms.base);
  } catch (error) {
    if (!isInputError(error)) throw error;
    if (error instanceof RemovedSubmoduleError) return unusable("The base is out of reach", error.message, "submodule");
    return excuseIfRepaired(candidate, terms, error);
  }
}

export function asksFor(settings: Settings, { kind, name }: Gap): boolean {
  if (kind === "measure") return Object.hasOwn(settings.measures ?? {}, name);
  if (kind === "slice") return planSlices(settings).slices.has(name);
  return [kind === "group" ? settings["group-column"] : settings.explore].flat().includes(name);
}

/** Judges the PR against an earlier version. It throws if the rules cannot be applied. */
export async function judgeAgainst(
  candidate: Candidate,
  base: Source,
  rules: Settings,
): Promise<JudgedVersions | Unusable> {
  const { context, match, source, run } = candidate;
  // A first config may name columns that the base called otherwise. The base is then read as it was with no config.
  const otherLayout = match.base || holdsBothSides(rules) ? undefined : only(context.overrides, DESCRIBING);
  const both = await loadBoth(
    { ...base, mayLack: true, otherLayout },
    { ...source, mayLack: true, isProposed: true },
    await setUpRules(rules, run),
  );
  if ("fault" in both) return both;
  // A base that lacks a column of its own rules is broken. It need not have one that only the PR asks for.
  const broken = listAdded(both.base, both.head).find((gap) => asksFor(match.base ?? {}, gap));
  if (broken) return { fault: "base", error: broken.error };
  return { ...both, judgement: await judge(both.base, both.head) };
}

export async function compareWithBase(candidate: Candidate): Promise<Comparison | NoBaseline> {
  const { baseProblem } = candidate.configs;
  if (baseProblem) return unusable("The base's config is unusable", baseProblem, "config");
  const terms = await settleTerms(candidate);
  const baseline = await locateBase(candidate, terms);
  if (baseline.kind === "missing") return baseline;

  const run = { ...candidate.run, failuresLast: terms.base.baseline !== undefined && baseline.id !== null };
  const outcome = await judgeAgainst({ ...candidate, run }, baseline.source, terms.head).catch(blame("head"));
  if (!("fault" in outcome)) return { ...outcome, kind: "compared", terms, baseline };
  const { fault, error } = outcome;
  if (fault === "head")
    return unusable("The base's file and rules do not fit the PR", error.message, baseline.id ?? "");
  if (baseline.id === null) return excuseIfRepaired(candidate, terms, error);
  return unusable("The base's file is unusable", error.message, baseline.id);
}
