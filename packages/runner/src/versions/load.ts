// The only reader of predictions. A version is one commit's files, read by that commit's layout under some rules.

import { type InputError, isInputError } from "@predgate/core";
import { withholdError } from "@predgate/core/internal";
import { type Gap, lacksRole } from "@predgate/readers/internal";
import { throughBaseColumns } from "../one-file.js";
import { MEASURES, unusedSettings } from "../plugins/task.js";
import { refuseNeededGap } from "../readings/score-gap.js";
import type { ReadSide } from "../readings/side.js";
import { asList, DESCRIBING, furtherPaths, holdsBothSides, only, taskOptions, without } from "../settings/roles.js";
import { readSide, type Source } from "../sides.js";
import { deriveSlices, type Quantiles } from "../slices/derive.js";
import { spellOutCrosses } from "../slices/named-crosses.js";
import { planSlices } from "../slices/plan.js";
import { type ReadAhead, readAhead } from "../threads/read-ahead.js";
import { locate } from "../workspace.js";
import { type ReadyRules, type Run, setUpRules } from "./rules.js";

export type { Gap };

export interface Version {
  side: ReadSide;
  /** The files, with the settings that they were read by. */
  source: Source;
  rules: ReadyRules;
  /** The columns that a rule needs and the files cannot give. There are none unless the source has `mayLack`. */
  gaps: Gap[];
  quantiles: Quantiles;
}

/** Bad input, and whose it is. */
export interface Unusable {
  fault: "base" | "head";
  error: InputError;
}

export function blame(fault: Unusable["fault"]): (error: unknown) => Unusable {
  return (error) => {
    if (isInputError(error)) return { fault, error };
    throw error;
  };
}

/**
 * Joins a commit's layout to the rules. A measure or the groups may have another column in that commit than in the
 * rules. An earlier commit knows its own files best, but a PR's name counts only if the rules' name finds nothing.
 */
async function underRules(source: Source, { settings: rules, task, workspace }: ReadyRules): Promise<Source> {
  const own = source.settings;
  const otherNames = new Map(source.otherNames);
  const pick = (ofRules: string, ofCommit = ofRules): string => {
    if (ofCommit !== ofRules && source.isProposed) otherNames.set(ofRules, ofCommit);
    return source.isProposed ? ofRules : ofCommit;
  };
  const settings = { ...only(own, DESCRIBING), ...without(rules, DESCRIBING) };
  if (rules["group-column"]) settings["group-column"] = pick(rules["group-column"], own["group-column"]);
  for (const [id, measure] of Object.entries(rules.measures ?? {})) {
    const column = pick(measure.column ?? id, own.measures?.[id] && (own.measures[id].column ?? id));
    settings.measures = { ...settings.measures, [id]: { ...measure, column } };
  }
  settings["task-options"] = { ...taskOptions("rules", rules, task), ...taskOptions("own", own, task) };
  const { findFile = async (name) => ({ path: await locate(workspace, name), name }) } = source;
  const files = furtherPaths(settings, task).map(async ([key, name]) => [key, await findFile(name)]);
  const { metadata, ...optionFiles } = Object.fromEntries(await Promise.all(files));
  return { ...source, settings, otherNames, metadata, optionFiles };
}

/** Whether a file that has no truth or no prediction may hold measures alone. */
function mayHoldOnlyMeasures({ truth, settings }: Source): boolean {
  const ofOutcomes = ["task", "label-column", "prediction-column"] as const;
  if (truth || Object.keys(settings.measures ?? {}).length === 0) return false;
  return ofOutcomes.every((name) => settings[name] === undefined) && unusedSettings(MEASURES, settings).length === 0;
}

