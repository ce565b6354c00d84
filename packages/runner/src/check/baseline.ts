import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { type Finding, InputError, type MissingBase, quote, quoteList } from "@predgate/core";
import { isTracked } from "../git/index.js";
import { asList, holdsBothSides } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import type { Source } from "../sides.js";
import { findInArtifact } from "../versions/artifact.js";
import { baseFile, type Context, changesAnyOf, commitName, headFile } from "../versions/locate.js";
import type { CommittedFile } from "../versions/tree.js";
import type { NamedFile } from "../workspace.js";
import type { Candidate } from "./candidate.js";
import { findConverted, findRemovedPredictions } from "./removed-files.js";

export interface Baseline {
  kind: "found";
  source: Source;
  /** Changes whenever the file does. `null` for a file that the base commit is not responsible for. */
  id: string | null;
  findings: Finding[];
}

export interface NoBaseline extends MissingBase {
  kind: "missing";
}

export function failBaseline(reason: string, fingerprint: string): NoBaseline {
  return { kind: "missing", status: "fail", reason, fingerprint };
}

async function findCommittedTruth({ context, match }: Candidate, truth: string): Promise<CommittedFile | null> {
  // A flag or input gives only today's name.
  for (const name of new Set([truth, match.base?.truth ?? truth])) {
    const committed = await baseFile(context, name);
    if (committed) return committed;
  }
  const converted = await findConverted(context, truth);
  return converted === null ? null : context.base!.copy(converted);
}

/** The labels that the base's predictions were saved with. Labels that the PR brings must not stand in for them. */
async function findTruth(candidate: Candidate, { truth }: Settings, artifact?: string): Promise<NamedFile | undefined> {
  if (truth === undefined) return undefined;
  const { context } = candidate;
  const committed = await findCommittedTruth(candidate, truth);
  if (committed) return committed;
  const uploaded = artifact && (await findInArtifact(artifact, truth));
  if (uploaded) return { path: uploaded, name: `artifact:${truth}` };
  if (await isTracked(context.repo, truth)) return undefined;
  return headFile(context, truth, context.overrides.truth !== undefined);
}

/** The base's side. A further file, such as `metadata`, is the base commit's too, where that has it. */
function found({ context, source }: Candidate, files: Source, id: Baseline["id"], findings: Finding[] = []): Baseline {
  const findFile: Source["findFile"] = async (name) => (await baseFile(context, name)) ?? source.findFile!(name);
  return { kind: "found", source: { ...files, findFile }, id, findings };
}

export async function checkNotItself({ directory }: Context, baseline: string, predictions: string): Promise<void> {
  const real = (path: string): Promise<string> =>
    realpath(resolve(directory, path)).catch(() => resolve(directory, path));
  if ((await real(baseline)) !== (await real(predictions))) return;
  throw new InputError(
    `\`baseline\` is the predictions file ${quote(predictions)} itself, so nothing could fail. ` +
      "Remove it to compare with the base commit.",
  );
}

/** The settings that name a file to compare with. */
export type FileKey = "baseline" | "reference";

/** The working tree's copy of such a file. Its name is trusted where the PR did not write it. */
export function namedHeadFile({ context, match }: Candidate, key: FileKey, name: string): Promise<NamedFile> {
  const trusted = context.overrides[key] !== undefined || match.base?.[key] === name;
  return headFile(context, name, trusted);
}

/** A file that a setting names. The base commit's copy comes first, so that the PR cannot edit it. */
export async function fromNamedFile(candidate: Candidate, settings: Settings, key: FileKey): Promise<Baseline> {
  const { context } = candidate;
  const name = settings[key]!;
  const truth = await findTruth(candidate, settings);
  const committed = await baseFile(context, name);
  if (!committed) {
    const predictions = await namedHeadFile(candidate, key, name);
    // The file is no older than the PR, and neither is its truth.
    const ownTruth = settings.truth ? candidate.source.truth : undefined;
    return found(candidate, { predictions, truth: truth ?? ownTruth, settings }, null);
  }
  const findings: Finding[] = [];
  if (await changesAnyOf(context, [name])) {
    const message = `This check uses the copy of ${quote(name)} in ${commitName(context)}. The PR's applies once merged, so have a reviewer agree to it.`;
    findings.push({ code: "rules-changed", severity: "warning", title: `The PR changes the ${key} file`, message });
  }
  return found(candidate, { predictions: committed, truth, settings }, committed.id, findings);
}

