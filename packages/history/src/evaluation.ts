// One evaluation's history from git.
import { existsSync } from "node:fs";
import { quote } from "@predgate/core";
import { refuseUndirectedCost } from "@predgate/core/internal";
import {
  areTracked,
  furtherPaths,
  locate,
  type NamedFile,
  type Settings,
  setUpRules,
  taskOfOptions,
  type Workspace,
  without,
  workingPath,
} from "@predgate/runner/internal";
import { chainLinks } from "./chain.js";
import type { AddedEntry } from "./git/acceptances.js";
import { eraAt } from "./git/configs.js";
import { type Declared, listVersions, type StoredVersion, type Walk } from "./git/versions.js";
import type { HistoryOptions } from "./options.js";
import { type Followed, followVersions } from "./steps/follow.js";
import type { Accepted, EvaluationHistory } from "./types.js";

/** What all the evaluations of one history share. */
export interface Context extends Walk, Pick<HistoryOptions, "row" | "onVersion"> {
  workspace: Workspace;
  scratch: string;
  entries: AddedEntry[];
}

/** A history judges no gate and shows no slice, so an old version need not have what only those ask for. */
function rulesOfHistory(settings: Settings): Settings {
  const gates = settings.gates?.filter(({ slice }) => slice === undefined);
  const kept = without(settings, ["slice", "show", "noise", "base-prediction-column", "base-score-column"]);
  return { ...kept, gates, explore: false };
}

/** Of the files that go with the predictions, the working tree's copies of those that a commit may lack. */
async function findStandIns(context: Context, names: string[]): Promise<Map<string, NamedFile>> {
  const { workspace, timeline, scratch, overrides } = context;
  const standIns = new Map<string, NamedFile>();
  for (const name of names) {
    const path = await locate(workspace, name, name === overrides.truth || name === overrides.metadata);
    if (existsSync(path)) standIns.set(name, { path: await workingPath(timeline.repo, name, scratch), name });
  }
  return standIns;
}

/** An entry belongs to the version that its commit holds. */
function listAcceptances(context: Context, versions: StoredVersion[], { links }: Followed): Accepted[] {
  return context.entries.flatMap(({ at, entry }) => {
    const step = links.findLastIndex((link) => link.at <= at);
    const hasSeveral = (eraAt(context.eras, at).config?.evaluations.size ?? 0) > 0;
    if (step < 0 || (hasSeveral && entry.evaluation !== versions.findLast(({ since }) => since <= at)!.name)) return [];
    const { tags, ...commit } = context.timeline.commits[at]!;
    return { ...commit, step, reason: entry.reason, gates: Object.keys(entry.worst) };
  });
}

/** The history, or why there is none. It throws an `InputError` if today's settings are at fault. */
export async function traceEvaluation(
  context: Context,
  name: string,
  today: Declared,
): Promise<EvaluationHistory | string> {
  const { timeline, workspace, row } = context;
  const versions = await listVersions(context, today);
  if (versions.length === 0) {
    return (
      `No commit has ${quote(today.settings.predictions!)}. Commit it or, for predictions that are made in CI, ` +
      "save each run's result and use `predgate history --results`."
    );
  }
  const { settings } = today;
  const further = furtherPaths(settings, await taskOfOptions(settings, workspace)).map(([, path]) => path);
  // Today's labels stand in only if git has none, since those of an older commit may have been different.
  const untrackedTruth = settings.truth === undefined || versions.at(-1)!.truth?.entry ? [] : [settings.truth];
  const standIns = await findStandIns(context, [...untrackedTruth, ...further]);
  const quoted = settings.quote ?? (await areTracked(timeline.repo, [...standIns.keys()]));
  const rules = await setUpRules(rulesOfHistory(settings), { workspace, name, quote: quoted });
  refuseUndirectedCost(rules.options.measures);
  const followed = await followVersions(versions, { ...context, name, rules, quoted, standIns });
  const { links, alwaysWrong, unstable } = followed;
  const errors = links.flatMap((link) => ("error" in link ? link.error : []));
  if (errors.length === links.length) return `No version can be read. ${errors.at(-1)}`;

  const tagged = links.map((link, step) => {
    const holding = timeline.commits.slice(link.at, links[step + 1]?.at);
    return { ...link, tags: holding.flatMap(({ tags }) => tags) };
  });
  const evaluation = chainLinks(name, tagged);
  const acceptances = listAcceptances(context, versions, followed);
  for (const step of evaluation.steps) {
    const reasons = acceptances.filter(({ commit }) => commit === step.commit).map(({ reason }) => reason);
    step.accepted = [...new Set(reasons)].join("; ") || null;
  }
  return { ...evaluation, acceptances, quoted, alwaysWrong, unstable, ...(row !== undefined && { row: followed.row }) };
}
