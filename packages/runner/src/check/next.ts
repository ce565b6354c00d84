// Loads what the next PR will find once this one is merged. A fault in the PR's own rules is an error. One in a
// `baseline` or `reference` that it keeps is a warning, since a team may refresh that file after each merge.
import { isDeepStrictEqual } from "node:util";
import { type Evaluation, evaluate, type Finding, InputError, isInputError, quote } from "@predgate/core";
import { isIgnored } from "../git/index.js";
import { tryReference, tryRules } from "../judge/next.js";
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

/** A baseline that git does not hold is fetched afresh for each PR. */
async function tryNextBaseline(candidate: Candidate, own: Version): Promise<void> {
  if ((await basePath(candidate.context, own.rules.settings.baseline!)) === null) return;
  await tryRules(await load((await findNextBase(candidate))!, own.rules, own), own);
}

/** Whether the PR changes its settings, or a file that the baseline or reference is read from. */
async function changesSetUp({ context, match, source }: Candidate, name: string): Promise<boolean> {
  if (!isDeepStrictEqual(match.base, match.head)) return true;
  return changesAnyOf(context, [name, source.settings.truth ?? []].flat());
}

function describeBreak(key: FileKey, message: string): Finding {
  return {
    code: "breaks-later-prs",
    severity: "warning",
    title: "The next PR would lose a guard",
    doubt: `the next PR could not use the ${key}`,
    message: `Once this is merged, the ${key} ${message}`,
    remedies: [`Update it, or change \`${key}\`, in this PR or straight after the merge`],
  };
}

/** Tries the files that the next PR is compared with. `lost` are the columns of the base's rules that the PR lacks. */
export async function tryNextFiles(
  candidate: Candidate,
  own: Version,
  now: Evaluation,
  lost: Gap[],
): Promise<Finding[]> {
  const { context, match, source } = candidate;
  const file = source.predictions.name;
  if (!isPinned(source.settings) && !context.artifact && (await isIgnored(context.repo, file)))
    throw untrackedError(file);
  const has = (name: string, status: string) => now.gates.some((gate) => gate.name === name && gate.status === status);
  const isReported = has("reference", "fail") || now.findings.some(({ code }) => code === "reference-expired");
  const findings: Finding[] = [];
  for (const key of ["baseline", "reference"] as const) {
    const name = source.settings[key];
    if (name === undefined) continue;
    const isKept = name === (context.overrides[key] ?? match.base?.[key]);
    // A new evaluation needs no reference yet, and where this check's fails already, that is said.
    const isKnown = has("baseline", "warn") || (key === "reference" && isReported);
    if (isKept ? isKnown || !(await changesSetUp(candidate, name)) : key === "baseline") continue;
    try {
      if (key === "baseline") await tryNextBaseline(candidate, own);
      else {
        const { reference, head } = await loadReference(await findNextReference(candidate), own);
        await tryReference(reference, head, isKept ? now.gates : [], isKept ? lost : []);
      }
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (!isKept) {
        const advice =
          "Set `reference` to a ref or file that has its predictions, or set it for other evaluations only.";
        throw new InputError(
          `The reference ${quote(name)} cannot be used for ${quote(match.name)}. ${error.message} ${advice}`,
        );
      }
      findings.push(describeBreak(key, `${quote(name)} cannot be used. ${error.message}`));
    }
  }
  return findings;
}
