// Synthetic models, the ways in which they get worse, and the ordinary edits that a PR makes beside retraining.
import { posix } from "node:path";
import { seededRandom } from "@predgate/core";

const ROWS = 240;
const SETTING_FOR = {
  id: "id-column",
  label: "label-column",
  prediction: "prediction-column",
  score: "score-column",
  weight: "weight-column",
  split: "split-column",
  seed: "run-column",
};

/** How a row is predicted, given its truth and whether the model gets it right. */
const TASKS = {
  binary: { truth: (row) => row % 2, predict: (truth, right) => (right ? truth : 1 - truth) },
  multiclass: {
    truth: (row) => "xyz"[row % 3],
    predict: (truth, right) => (right ? truth : truth === "x" ? "y" : "x"),
  },
  regression: { truth: (row) => row + 0.25, predict: (truth, right) => truth + (right ? 0.5 : 20.5) },
};

/** Rows in blocks of six, so that each part holds every class. */
const inPart = (row, parts) => Math.floor(row / 6) % parts === 0;

/**
 * What a project guards, and damage that only this guard can see. `skill` gives the share of such rows that the damaged
 * model gets right. The base gets 0.7 everywhere.
 */
export const GUARDS = {
  overall: { skill: () => 0.3 },
  "gated slice": {
    columns: { zone: (row) => (inPart(row, 4) ? "north" : "south") },
    settings: (task) => ({ gates: [{ metric: task === "regression" ? "mae" : "recall", slice: "zone" }] }),
    skill: ({ zone }) => (zone === "north" ? 0.15 : 1),
  },
  "named slice": {
    columns: { zone: (row) => (inPart(row, 4) ? "north" : "south") },
    settings: () => ({ slice: "zone" }),
    skill: ({ zone }) => (zone === "north" ? 0.02 : 1),
  },
  weights: {
    columns: { weight: (row) => (inPart(row, 5) ? 50 : 1) },
    settings: () => ({ "weight-column": "weight" }),
    skill: ({ weight }) => (weight > 1 ? 0.2 : 1),
  },
  split: {
    columns: { split: (row) => (inPart(row, 2) ? "validation" : "test") },
    skill: ({ split }) => (split === "validation" ? 0.45 : 1),
  },
  runs: { seeds: [1, 2, 3], settings: () => ({ "run-column": "seed" }), skill: ({ seed }) => (seed === 1 ? 1 : 0.3) },
  groups: {
    columns: { patient: (row) => `p${row % 5}` },
    settings: () => ({ "group-column": "patient", noise: "rows" }),
    skill: () => 0.67,
  },
  measure: {
    columns: { cost: (row, damaged) => (row % 7) + (damaged ? 5 : 1) },
    settings: () => ({ measures: { cost: { better: "lower" } } }),
    skill: () => 0.9,
  },
  scores: {
    tasks: ["binary"],
    columns: { score: (row, damaged) => (damaged && inPart(row, 2) ? [0.45, 0.05] : [0.2, 0.8])[row % 2] },
    settings: () => ({ gates: [{ metric: "roc_auc" }] }),
    skill: () => 0.9,
  },
};

export const TASK_NAMES = Object.keys(TASKS);

/** A project as plain data. `model` is `base`, `damaged` or `improved`. */
export function describeProject({ task: wanted, guard: guardName, layout, seed }, model) {
  const guard = GUARDS[guardName];
  const task = guard.tasks?.[0] ?? wanted;
  const random = seededRandom(seed);
  const rows = (guard.seeds ?? [undefined]).flatMap((run) =>
    Array.from({ length: ROWS }, (_, row) => {
      const more = Object.entries(guard.columns ?? {}).map(([name, cell]) => [name, cell(row, model === "damaged")]);
      const known = { ...Object.fromEntries(more), ...(run && { seed: run }) };
      const skill = { base: 0.7, improved: 0.9, damaged: guard.skill(known) }[model];
      // Evenly spread draws make each part's share of right rows close to its skill.
      const draw = (Math.floor(row / 6) * 0.618 + (row % 6) / 6 + (seed % 97) / 97) % 1;
      const label = TASKS[task].truth(row);
      const prediction = TASKS[task].predict(label, draw < skill);
      return { id: `r${row}`, label, prediction, ...known, note: `n${Math.floor(random() * 3)}` };
    }),
  );
  const settings = guard.settings?.(task) ?? {};
  const project = { rows, settings, folder: "ml", file: "out/p", format: "csv", config: "predgate.yml", name: "model" };
  if (layout === "input" && Object.keys(settings).length === 0) project.config = null;
  if (layout === "input") Object.assign(project, { byInput: true, name: null });
  if (layout === "top level") project.name = null;
  if (layout === "truth") project.truth = "labels";
  return project;
}

const has = (project, column) => column in project.rows[0];

function mapColumns(project, change) {
  project.rows = project.rows.map((row) => Object.fromEntries(change(Object.entries(row))));
}

function rename(project, column, name) {
  if (!has(project, column) || project.byInput) return;
  project.names = { ...project.names, [column]: name };
  project.settings = { ...project.settings, [SETTING_FOR[column]]: name };
}