async function read(source: Source, rules: ReadyRules, like?: Version, ahead?: ReadAhead): Promise<Version> {
  const gaps = new Map<string, Gap>();
  const addGap = (gap: Gap): void => void gaps.set(`${gap.kind} ${gap.name}`, gap);
  const gapIn = (kind: Gap["kind"], name: string) => (error: unknown) => {
    if (rules.options.withhold) withholdError(error, [...rules.options.withhold.vocabulary, source.predictions.name]);
    if (!source.mayLack || !isInputError(error)) throw error;
    addGap({ kind, name, error });
  };
  // A slice may have several columns, so its gap is named once the slices are made.
  const onGap = source.mayLack ? (gap: Gap) => gap.kind !== "slice" && addGap(gap) : undefined;
  const settings = await spellOutCrosses(source.settings, [source.predictions, source.truth ?? []].flat());
  const plain =
    (await ahead?.take(like!.side, rules.task)) ??
    (await readSide({ ...source, settings, onGap }, rules.workspace, rules.task, like?.side));
  refuseNeededGap(plain, rules.options);

  // The search reads its columns only where there is damage, and a misspelt one must not wait for that day.
  for (const name of typeof settings.explore === "boolean" ? [] : asList(settings.explore)) {
    if (plain.more?.unread.includes(name) === false)
      await plain.more.read([name], "explore").catch(gapIn("explore", name));
  }
  const quantiles = like?.quantiles ?? new Map();
  const side = await deriveSlices(plain, planSlices(settings), quantiles, (name) => gapIn("slice", name));
  return { side, source, rules, gaps: [...gaps.values()], quantiles };
}

/** The first version that is read settles what the rules leave open. */
async function readFirst(source: Source, rules: ReadyRules): Promise<Version> {
  try {
    return await read(source, rules);
  } catch (error) {
    if (rules.task || !isInputError(error)) throw error;
    if (lacksRole(error) && mayHoldOnlyMeasures(source))
      return read(source, { ...rules, task: MEASURES, options: { ...rules.options, task: MEASURES.id } });
    error.message += await (await import("../plugins/recognise.js")).suggestTask(source, rules.workspace);
    throw error;
  }
}

/** Reads one version, in the way of `like` if that is given, and cuts its slices in the same places. It throws on bad input. */
export async function load(source: Source, rules: ReadyRules, like?: Version): Promise<Version> {
  const ruled = await underRules(source, rules);
  try {
    return await (like ? read(ruled, like.rules, like) : readFirst(ruled, rules));
  } catch (error) {
    if (!source.otherLayout || !isInputError(error)) throw error;
    const guess = { ...source, settings: source.otherLayout, otherLayout: undefined };
    return load(guess, rules, like).catch(() => Promise.reject(error));
  }
}

/** Reads one file by its own settings. */
export async function loadAlone(source: Source, run: Run): Promise<Version> {
  return load(source, await setUpRules(source.settings, run));
}

/** Reads the base, and then the PR in the same way. A large PR's file is read on another core meanwhile. */
export async function loadBoth(
  baseSource: Source,
  headSource: Source,
  rules: ReadyRules,
): Promise<{ base: Version; head: Version } | Unusable> {
  const source = await underRules({ ...headSource, otherSide: baseSource.predictions }, rules);
  const earlier = { ...baseSource, otherSide: source.predictions };
  // A function cannot pass to another thread.
  const sent = { ...source, findFile: undefined };
  const ahead = await readAhead({ source: sent, readsUnread: rules.options.explore === true }, rules.workspace);
  let fault: Unusable["fault"] = holdsBothSides(source.settings) ? "head" : "base";
  try {
    const base = await load(fault === "head" ? throughBaseColumns(earlier, source) : earlier, rules);
    fault = "head";
    return { base, head: await read(source, base.rules, base, ahead) };
  } catch (error) {
    ahead?.stop();
    return blame(fault)(error);
  }
}

/** Reads a reference in the PR's way. Where the reference needs other ids or another task, the PR is read in its way. */
export async function loadReference(source: Source, head: Version): Promise<{ reference: Version; head: Version }> {
  const reference = await load({ ...source, mayLack: true, sharedRowsOnly: true }, head.rules, head);
  const [old, own] = [reference.side.predictions, head.side.predictions];
  const needsOtherIds = !old.ids && old.guessedIds && old.columns?.id !== own.columns?.id;
  const fits = old.kind === own.kind && !needsOtherIds;
  return { reference, head: fits ? head : await load(head.source, head.rules, reference) };
}
