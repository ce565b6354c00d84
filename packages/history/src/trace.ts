import { resolve } from "node:path";
import { InputError, quote } from "@predgate/core";
import { parentsOf } from "@predgate/runner";
import {
  ACCEPT_FOLDER,
  type Config,
  checkOverridesFit,
  DEFAULT_NAMES,
  declaredEvaluations,
  oneEvaluation,
  openRepository,
  parseOverrides,
  readHeadConfig,
  type Settings,
  withOverrides,
  withScratch,
} from "@predgate/runner/internal";
import { type Context, traceEvaluation } from "./evaluation.js";
import { listAddedEntries } from "./git/acceptances.js";
import { findWebAddress } from "./git/address.js";
import { fetchCommits, walkFirstParents } from "./git/commits.js";
import { listEras } from "./git/configs.js";
import { openTimeline } from "./git/timeline.js";
import type { Declared } from "./git/versions.js";
import type { HistoryOptions } from "./options.js";
import type { History } from "./types.js";

/** Today's evaluations, by the name that the history gives each. */
function pickEvaluations(config: Config, overrides: Settings, wanted: string | undefined): Map<string, Declared> {
  const picked = wanted === undefined ? [...declaredEvaluations(config)] : [oneEvaluation(config, wanted)];
  checkOverridesFit(
    picked.map(([name]) => name),
    overrides,
  );
  const declare = ([name, own]: [string, Settings]): [string, Declared] => {
    const settings = withOverrides(own, overrides);
    if (settings.predictions === undefined) {
      const which = config.evaluations.size > 0 ? ` for ${quote(name)}` : "";
      throw new InputError(
        `No predictions are named${which}. Set \`predictions\` as a flag or input, or in the config.`,
      );
    }
    return [name, { name: config.evaluations.size > 0 ? name : "default", settings }];
  };
  return new Map(picked.map(declare));
}

async function traceAll(context: Context, today: Map<string, Declared>): Promise<History> {
  const { row } = context;
  const repository = await findWebAddress(context.timeline.repo);
  const history: History = {
    schemaVersion: 1,
    repository,
    ...(row !== undefined && { row }),
    evaluations: [],
    leftOut: [],
  };
  for (const [name, declared] of today) {
    const traced = await traceEvaluation(context, name, declared);
    if (typeof traced === "string") history.leftOut.push({ name, reason: traced });
    else history.evaluations.push(traced);
  }
  if (history.evaluations.length === 0) throw new InputError(history.leftOut[0]!.reason);
  if (row !== undefined && history.evaluations.every((evaluation) => evaluation.row!.length === 0)) {
    throw new InputError(`No version has the row ${quote(row)}. Give its id, or its number where there are no ids.`);
  }
  return history;
}

async function traceCommits(options: HistoryOptions, scratch: string): Promise<History> {
  const { confinement, row, onVersion } = options;
  const workspace = { directory: resolve(options.directory ?? "."), confinement };
  const overrides = await parseOverrides(options.overrides);
  const repo = await openRepository(workspace.directory, { ...options.access, scratch });
  const { path, head: config } = await readHeadConfig({ ...workspace, config: options.config });
  const today = pickEvaluations(config, overrides, options.name);

  if (options.deepen) await fetchCommits(repo);
  const commits = await walkFirstParents(repo, options.since);
  const timeline = openTimeline(repo, commits, (await parentsOf(repo, commits[0]!.commit)).length === 0);
  const configNames = options.config === undefined ? DEFAULT_NAMES : [path];
  const files = [...today.values()].flatMap(({ settings }) => [settings.predictions!, settings.truth ?? []].flat());
  await timeline.watch([...configNames, ACCEPT_FOLDER, ...files]);
  const eras = await listEras(timeline, configNames, scratch);
  const entries = await listAddedEntries(timeline, eras);
  return traceAll({ workspace, scratch, timeline, eras, entries, config, overrides, row, onVersion }, today);
}

/**
 * `predgate history`: how each evaluation moved along the first parents of HEAD, under today's rules. It throws an
 * `InputError` on bad input. A version that cannot be read is not bad input, but a step with an `error`.
 *
 * @example const { evaluations } = await traceHistory({ since: "v1.0" })
 */
export async function traceHistory(options: HistoryOptions = {}): Promise<History> {
  if (options.results !== undefined) return (await import("./results/trace.js")).traceResults(options.results, options);
  return withScratch(options.handleSignals ?? false, (scratch) => traceCommits(options, scratch));
}