/** The names that the base's predictions may have, the likeliest first. */
function listNames({ match, source }: Candidate, settings: Settings): string[] {
  const path = settings.predictions ?? source.predictions.name;
  return [...new Set([path, match.base?.predictions ?? path])];
}

async function fromArtifact(candidate: Candidate, settings: Settings, commit: string): Promise<Baseline | NoBaseline> {
  const { context } = candidate;
  const artifact = await context.artifact!(commit, asList(settings.sources));
  if ("missing" in artifact) return failBaseline(artifact.missing, commit);
  const names = listNames(candidate, settings);
  for (const name of names) {
    const path = await findInArtifact(artifact.folder, name);
    if (!path) continue;
    const truth = await findTruth(candidate, settings, artifact.folder);
    const predictions = { path, name: `artifact:${name}` };
    return found(candidate, { predictions, truth, settings }, commit, artifact.finding && [artifact.finding]);
  }
  const advice = "Upload it with the others, so that it does once this is merged.";
  return failBaseline(`The artifact of ${commitName(context)} does not hold ${quote(names[0]!)}. ${advice}`, commit);
}

/** For a file that the base commit has under none of its names. */
async function fromRemovedFile(candidate: Candidate, settings: Settings): Promise<Baseline | NoBaseline> {
  const { context, configs, source, run } = candidate;
  const headPath = source.predictions.name;
  const truth = await findTruth(candidate, settings);
  const removed = await findRemovedPredictions(context, configs, { ...source, truth, settings }, run);
  if (removed.length > 1) {
    const reason =
      `The PR adds ${quote(headPath)} and removes ${quoteList(removed, 5)}, so it is unclear what to compare it with. ` +
      "Move the file in one PR and retrain in the next.";
    return failBaseline(reason, `unclear ${removed.join()}`);
  }
  const predictions = removed[0] === undefined ? null : await context.base!.copy(removed[0]);
  if (!predictions) {
    const reason = `${quote(headPath)} is new: ${commitName(context)} does not have it.`;
    return { kind: "missing", status: "warn", reason, fingerprint: "new" };
  }
  const finding: Finding = {
    code: "predictions-moved",
    severity: "notice",
    title: "The predictions moved",
    message: `${quote(headPath)} is compared with ${quote(removed[0]!)}, the one predictions file that the PR removes.`,
  };
  return found(candidate, { predictions, truth, settings }, predictions.id, [finding]);
}

export function untrackedError(file: string): InputError {
  return new InputError(
    `git does not track ${quote(file)}, so there is no baseline to compare with. Commit it, or set \`baseline\` or ` +
      "the Action's `baseline-artifact`.",
    { file },
  );
}

/** The predictions in `context.base`. */
export async function fromCommit(candidate: Candidate, settings: Settings): Promise<Baseline | NoBaseline> {
  const { context, match, source } = candidate;
  for (const name of listNames(candidate, settings)) {
    const predictions = await baseFile(context, name);
    if (!predictions) continue;
    const truth = await findTruth(candidate, settings);
    return found(candidate, { predictions, truth, settings }, predictions.id);
  }
  const headPath = source.predictions.name;
  if (existsSync(resolve(context.directory, headPath)) && !(await isTracked(context.repo, headPath))) {
    throw untrackedError(headPath);
  }
  const named = match.base?.predictions;
  if (named === undefined) return fromRemovedFile(candidate, settings);
  return failBaseline(
    `The base's config names ${quote(named)}, but ${commitName(context)} does not have it.`,
    "absent",
  );
}

/** Whether the settings fix what the PR is compared with, so that a merge does not move it. */
export function isPinned(settings: Settings): boolean {
  return settings.baseline !== undefined || holdsBothSides(settings);
}

/** Finds what the PR is compared with: `baseline`, else the base commit's artifact, else its copy in git. */
export async function findBaseline(candidate: Candidate, settings: Settings): Promise<Baseline | NoBaseline> {
  const { context, source } = candidate;
  if (settings.baseline !== undefined) {
    await checkNotItself(context, settings.baseline, source.predictions.name);
    return fromNamedFile(candidate, settings, "baseline");
  }
  if (context.artifact && context.base) return fromArtifact(candidate, settings, context.base.commit);
  return fromCommit(candidate, settings);
}
