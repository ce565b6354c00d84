import { type Overrides, SETTINGS, type Setting } from "@predgate/runner";
import { type Command, Option } from "commander";
import { FORMATS } from "./output.js";

const PLACEHOLDERS = { path: "path", column: "column", text: "label", number: "number", list: "name", plugins: "name" };
const OWN_PLACEHOLDERS: Record<string, string> = {
  task: "task",
  records: "path",
  reference: "ref",
  "max-dropped": "share",
  "max-relabelled": "share",
  "missing-prediction": "rule",
};

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function makeOption({ name, kind, description, choices, repeatedFlag }: Setting): Option {
  if (repeatedFlag) {
    const option = new Option(repeatedFlag, `${description} (repeatable)`).argParser(collect);
    return option.optional ? option.preset("true") : option;
  }
  if (kind === "boolean") return new Option(`--${name}`, description);
  if (kind === "plugins")
    return new Option("--plugin <name>", "A plugin's package name or relative path (repeatable)").argParser(collect);
  const placeholder = OWN_PLACEHOLDERS[name] ?? (choices ? name : PLACEHOLDERS[kind]);
  const option = (more: string): Option => new Option(`--${name} <${placeholder}>`, `${description}${more}`);
  return kind === "list"
    ? option(" (repeatable)").argParser(collect)
    : option(choices ? ` (${choices.join(", ")})` : "");
}

/** Adds a flag for each setting but those in `except`. A `hidden` one is accepted, so that its error can explain. */
export function addSettings(command: Command, { except = [], hidden = [] }: Record<string, string[]> = {}): Command {
  for (const setting of SETTINGS.filter(({ name }) => !except.includes(name))) {
    const group = setting.kind === "column" ? "Columns, where they are not detected:" : "Settings:";
    command.addOption(makeOption(setting).hideHelp(hidden.includes(setting.name)).helpGroup(group));
  }
  return command;
}

export function addOutput(command: Command, config: string): Command {
  return command
    .addOption(new Option("--format <format>", "The report's format").choices(FORMATS).default("text"))
    .option("--output <path>", "Write the report to this file")
    .option("--config <path>", config)
    .option("--name <name>", "The one evaluation of the config to use");
}

/** The settings among the parsed flags, by their own names. */
export function pickOverrides(flags: Record<string, unknown>): Overrides {
  const entries = SETTINGS.map((setting) => {
    const value = flags[makeOption(setting).attributeName()];
    if (!Array.isArray(value) || setting.repeatedFlag) return [setting.name, value];
    return [
      setting.name,
      setting.kind === "plugins" ? Object.fromEntries(value.map((name) => [name, true])) : value.join("\n"),
    ];
  });
  return Object.fromEntries(entries);
}
