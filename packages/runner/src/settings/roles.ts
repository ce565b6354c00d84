// What each setting is: a rule, which a check takes from the base, or a description of one commit's files.
import type { TaskDefinition } from "@predgate/core";
import type { Settings } from "./schema.js";

type Key = keyof Settings;

/**
 * The settings that describe one commit's files. A PR gains nothing through them that it could not gain by editing its
 * own file. Every other setting is a rule.
 */
export const DESCRIBING: Key[] = [
  "predictions",
  "truth",
  "metadata",
  "label-column",
  "prediction-column",
  "score-column",
  "id-column",
  "weight-column",
  "split-column",
  "count-column",
  "run-column",
  "harness",
  "records",
  "repeats",
  "missing-prediction",
  "threshold",
  "logits",
  "show",
];

/** The settings through which a PR would set its own bar, if it were judged by its own. */
export const LOOSENING: Key[] = [
  "gates",
  "tolerance",
  "noise",
  "damage",
  "max-dropped",
  "max-relabelled",
  "reference",
  "reference-tolerance",
];

export function only(settings: Settings, keys: readonly Key[]): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key as Key)));
}

export function without(settings: Settings, keys: readonly Key[]): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key as Key)));
}

/** The `task-options` that are rules, or those that describe one commit's files. */
export function taskOptions(
  kind: "rules" | "own",
  settings: Settings,
  task: TaskDefinition | null,
): Record<string, unknown> {
  const isOwn = (name: string): boolean => task?.ownOptions?.includes(name) ?? false;
  const entries = Object.entries(settings["task-options"] ?? {});
  return Object.fromEntries(entries.filter(([name]) => isOwn(name) === (kind === "own")));
}

/** The further files that the settings name, by setting or option. */
export function furtherPaths(settings: Settings, task: TaskDefinition | null): [key: string, path: string][] {
  const paths = (task?.pathOptions ?? []).map((name) => [name, settings["task-options"]?.[name]] as const);
  const given = [["metadata", settings.metadata] as const, ...paths].filter(([, path]) => path !== undefined);
  return given.map(([key, path]) => [key, String(path)]);
}

export function asList(setting: string | string[] | undefined): string[] {
  return [setting ?? []].flat();
}

/** Whether the predictions file also holds the base's side, so that no other file is needed. */
export function holdsBothSides(settings: Settings): boolean {
  return (settings["base-prediction-column"] ?? settings["base-score-column"]) !== undefined;
}
