import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, type Plugin, type PluginOptions, quote, suggestion } from "@predgate/core";
import { trusted } from "@predgate/core/internal";
import type { Settings } from "../settings/schema.js";
import { locate, type Workspace } from "../workspace.js";
import { pluginError } from "./faults.js";
import { guardPlugin } from "./guard.js";
import { ALWAYS_ON, packageOfTask, SHIPPED, SHIPPED_TASKS } from "./shipped.js";

async function findModule(specifier: string, workspace: Workspace): Promise<string> {
  const missing = (fix: string): InputError => new InputError(`Plugin ${quote(specifier)} cannot be found. ${fix}`);
  if (/^\.\.?[\\/]/.test(specifier) || isAbsolute(specifier)) {
    const path = await locate(workspace, specifier);
    if (!existsSync(path)) throw missing("Check the path, which is relative to the working directory.");
    return pathToFileURL(path).href;
  }
  const advice = `Install the package first, or start a path with \`./\`.${suggestion(specifier, [...SHIPPED.keys()])}`;
  if (specifier.includes(":")) throw missing(advice);
  // The bundle's own `import` would look beside the bundle, not in the user's node_modules.
  const { resolve } = await import("import-meta-resolve");
  try {
    return resolve(specifier, pathToFileURL(join(workspace.directory, "predgate.yml")).href);
  } catch {
    throw missing(advice);
  }
}

/** Loads one plugin by package name or path, with its options. */
export async function loadPlugin(
  specifier: string,
  options: PluginOptions,
  workspace: Workspace,
  isPrivate = false,
): Promise<Plugin> {
  const shipped = SHIPPED.get(specifier);
  const url = shipped ? "" : await findModule(specifier, workspace);
  let exported: unknown;
  let plugin: unknown;
  try {
    exported = (await (shipped ? shipped() : import(url))).default;
    plugin = typeof exported === "function" ? await exported(options) : exported;
  } catch (error) {
    throw pluginError(specifier, error, "to load");
  }
  const guarded = guardPlugin(plugin, options, specifier);
  const [unused] = Object.keys(options);
  if (unused && plugin === exported && !(plugin as Plugin).diagnose) {
    throw new InputError(`Plugin ${quote(specifier)} takes no options, but is given ${quote(unused)}. Remove it.`);
  }
  const { tasks } = plugin as Plugin;
  // A shipped task runs bare, since the checks on each row would slow it.
  if (shipped) return trusted({ ...guarded, tasks });
  if (!tasks) return guarded;
  return { ...guarded, tasks: (await import("./guard-task.js")).guardTasks(tasks, guarded.name, isPrivate) };
}

export function pluginOptions(settings: Settings, specifier: string): PluginOptions {
  const options = settings.plugins?.[specifier];
  return typeof options === "object" && options !== null ? options : {};
}

/** The plugins that are always on, those that the settings name, and the shipped one of their task, less any that are set to `false`. */
export async function loadPlugins(settings: Settings, workspace: Workspace): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  const { task = "" } = settings;
  const ofTask = SHIPPED_TASKS.has(task) ? packageOfTask(task) : undefined;
  for (const specifier of new Set([...ALWAYS_ON.keys(), ...Object.keys(settings.plugins ?? {}), ofTask ?? []].flat())) {
    // A team's own task keeps its name when predgate comes to ship one of that name.
    const isTaken = specifier === ofTask && plugins.some(({ tasks }) => tasks?.some(({ id }) => id === task));
    if (settings.plugins?.[specifier] !== false && !isTaken)
      plugins.push(
        await loadPlugin(specifier, pluginOptions(settings, specifier), workspace, settings.quote === false),
      );
  }
  return plugins;
}
