import { InputError, quote, suggestion } from "@predgate/core";
import { validate } from "../problems.js";
import { fromText } from "./from-text.js";
import { overridesSchema, SETTINGS, type Settings } from "./schema.js";

/** Flags or Action inputs, by setting name. Each is the value itself, or the text that a user typed for it. */
export type Overrides = Record<string, unknown>;

/** A flag or input adds to these settings. It replaces any other. */
export const MERGED = ["plugins", "measures", "task-options"] as (keyof Settings)[];

/** Validates flags or inputs with the schema of the config file. */
export async function parseOverrides(overrides: Overrides = {}): Promise<Settings> {
  const values: Overrides = {};
  for (const [name, value] of Object.entries(overrides)) {
    const setting = SETTINGS.find((known) => known.name === name);
    if (!setting) {
      const names = SETTINGS.map((known) => known.name);
      throw new InputError(`${quote(name)} is not a setting.${suggestion(name, names)}`);
    }
    if (value !== undefined) values[name] = await fromText(setting, value);
  }
  return validate(overridesSchema, values, "The settings");
}

/** Applies flags or inputs to a file's settings. A plugin that is only named keeps its options. */
export function withOverrides(settings: Settings, overrides: Settings): Settings {
  const { plugins, measures, "task-options": taskOptions } = overrides;
  const added = Object.entries(plugins ?? {}).filter(
    ([name, options]) => options !== true || !settings.plugins?.[name],
  );
  return {
    ...settings,
    ...overrides,
    ...(plugins && { plugins: { ...settings.plugins, ...Object.fromEntries(added) } }),
    ...(measures && { measures: { ...settings.measures, ...measures } }),
    ...(taskOptions && { "task-options": { ...settings["task-options"], ...taskOptions } }),
  };
}

function asText(value: unknown): string {
  const items = Array.isArray(value) ? value : [value];
  return items.map((item) => (typeof item === "object" ? JSON.stringify(item) : String(item))).join(", ");
}

/** The overrides as the report lists them. */
export function listOverrides(overrides: Settings): { overrides?: Record<string, string> } {
  const shown = Object.entries(overrides).map(([name, value]) => [name, asText(value)]);
  return shown.length > 0 ? { overrides: Object.fromEntries(shown) } : {};
}
