import * as z from "zod/mini";
import * as forms from "./forms.js";

const { text, label, list, tolerance } = forms;

/** How a setting is written as a flag or an input, where everything is text. */
export type SettingKind = "path" | "column" | "text" | "number" | "boolean" | "list" | "plugins";

export interface Setting {
  /** The flag, the config key and the Action input. */
  name: string;
  description: string;
  kind: SettingKind;
  choices?: readonly string[];
  /** The flag and its value, where they do not follow from `name` and `kind`. Each use of it adds one item. */
  repeatedFlag?: string;
}

function setting<T extends z.ZodMiniType>(kind: SettingKind, schema: T, description: string) {
  return { kind, description, schema: z.optional(schema).check(z.describe(description)) };
}

function choice<const T extends readonly string[]>(choices: T, description: string) {
  return { ...setting("text", z.enum(choices), description), choices };
}

function repeated<T extends object>(repeatedFlag: string, definition: T) {
  return { ...definition, repeatedFlag };
}

const column = (holds: string) => setting("column", text, `The column that holds ${holds}`);

const DEFINITIONS = {
  predictions: setting("path", text, "The PR's predictions: a file, or a folder of part files"),
  baseline: setting("path", text, "A file to compare with, in place of the base commit's"),
  truth: setting("path", text, "The file of true labels, where they are not beside the predictions"),
  metadata: setting("path", text, "A table by id with slices, groups and weights, for files that have no columns"),
  "label-column": column("the true label or value"),
  "prediction-column": column("the prediction"),
  "score-column": column("the positive class's score, or a list of each class's"),
  "id-column": repeated(
    "--id-column <column>",
    setting("column", forms.idColumns, "The column, or columns together, by which rows are paired. `false` for none"),
  ),
  "weight-column": column("the sample weight"),
  "split-column": column("`train`, `validation` or `test`"),
  "count-column": setting(
    "column",
    z.union([text, z.literal(false)], "must be a column, or `false`"),
    "The column that holds how many identical rows each row stands for. `false` for none",
  ),
  "run-column": column("the training run or seed. Metrics are then the mean over runs"),
  "group-column": column("the patient, store or document whose rows move together, and are resampled together"),
  "base-prediction-column": column("the base's prediction, where one file holds both sides"),
  "base-score-column": column("the base's score, where one file holds both sides"),
  "input-column": setting(
    "list",
    list,
    "Columns that are part of the question, such as a prompt. If they change, the test set has changed",
  ),
  "ignore-column": setting("list", list, "Columns whose changes do not matter. They may be globs, such as `debug.*`"),
  harness: choice(
    ["lm-eval", "promptfoo", "inspect", "deepeval"],
    "The tool that wrote the predictions, where they are its own output",
  ),
  records: setting("column", text, "The dotted path to the list of rows in a JSON document, such as `results.results`"),
  repeats: setting("boolean", z.boolean(), "Rows that share an id are repeats of one example, under `task: measures`"),
  "missing-prediction": choice(["error", "wrong"], "What an empty prediction is. By default an error"),
  split: choice(["train", "validation", "test"], "The split to measure and gate. By default validation, else test"),
  task: setting(
    "text",
    text,
    "`binary`, `multiclass` or `regression`, which are inferred by default, or `multilabel`, `spans`, `retrieval`, `answers`, `fields`, `tool-calls`, `transcripts`, `translations`, `detection`, `quantiles`, `measures` or a plugin's task",
  ),
  "task-options": repeated(
    "--task-option <key=value>",
    setting("list", z.record(z.string(), z.unknown()), "The task's own options, such as `k=5`"),
  ),
  measures: repeated(
    "--measure <column>",
    setting("list", forms.measures, "Columns with a number for each row, to gate: `COLUMN[:AGGREGATE][:BETTER]`"),
  ),
  positive: setting(
    "text",
    label,
    "The positive class. Inferred for 0/1, -1/1, true/false, yes/no and positive/negative",
  ),
  average: choice(
    ["binary", "macro", "micro", "weighted"],
    "How precision, recall and F1 are averaged. By default binary with a positive class, else macro",
  ),
  beta: setting("number", z.number().check(z.gt(0, "must be above 0")), "The β of `fbeta`. Default 1"),
  threshold: setting(
    "number",
    forms.threshold,
    "Predict positive where the score is at least this. By default 0.5, when there is no prediction column. For multilabel, each label may have its own",
  ),
  logits: setting("boolean", z.boolean(), "The scores are logits. A threshold still applies to the probability"),
  "ignore-label": setting("text", label, "Drop the rows that have this true label"),
  slice: setting("list", forms.slices, "Columns to break the metrics down by. They may be crossed or binned"),
  show: setting("list", list, "Columns whose values stand beside each changed row"),
  explore: repeated(
    "--explore [column]",
    setting(
      "list",
      z.union([z.boolean(), text, z.array(text)], "must be `true`, `false` or a list of columns"),
      "Whether to search the unread columns for where the damage is, or which ones. By default on, except for files made in CI",
    ),
  ),
  quote: setting(
    "boolean",
    z.boolean(),
    "Whether reports may quote the text of rows. By default `check` and the Action quote only files that git tracks",
  ),
  tolerance: setting(
    "number",
    tolerance,
    "How much worse a gated metric may get: `0.01`, or `2%` of the base. Default 0",
  ),
  noise: choice(["none", "rows", "runs"], "The noise that a drop must exceed to fail. Default none"),
  damage: choice(
    ["fail", "warn", "off"],
    "What happens when a class, slice or held-out split is clearly worse than the rest. Default fail",
  ),
  "max-dropped": setting("number", forms.share, "The share of the base's rows that the PR may drop, such as `30%`"),
  "max-relabelled": setting(
    "number",
    forms.share,
    "The share of the base's rows whose truth the PR may change, such as `2%`",
  ),
  reference: setting(
    "path",
    text,
    "A git ref or a file that the PR is also compared with, so that drops cannot add up",
  ),
  "reference-tolerance": setting(
    "number",
    tolerance,
    "How much worse than `reference` a gated metric may get. By default each gate's own tolerance",
  ),
  sources: setting(
    "list",
    list,
    "Globs of the model's code. The report warns if they change and the predictions do not",
  ),
  plugins: setting(
    "plugins",
    forms.plugins,
    "Each plugin's package name or relative path, mapped to its options, or to `false` to turn it off",
  ),
};

