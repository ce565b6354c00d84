// Finds the task that the settings name, and refuses settings that it has no use for, before any file is read.
import { InputError, type Plugin, quote, quoteList, suggestion, type TaskDefinition } from "@predgate/core";
import type { Settings } from "../settings/schema.js";
import { packageOfTask, SHIPPED_TASKS } from "./shipped.js";

/** The tasks with one label or one number a row, which core and the readers know. */
const SINGLE_VALUED = ["binary", "multiclass", "regression"];

/** A file of measures alone has no cells to read. Core measures it with no plugin. */
export const MEASURES: TaskDefinition = {
  id: "measures",
  roles: {},
  setUp: () => ({ metrics: [], scorer: () => ({ score: () => 0 }) }),
};

const CLASS_SETTINGS = [
  "threshold",
  "average",
  "beta",
  "positive",
  "logits",
  "ignore-label",
  "score-column",
  "base-score-column",
] as const;

function definedTasks(plugins: Plugin[]): Map<string, TaskDefinition> {
  const owners = new Map([...SINGLE_VALUED, MEASURES.id].map((id) => [id, "predgate"]));
  const tasks = new Map([[MEASURES.id, MEASURES]]);
  for (const { name, tasks: own = [] } of plugins) {
    for (const task of own) {
      const owner = owners.get(task.id);
      if (owner)
        throw new InputError(`Plugin ${quote(name)} defines the task ${quote(task.id)}, as ${owner} does. Rename it.`);
      owners.set(task.id, `plugin ${quote(name)}`);
      tasks.set(task.id, task);
    }
  }
  return tasks;
}

function unknownTask(id: string, defined: string[]): InputError {
  if (SHIPPED_TASKS.has(id))
    return new InputError(
      `\`task\` is ${quote(id)}, but \`plugins\` turns ${quote(packageOfTask(id))} off. Turn it on.`,
    );
  const known = [...new Set([...SINGLE_VALUED, ...SHIPPED_TASKS.keys(), ...defined])];
  const hint = suggestion(id, known) || " For a plugin's task, name the plugin in `plugins`.";
  return new InputError(`\`task\` is ${quote(id)}, but the tasks are ${quoteList(known, 30)}.${hint}`);
}

function checkOptions(settings: Settings, known: string[]): void {
  const unknown = Object.keys(settings["task-options"] ?? {}).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const given = `\`task-options\` has ${quote(unknown)}`;
  if (settings.task === undefined) throw new InputError(`${given}, but no task is named. Set \`task\`, or remove it.`);
  const task = `the task ${quote(settings.task)}`;
  if (known.length === 0) throw new InputError(`${given}, but ${task} takes no options. Remove it.`);
  throw new InputError(`${given}, but ${task} takes only ${quoteList(known)}.${suggestion(unknown, known)}`);
}

/** The settings about classes that are given, and that the task would ignore. */
export function unusedSettings(task: TaskDefinition, settings: Settings): string[] {
  const used: string[] = task.uses ?? [];
  return CLASS_SETTINGS.filter(
    (name) => settings[name] !== undefined && settings[name] !== false && !used.includes(name),
  );
}

/** The definition of the task that the settings name. It is `null` for classification and regression. */
export function findTask(settings: Settings, plugins: Plugin[]): TaskDefinition | null {
  const { task: id, threshold, measures = {} } = settings;
  const tasks = definedTasks(plugins);
  if (id === undefined || SINGLE_VALUED.includes(id)) {
    checkOptions(settings, []);
    if (typeof threshold === "object")
      throw new InputError(
        "`threshold` has a value for each label, which needs `task: multilabel`. Else give one number.",
      );
    return null;
  }
  const task = tasks.get(id);
  if (!task) throw unknownTask(id, [...tasks.keys()]);
  checkOptions(settings, task.options ?? []);
  const [unused] = unusedSettings(task, settings);
  if (unused) {
    const takesScores = unused.endsWith("score-column") && task.uses?.includes("threshold");
    const fix = takesScores ? "Its scores are its prediction, so name them with `prediction-column`." : "Remove it.";
    throw new InputError(`The task ${quote(id)} does not use ${quote(unused)}. ${fix}`);
  }
  if (task === MEASURES && Object.keys(measures).length === 0)
    throw new InputError("`task` is `measures`, but none is named. Set `measures`, or pass `--measure COLUMN`.");
  return task;
}
