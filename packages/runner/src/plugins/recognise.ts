// Asks each plugin whether a file is its own.
import { readdir, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { type Glance, quote, type Recognition } from "@predgate/core";
import { ignoreBadInput } from "@predgate/core/internal";
import { glanceAt } from "@predgate/readers/internal";
import { validate } from "../problems.js";
import { configSchema, type Settings } from "../settings/schema.js";
import type { Choice } from "../settings/write.js";
import { locate, type NamedFile, type Workspace } from "../workspace.js";
import { loadPlugin, pluginOptions } from "./load.js";
import { SHIPPED } from "./shipped.js";

/** A recognition whose settings have been checked. */
export interface Draft extends Recognition {
  settings: Settings;
  choices?: Choice[];
}

const forTruth = (settings: Settings): Settings => ({ "label-column": settings["label-column"] });

export async function glanceAtFiles(file: string, settings: Settings, workspace: Workspace): Promise<Glance> {
  const open = async (name: string, places?: Settings) =>
    glanceAt({ path: await locate(workspace, name), name }, places);
  const folder = posix.dirname(file);
  const names = await readdir(await locate(workspace, folder)).catch(() => []);
  return {
    predictions: await open(file, settings),
    truth: settings.truth === undefined ? undefined : await open(settings.truth, forTruth(settings)),
    settings,
    open: (name) => open(name),
    beside: names.map((name) => posix.join(folder, name)).filter((path) => path !== file),
  };
}

function checkSettings(settings: unknown, plugin: string): Settings {
  const opening = `Plugin ${quote(plugin)} recognised the file, but gave settings that are not valid. `;
  validate(configSchema, settings, "The settings", opening);
  // The schema's copy would lose the order in which the plugin wants them written.
  return settings as Settings;
}

/** The first answer that suits the task which the user named, if any. The user's own plugins are asked first. */
export async function recognise(glance: Glance, workspace: Workspace): Promise<Draft | undefined> {
  const given: Settings = glance.settings;
  for (const specifier of new Set([...Object.keys(given.plugins ?? {}), ...SHIPPED.keys()])) {
    if (given.plugins?.[specifier] === false) continue;
    const plugin = await loadPlugin(specifier, pluginOptions(given, specifier), workspace);
    const found = await plugin.recognise?.(glance);
    if (!found || (given.task !== undefined && given.task !== found.settings.task)) continue;
    const choices = found.choices?.map(({ why, settings }) => ({
      why,
      settings: checkSettings(settings, plugin.name),
    }));
    return { ...found, settings: checkSettings(found.settings, plugin.name), choices };
  }
  return undefined;
}

/** For files that cannot be read as one label or number a row: a sentence on the task that would read them. */
export async function suggestTask(
  files: { predictions: NamedFile; truth?: NamedFile; settings: Settings },
  workspace: Workspace,
): Promise<string> {
  const { predictions, truth, settings } = files;
  // A pipe has been used up, and opening it again would wait for ever.
  const kinds = await Promise.all([predictions, truth ?? predictions].map(({ path }) => stat(path).catch(() => null)));
  if (!kinds.every((kind) => kind?.isFile() || kind?.isDirectory())) return "";
  const open = (name: string) =>
    glanceAt({ path: join(predictions.path, posix.relative(predictions.name, name)), name });
  const glance = {
    predictions: await glanceAt(predictions, settings),
    truth: truth && (await glanceAt(truth, forTruth(settings))),
    settings: { ...settings, task: undefined },
    open,
    beside: [],
  };
  const found = await recognise(glance, workspace).catch(ignoreBadInput);
  if (!found) return "";
  const { task = "measures" } = found.settings;
  const setting = task === "measures" ? "" : `set ${quote(`task: ${task}`)}, or `;
  return ` It looks like ${found.kind}: ${setting}run \`predgate init\` on it.`;
}
