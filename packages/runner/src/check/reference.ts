import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Finding, type Gate, InputError, isInputError, quote } from "@predgate/core";
import type { Judgement } from "@predgate/core/internal";
import { isTracked, resolveCommit } from "../git/index.js";
import { describeExpiry, judgeReference, withOptions } from "../judge/reference.js";
import { withOverrides } from "../settings/overrides.js";
import { DESCRIBING, LOOSENING, only } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import type { Source } from "../sides.js";
import { loadReference } from "../versions/load.js";
import { basePath } from "../versions/locate.js";
import { openSnapshot } from "../versions/tree.js";
import { fromCommit, fromNamedFile, namedHeadFile } from "./baseline.js";
import type { Candidate } from "./candidate.js";
import type { Comparison } from "./comparison.js";
import { readConfigs, withOldFolder } from "./configs.js";
import { matchEvaluations } from "./matching.js";

/** The predictions of a git ref, found as a base commit's are, and read by its own config, or with none by `layout`. */
async function fromRef(candidate: Candidate, ref: string, layout: Settings): Promise<Source> {
  const { repo, scratch, overrides } = candidate.context;
  if (!(await isTracked(repo, candidate.source.predictions.name))) {
    throw new InputError("There is no such file, and a git ref cannot hold predictions that git does not track.");
  }
  const commit = await resolveCommit(repo, ref).catch((error) => {
    throw isInputError(error)
      ? new InputError(`It is not a file. ${error.message.replace("base commit", "ref")}`)
      : error;
  });
  const then = { ...candidate.context, base: openSnapshot(repo, commit, scratch) };
  const configs = await readConfigs(then);
  if (configs.baseProblem) throw new InputError(configs.baseProblem);
  const context = withOldFolder(then, configs);
  const match = (await matchEvaluations(context, configs)).find(({ name }) => name === candidate.match.name)!;

  const own = match.base ? withOverrides(match.base, overrides) : layout;
  const found = await fromCommit({ ...candidate, context, configs, match }, own);
  const otherLayout = match.base ? undefined : { ...only(layout, ["threshold"]), ...only(overrides, DESCRIBING) };
  if (found.kind === "found") return { ...found.source, otherLayout };
  throw new InputError(`Its commit ${quote(commit.slice(0, 7))} has no file that is clearly this evaluation's.`);
}

/** A file that the PR commits is no reference until it is merged, or it could take the name of a tag. */
async function namesFile({ context, match }: Candidate, name: string): Promise<boolean> {
  if ((await basePath(context, name)) !== null) return true;
  if (!existsSync(resolve(context.directory, name))) return false;
  return match.base?.reference !== name || !(await isTracked(context.repo, name));
}

/** Adds the gates of `reference`, or else the gate that says why it cannot be used. */
export async function addReference(candidate: Candidate, comparison: Comparison): Promise<Judgement> {
  const { judgement, terms } = comparison;
  const name = terms.base.reference;
  if (name === undefined) return judgement;
  const mendsTolerance = terms.pending.some((key) => ["tolerance", "gates", "reference-tolerance"].includes(key));
  const base = withOptions(comparison.base, { mendsTolerance });
  const head = withOptions(comparison.head, { mendsTolerance });
  const { evaluation } = judgement;
  const { configs } = candidate;
  // An entry names its reference by a digest, so it outlasts a new name for its evaluation.
  const merged = configs.base.accept.filter(
    (entry) => entry.evaluation === evaluation.name || !configs.head.evaluations.has(entry.evaluation),
  );
  try {
    const found: { source: Source; findings: Finding[] } = (await namesFile(candidate, name))
      ? await fromNamedFile(candidate, terms.base, "reference")
      : { source: await fromRef(candidate, name, terms.base), findings: [] };
    const judged = await judgeReference(judgement, { base, ...(await loadReference(found.source, head)) }, merged);
    const findings = [...found.findings, ...judged.evaluation.findings];
    return { ...judged, evaluation: { ...judged.evaluation, findings } };
  } catch (error) {
    if (!isInputError(error)) throw error;
    if ("sharesNoRows" in error) {
      const expiry = evaluation.unchanged ? [] : [describeExpiry(name, error)];
      return { ...judgement, evaluation: { ...evaluation, findings: [...expiry, ...evaluation.findings] } };
    }
    // Such a PR has no bar to lower, and what it sets is tried as the next PR will find it.
    if (evaluation.unchanged && terms.pending.some((key) => LOOSENING.includes(key))) return judgement;
    const advice = "Restore it, mend the setting in a PR of its own, or accept this.";
    const reason = `The reference ${quote(name)} cannot be used. ${error.message} ${advice}`;
    const gate: Gate = { name: "reference", kind: "reference", metric: null, status: "fail", reference: name, reason };
    return { ...judgement, evaluation: { ...evaluation, gates: [...evaluation.gates, gate] } };
  }
}

/** The reference as the next PR will find it. A file is then this PR's copy, beside this PR's truth. */
export async function findNextReference(candidate: Candidate): Promise<Source> {
  const { context, source } = candidate;
  const name = source.settings.reference!;
  const isFile = existsSync(resolve(context.directory, name)) || (await basePath(context, name)) !== null;
  if (!isFile) return fromRef(candidate, name, source.settings);
  return { ...source, predictions: await namedHeadFile(candidate, "reference", name) };
}
