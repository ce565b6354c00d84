import type { EvaluationOptions, Plugin, TaskDefinition } from "@predgate/core";
import { coreRules } from "../options.js";
import { loadPlugins } from "../plugins/load.js";
import { findTask } from "../plugins/task.js";
import { listVocabulary } from "../quoting.js";
import { asList } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import type { Workspace } from "../workspace.js";

/** What an evaluation needs beside its files and settings. */
export interface Run
  extends Pick<EvaluationOptions, "name" | "accept" | "readTable" | "failuresLast" | "mendsTolerance"> {
  workspace: Workspace;
  /** Whether `explore` is on where the settings do not say. */
  explore?: boolean;
  /** Whether rows may be quoted, whatever the settings of any one commit say. */
  quote?: boolean;
}

/** One config's rules for an evaluation, ready to be applied to any version of its predictions. */
export interface ReadyRules {
  settings: Settings;
  /** `null` for one label or one number a row. */
  task: TaskDefinition | null;
  /** The rules as core takes them. */
  options: EvaluationOptions;
  workspace: Workspace;
}

const pluginsByRun = new WeakMap<Workspace, Map<string, Promise<Plugin[]>>>();

/** Evaluations and configs that ask for the same plugins share them. */
function sharePlugins(settings: Settings, workspace: Workspace): Promise<Plugin[]> {
  const known = pluginsByRun.get(workspace) ?? new Map<string, Promise<Plugin[]>>();
  const key = JSON.stringify([settings.task, settings.plugins, settings.quote === false]);
  if (!known.has(key)) pluginsByRun.set(workspace, known.set(key, loadPlugins(settings, workspace)));
  return known.get(key)!;
}

/** Loads the plugins and finds the task, so that a slip in the settings is an error before any file is read. */
export async function setUpRules(
  given: Settings,
  { workspace, explore, quote, ...identity }: Run,
): Promise<ReadyRules> {
  const settings = quote === undefined ? given : { ...given, quote };
  const plugins = await sharePlugins(settings, workspace);
  const task = findTask(settings, plugins);
  const namesIds = Boolean(settings["id-column"]);
  const asked = settings.explore ?? explore;
  const options = {
    ...coreRules(settings),
    ...identity,
    plugins,
    withhold: settings.quote === false ? { vocabulary: listVocabulary(settings, task), namesIds } : undefined,
    show: asList(settings.show ?? (settings.harness && settings.quote !== false ? ["output", "reason"] : [])),
    explore: typeof asked === "string" ? [asked] : asked,
  };
  return { settings, task, options, workspace };
}

/** The task whose options some settings give, or `null`. A fault in them is reported where they are used. */
export async function taskOfOptions(settings: Settings, workspace: Workspace): Promise<TaskDefinition | null> {
  if (!settings["task-options"]) return null;
  const plugins = await sharePlugins(settings, workspace).catch(() => []);
  return plugins.flatMap(({ tasks = [] }) => tasks).find(({ id }) => id === settings.task) ?? null;
}
