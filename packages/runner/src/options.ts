// From the settings to the options of core and of the readers.
import type { Rules, Task, TaskSettings } from "@predgate/core";
import { mapValues } from "@predgate/core/internal";
import type { ReadOptions } from "@predgate/readers";
import { asList } from "./settings/roles.js";
import type { Settings } from "./settings/schema.js";
import { categoryColumns, cutColumns, planSlices } from "./slices/plan.js";

function asShare(share: number | string | undefined): number | undefined {
  return typeof share === "string" ? Number.parseFloat(share) / 100 : share;
}

export function coreRules(settings: Settings): Rules {
  const { task, positive, average, beta, split, tolerance, noise, gates, measures } = settings;
  const { ofGates } = planSlices(settings);
  return {
    task: task as Task | undefined,
    positive,
    average,
    beta,
    split,
    tolerance,
    noise,
    gates: gates?.map(({ slice, ...gate }, at) => (slice === undefined ? gate : { ...gate, slice: ofGates[at] })),
    inputColumns: asList(settings["input-column"]),
    taskOptions: settings["task-options"],
    measures: measures && mapValues(measures, ({ aggregate, better, column }) => ({ aggregate, better, column })),
    damage: settings.damage,
    maxDropped: asShare(settings["max-dropped"]),
    maxRelabelled: asShare(settings["max-relabelled"]),
  };
}

export function taskSettings(settings: Settings): TaskSettings {
  const { threshold, average, beta } = settings;
  const ignoreLabel = settings["ignore-label"]?.toString();
  return { options: settings["task-options"] ?? {}, threshold, average, beta, ignoreLabel };
}

export function readOptions(settings: Settings): ReadOptions {
  const { measures, explore, "id-column": id, "count-column": count } = settings;
  const plan = planSlices(settings);
  return {
    labelColumn: settings["label-column"],
    predictionColumn: settings["prediction-column"],
    scoreColumn: settings["score-column"],
    idColumn: typeof id === "string" ? id : undefined,
    idColumns: typeof id === "string" ? undefined : id === false ? [] : id,
    weightColumn: settings["weight-column"],
    splitColumn: settings["split-column"],
    countColumn: count || undefined,
    runColumn: settings["run-column"],
    groupColumn: settings["group-column"],
    inputColumns: asList(settings["input-column"]),
    ignoreColumns: asList(settings["ignore-column"]),
    records: settings.records,
    repeats: settings.repeats,
    missingPrediction: settings["missing-prediction"] === "wrong" ? "wrong" : undefined,
    measures:
      measures &&
      mapValues(measures, ({ column, values, missing }, name) => ({ column: column ?? name, values, missing })),
    slice: categoryColumns(plan),
    laterColumns: [
      ...asList(settings.show),
      ...(typeof explore === "boolean" ? [] : asList(explore)),
      ...cutColumns(plan),
    ],
    task: settings.task as Task | undefined,
    logits: settings.logits,
    positive: settings.positive,
    ignoreLabel: settings["ignore-label"]?.toString(),
  };
}
