import * as z from "zod/mini";

export const callable = z.custom((value) => typeof value === "function", "must be a function");
const FORMS = ["perRow", "compute", "fromCounts"] as const;

export const metricInfo = {
  id: z.string().check(z.regex(/^[a-z][a-z0-9_]*$/, "must be lower case letters, digits and underscores")),
  title: z.string(),
  better: z.enum(["higher", "lower"]),
  scale: z.optional(z.number().check(z.positive())),
  gated: z.optional(z.boolean()),
  shown: z.optional(z.boolean()),
};

const metricSchema = z
  .looseObject({
    ...metricInfo,
    input: z.enum(["labels", "scores", "values"]),
    unsuitable: z.optional(z.string()),
    perRow: z.optional(callable),
    fromMean: z.optional(callable),
    compute: z.optional(callable),
    influence: z.optional(callable),
    fromCounts: z.optional(callable),
    ofClass: z.optional(callable),
  })
  .check(
    z.refine(
      (metric) => FORMS.filter((form) => metric[form]).length === 1,
      "must have exactly one of `perRow`, `compute` and `fromCounts`",
    ),
    z.refine(
      (metric) => !metric.fromCounts || metric.input === "labels",
      "has `fromCounts`, which needs the input `labels`",
    ),
    z.refine((metric) => !metric.ofClass || metric.fromCounts, "has `ofClass`, which needs `fromCounts`"),
  );

export const pluginSchema = z
  .looseObject({
    name: z.string().check(z.minLength(1, "must not be empty")),
    metrics: z.optional(z.array(metricSchema)),
    tasks: z.optional(z.array(z.unknown())),
    recognise: z.optional(callable),
    diagnose: z.optional(callable),
  })
  .check(
    z.refine(
      ({ metrics, tasks, recognise, diagnose }) => metrics || tasks || recognise || diagnose,
      "must have `metrics`, `diagnose` or both, or `tasks`",
    ),
  );

const settings = z.record(z.string(), z.unknown());

export const recognitionSchema = z.nullish(
  z.object({
    kind: z.string(),
    settings,
    refusal: z.optional(z.string()),
    notes: z.optional(z.array(z.string())),
    choices: z.optional(z.array(z.object({ why: z.string(), settings }))),
  }),
);

const axis = z.object({
  label: z.string(),
  scale: z.optional(z.enum(["linear", "log"])),
  categories: z.optional(z.array(z.string())),
});

// NaN and infinities have become null in JSON, and a chart cannot place them.
const points = z.pipe(
  z.array(z.tuple([z.nullable(z.number()), z.nullable(z.number())])),
  z.transform((all) => all.filter((point): point is [number, number] => !point.includes(null))),
);

const chart = z.object({
  title: z.string(),
  x: axis,
  y: axis,
  series: z.array(z.object({ name: z.string(), points, style: z.optional(z.enum(["line", "points", "reference"])) })),
  ranges: z.optional(z.array(z.object({ from: z.number(), to: z.number(), label: z.string() }))),
});

const frame = { width: z.number(), height: z.number() };
const style = z.enum(["truth", "missed", "right", "wrong"]);
const box = z.object({
  ...frame,
  x: z.number(),
  y: z.number(),
  label: z.string(),
  note: z.optional(z.string()),
  style,
});
const picture = z.object({
  ...frame,
  title: z.string(),
  panels: z.array(z.object({ name: z.string(), boxes: z.array(box) })),
});

export const findingsSchema = z.array(
  z.object({
    code: z.string(),
    severity: z.enum(["info", "notice", "warning"]),
    title: z.optional(z.string()),
    message: z.string(),
    doubt: z.optional(z.string()),
    remedies: z.optional(z.array(z.string())),
    data: z.optional(z.record(z.string(), z.unknown())),
    table: z.optional(
      z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))) }),
    ),
    chart: z.optional(chart),
    pictures: z.optional(z.array(picture)),
  }),
);