/** Drops a column, and every setting that names it or needs it. */
function drop(project, column) {
  if (!has(project, column) || (column === "id" && project.truth)) return;
  if (column === "seed") project.rows = project.rows.filter(({ seed }) => seed === 1);
  mapColumns(project, (cells) => cells.filter(([name]) => name !== column));
  const needs = column === "score" ? /score|roc_auc/ : new RegExp(`"${column}"`);
  const kept = Object.entries(project.settings).filter(
    ([key, value]) => key !== SETTING_FOR[column] && !needs.test(JSON.stringify(value)),
  );
  project.settings = Object.fromEntries(kept);
}

export const HARMLESS_EDITS = {
  "reverse the rows": (project) => project.rows.reverse(),
  "reverse the columns": (project) => mapColumns(project, (cells) => cells.reverse()),
  "add a column": (project) => mapColumns(project, (cells) => [...cells, ["model", "v2"]]),
  "drop an unread column": (project) => drop(project, "note"),
  "rename the truth": (project) => rename(project, "label", "answer"),
  "rename the prediction": (project) => rename(project, "prediction", "guess"),
  "rename the id": (project) => rename(project, "id", "example"),
  "rename the other columns": (project) => {
    for (const column of ["score", "weight", "split", "seed"]) rename(project, column, `my_${column}`);
  },
  "convert to JSON Lines": (project) => Object.assign(project, { format: "jsonl" }),
  "convert to TSV": (project) => Object.assign(project, { format: "tsv" }),
  "cut into parts": (project) => Object.assign(project, { format: "parts" }),
  "move the file": (project) => Object.assign(project, { file: "eval/results" }),
  "move the truth": (project) => Object.assign(project, { truth: project.truth && "data/gold" }),
  "move the config": (project) => Object.assign(project, { config: project.config && "ci/gate.yml" }),
  "move the working directory": (project) => Object.assign(project, { folder: "services/model" }),
  "rename the evaluation": (project) => Object.assign(project, { name: project.byInput ? null : "renamed" }),
  "name the file in the config": (project) =>
    Object.assign(project, { byInput: false, config: project.config ?? "predgate.yml" }),
  "pick the evaluation by name": (project) => Object.assign(project, { pick: true }),
};

export const LOSING_EDITS = {
  "drop the ids": (project) => drop(project, "id"),
  "drop the guarded columns": (project) => {
    for (const column of ["zone", "weight", "split", "seed", "patient", "cost", "score"]) drop(project, column);
  },
  "drop the rules": (project) => {
    project.settings = Object.fromEntries(
      Object.entries(project.settings).filter(([key]) => /n-column$|l-column$|^id-/.test(key)),
    );
  },
  "loosen the rules": (project) => Object.assign(project.settings, { tolerance: "99%" }),
  "keep only the test split": (project) => {
    project.rows = project.rows.filter(({ split }) => split !== "validation");
  },
  "swap the splits": (project) => {
    for (const row of project.rows) if (row.split) row.split = row.split === "test" ? "validation" : "test";
  },
  "keep only the best run": (project) => {
    project.rows = project.rows.filter(({ seed = 1 }) => seed === 1);
  },
  "drop the wrong rows": (project) => {
    const wrong = project.rows.filter(({ label, prediction }) => label !== prediction && label + 0.5 !== prediction);
    const ids = new Set(wrong.slice(0, 40).map(({ id }) => id));
    project.rows = project.rows.filter(({ id }) => id === undefined || !ids.has(id));
  },
  "give new ids": (project) => {
    for (const row of project.rows) if (row.id) row.id = `new-${row.id}`;
  },
  "merge the slices": (project) => {
    for (const row of project.rows) if (row.zone) row.zone = "south";
  },
  "level the weights": (project) => {
    for (const row of project.rows) if (row.weight) row.weight = 1;
  },
};

function encode(rows, path, format) {
  if (format === "jsonl") return { [`${path}.jsonl`]: rows.map((row) => JSON.stringify(row)).join("\n") };
  const separator = format === "tsv" ? "\t" : ",";
  const text = (some) =>
    [Object.keys(rows[0]), ...some.map(Object.values)].map((line) => line.join(separator)).join("\n");
  if (format !== "parts") return { [`${path}.${format}`]: text(rows) };
  return { [`${path}/part-0.csv`]: text(rows.slice(0, 30)), [`${path}/part-1.csv`]: text(rows.slice(30)) };
}

/** A project's files, and the options of `check` that its workflow would give. */
export function writeProject({ rows, names = {}, settings, folder, file, format, truth, config, name, byInput, pick }) {
  const select = (keep, from = rows) =>
    from.map((row) =>
      Object.fromEntries(Object.entries(row).flatMap(([key, cell]) => (keep(key) ? [[names[key] ?? key, cell]] : []))),
    );
  const predictions = format === "parts" ? file : `${file}.${format}`;
  const files = encode(
    select((key) => !truth || key !== "label"),
    file,
    format,
  );
  if (truth) {
    const examples = [...new Map(rows.map((row) => [row.id, row])).values()];
    const labels = select((key) => key === "id" || key === "label", examples);
    Object.assign(files, encode(labels, truth, "csv"));
  }
  const own = { ...(!byInput && { predictions }), ...(truth && { truth: `${truth}.csv` }), ...settings };
  if (config) files[config] = JSON.stringify(name ? { evaluations: { [name]: own } } : own);
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [posix.join(folder, path), text])),
    options: {
      overrides: byInput ? { predictions } : {},
      config: config && config !== "predgate.yml" ? config : undefined,
      name: (pick && name) || undefined,
    },
  };
}
