// Loads what the next PR will find once this one is merged. A fault in the PR's own rules is an error. One in a
// `baseline` or `reference` that it keeps is a warning, since a team may refresh that file after each merge.
import { isDeepStrictEqual } from "node:util";
import { type Evaluation, evaluate, type Finding, InputError, isInputError, plural, quote } from "@predgate/core";
import { isIgnored } from "../git/index.js";
import { findUnguarded, tryRules } from "../judge/next.js";
import { holdsBothSides } from "../settings/roles.js";
import type { Source } from "../sides.js";
import { type Gap, load, loadAlone, loadBoth, loadReference, type Version } from "../versions/load.js";
import { basePath, changesAnyOf, headFile } from "../versions/locate.js";
import { setUpRules } from "../versions/rules.js";
import { checkNotItself, type FileKey, isPinned, untrackedError } from "./baseline.js";
import type { Candidate } from "./candidate.js";
import { findNextReference } from "./reference.js";

/** The base of the next PR, where that is not this PR's own file. */
async function findNextBase({ context, source }: Candidate): Promise<Source | null> {
  const { baseline } = source.settings;
  if (holdsBothSides(source.settings)) return source;
  if (baseline === undefined) return null;
  await checkNotItself(context, baseline, source.predictions.name);
  return { ...source, predictions: await headFile(context, baseline, context.overrides.baseline !== undefined) };
}

async function loadNextPair(candidate: Candidate): Promise<{ base: Version; head: Version }> {
  const { source, run } = candidate;
  const nextBase = await findNextBase(candidate);
  if (!nextBase) return loadAlone(source, run).then((own) => ({ base: own, head: own }));
  const both = await loadBoth(nextBase, source, await setUpRules(source.settings, run));
  if ("fault" in both) throw both.error;
  return both;
}

/** The PR under its own settings. It throws unless they work. */
export async function loadOwn(candidate: Candidate, triesPlugins = false): Promise<Version> {
  const { base, head } = await loadNextPair(candidate);
  const { options } = head.rules;
  await tryRules(base, head);
  if (options.show?.length) await head.side.more?.read(options.show);
  // Only a report calls a plugin's diagnoses, and so finds a fault in their options.
  if (triesPlugins) await evaluate(head.side, options);
  return head;
}

/** Whether the PR changes its settings, or a file that the baseline or reference is read from. */
async function changesSetUp({ context, match, source }: Candidate, name: string): Promise<boolean> {
  if (!isDeepStrictEqual(match.base, match.head)) return true;
  return changesAnyOf(context, [name, source.settings.truth ?? []].flat());
}

function isKept({ context, match, source }: Candidate, key: FileKey): boolean {
  return source.settings[key] === (context.overrides[key] ?? match.base?.[key]);
}

function describeBreak({ source }: Candidate, key: FileKey, problem: string): Finding {
  return {
    code: "breaks-later-prs",
    severity: "warning",
    title: "The next PR would lose a guard",
    doubt: `the ${key} would not guard the next PR as it guards this one`,
    message: `Once this is merged, the ${key} ${quote(source.settings[key]!)} ${problem}`,
    remedies: [`Update it, or change \`${key}\`, in this PR or straight after the merge`],
  };
}

/** Some tasks count a row that the predictions lack as a miss, so a kept file's bar falls as the truth grows. */
function findLoweredBar(
  { side: { predictions } }: Version,
  own: Version,
  { newTestSet, rows }: Evaluation,
): string | null {
  const added = (newTestSet?.rows ?? rows) - rows;
  if (added <= 0 || predictions.kind !== "task" || predictions.length < own.side.predictions.length) return null;
  if ((predictions.unpredicted ?? 0) < added) return null;
  return `would count the ${plural(added, "new row")} as missed, since it does not predict them. That lowers the bar.`;
}

/** A new `baseline` was tried with the PR's own rules, and one that git does not hold is fetched afresh for each PR. */
async function tryNextBaseline(candidate: Candidate, own: Version, now: Evaluation): Promise<Finding[]> {
  const { context, source } = candidate;
  const name = source.settings.baseline;
  if (name === undefined || !isKept(candidate, "baseline") || !(await changesSetUp(candidate, name))) return [];
  if ((await basePath(context, name)) === null) return [];
  try {
    const baseline = await load((await findNextBase(candidate))!, own.rules, own);
    await tryRules(baseline, own);
    const lowered = !(await changesAnyOf(context, [name])) && findLoweredBar(baseline, own, now);
    return lowered ? [describeBreak(candidate, "baseline", lowered)] : [];
  } catch (error) {
    if (!isInputError(error)) throw error;
    return [describeBreak(candidate, "baseline", `cannot be used. ${error.message}`)];
  }
}

async function tryNextReference(candidate: Candidate, own: Version, now: Evaluation, lost: Gap[]): Promise<Finding[]> {
  const name = candidate.source.settings.reference;
  if (name === undefined) return [];
  const isNew = now.gates.some((gate) => gate.name === "baseline" && gate.status === "warn");
  const isReported =
    now.gates.some((gate) => gate.name === "reference") ||
    now.findings.some(({ code }) => code === "reference-expired");
  // A new evaluation needs no reference yet.
  if (isKept(candidate, "reference") && (isNew || isReported || !(await changesSetUp(candidate, name)))) return [];
  try {
    const { reference, head } = await loadReference(await findNextReference(candidate), own);
    const { context, match } = candidate;
    const isSameFile = isKept(candidate, "reference") && !(await changesAnyOf(context, [name]));
    const movesThreshold = isSameFile && !isDeepStrictEqual(match.base?.threshold, match.head?.threshold);
    const unguarded =
      (await findUnguarded(reference, head, now.gates, { lost, movesThreshold })) ??
      (isSameFile && findLoweredBar(reference, head, now));
    return unguarded ? [describeBreak(candidate, "reference", unguarded)] : [];
  } catch (error) {
    if (!isInputError(error)) throw error;
    if (isKept(candidate, "reference"))
      return [describeBreak(candidate, "reference", `cannot be used. ${error.message}`)];
    const advice = "Set `reference` to a ref or file that has its predictions, or set it for other evaluations only.";
    throw new InputError(
      `The reference ${quote(name)} cannot be used for ${quote(now.name)}. ${error.message} ${advice}`,
    );
  }
}

/** Tries the files that the next PR is compared with. `lost` are the columns of the base's rules that the PR lacks. */
export async function tryNextFiles(
  candidate: Candidate,
  own: Version,
  now: Evaluation,
  lost: Gap[],
): Promise<Finding[]> {
  const { context, source } = candidate;
  const file = source.predictions.name;
  const needsCommit = !isPinned(source.settings) && !context.artifact;
  if (needsCommit && (await isIgnored(context.repo, file))) throw untrackedError(file);
  return [...(await tryNextBaseline(candidate, own, now)), ...(await tryNextReference(candidate, own, now, lost))];
}