type Definitions = typeof DEFINITIONS;

/** Every setting, for building flags, inputs and docs. */
export const SETTINGS: readonly Setting[] = Object.entries(DEFINITIONS).map(([name, { schema: _, ...about }]) => ({
  name,
  ...about,
}));

const shape = Object.fromEntries(Object.entries(DEFINITIONS).map(([name, { schema }]) => [name, schema])) as {
  [Name in keyof Definitions]: Definitions[Name]["schema"];
};

export const overridesSchema = z.strictObject(shape);

const WHOLE = "must be a whole number of rows";

const gateSchema = z
  .strictObject({
    metric: text.check(z.describe("The metric's id, such as `recall`")),
    class: z.optional(label).check(z.describe('One class, or "*" for each')),
    slice: z
      .optional(forms.slice)
      .check(z.describe("A column, for each of its values, or `column=value` for one. It may be crossed or binned")),
    "min-rows": z
      .optional(z.int(WHOLE).check(z.gte(0, WHOLE)))
      .check(z.describe("Slices and classes with fewer rows than this are skipped")),
    tolerance: shape.tolerance,
    min: z.optional(z.number()).check(z.describe("The lowest value allowed, over all of the PR's rows")),
    max: z.optional(z.number()).check(z.describe("The highest value allowed, over all of the PR's rows")),
    level: z.optional(z.enum(["fail", "warn", "off"])).check(z.describe("What a breach does. Default fail")),
  })
  .check(z.refine(({ min = -Infinity, max = Infinity }) => min <= max, "has a `min` above its `max`"));

const evaluationShape = {
  ...shape,
  gates: z.optional(z.array(gateSchema)).check(z.describe("Gates that add to the defaults, or replace one of them")),
};

const digest = z.string().check(z.regex(/^v\d+-[0-9a-f]+$/, "must be the digest that the report printed"));
const valuesByGate = z.record(z.string(), z.nullable(z.number()));

export const acceptSchema = z.strictObject({
  evaluation: text,
  digest,
  predictions: z.optional(digest),
  reference: z.optional(digest),
  sequence: z.optional(z.int()),
  worst: z._default(valuesByGate, {}),
  before: z.optional(valuesByGate),
  reason: z
    .string("must say why the change is intended")
    .check(z.trim(), z.minLength(1, "must say why the change is intended")),
});

const evaluationSchema = z.strictObject(evaluationShape);

export const configSchema = z.strictObject({
  ...evaluationShape,
  evaluations: z
    .nullish(z.record(z.string(), evaluationSchema))
    .check(z.describe("Each evaluation's settings, by its name. They replace those at the top level")),
  accept: z
    .nullish(z.array(acceptSchema))
    .check(z.describe("Changes that are intended, as a failing report prints them")),
});

/** The keys of each mapping in the config, for suggesting the nearest one. */
export const KEYS = {
  top: Object.keys(configSchema.shape),
  evaluations: Object.keys(evaluationShape),
  gates: Object.keys(gateSchema.shape),
  accept: Object.keys(acceptSchema.shape),
  measures: Object.keys(forms.measure.shape),
  slice: Object.keys(forms.cutColumn.shape),
};

/** One evaluation's settings. */
export type Settings = z.infer<typeof evaluationSchema>;

/** The JSON Schema of `predgate.yml`. */
export function configJsonSchema(): object {
  return { ...z.toJSONSchema(configSchema, { io: "input", target: "draft-7" }), title: "predgate.yml" };
}
