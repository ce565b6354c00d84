import * as z from "zod/mini";
import { callable, metricInfo } from "./shapes.js";

const names = z.optional(z.array(z.string()));

function isShape(shape: unknown): boolean {
  if (typeof shape !== "object" || shape === null) return ["number", "category", "text"].includes(shape as string);
  if ("list" in shape) return isShape(shape.list);
  return "record" in shape && Object.values(shape.record ?? [null]).every(isShape);
}

const roleSchema = z.looseObject({
  of: z.enum(["test-set", "model", "context"]),
  names,
  shape: z.custom(isShape, "must be `number`, `category`, `text`, `{ list: shape }` or `{ record: { field: shape } }`"),
  optional: z.optional(z.boolean()),
  ordered: z.optional(z.boolean()),
  nullable: z.optional(z.boolean()),
  wide: z.optional(z.boolean()),
  prose: names,
  claims: z.optional(callable),
  parse: z.optional(callable),
});

const taskSchema = z.looseObject({
  id: z.string().check(z.regex(/^[a-z][a-z0-9_-]*$/, "must be lower case letters, digits, hyphens and underscores")),
  options: names,
  ownOptions: names,
  pathOptions: names,
  threshold: z.optional(z.number()),
  uses: z.optional(z.array(z.enum(["threshold", "average", "beta", "ignore-label"]))),
  idNames: names,
  roles: z.record(z.string(), roleSchema),
  gather: z.optional(callable),
  arrange: z.optional(callable),
  align: z.optional(callable),
  secondReadings: z.optional(callable),
  setUp: callable,
});

const taskMetricSchema = z
  .looseObject({
    ...metricInfo,
    fromTotals: z.optional(callable),
    ofClass: z.optional(callable),
    fromRows: z.optional(callable),
    perClass: z.optional(z.boolean()),
    percentiles: z.optional(z.boolean()),
    neutral: z.optional(z.boolean()),
    partOf: z.optional(z.string()),
  })
  .check(
    z.refine(({ fromTotals, fromRows }) => !fromTotals !== !fromRows, "must have one of `fromTotals` and `fromRows`"),
    z.refine(({ fromTotals, ofClass }) => !ofClass || fromTotals, "has `ofClass`, which needs `fromTotals`"),
    z.refine(({ fromRows, perClass }) => !perClass || fromRows, "has `perClass`, which needs `fromRows`"),
  );

const hasNoRepeats = (items: string[]): boolean => new Set(items).size === items.length;

export const setupSchema = z.looseObject({
  classes: z.optional(z.array(z.string()).check(z.refine(hasNoRepeats, "must not repeat a class"))),
  sums: names,
  metrics: z
    .array(taskMetricSchema)
    .check(z.refine((metrics) => hasNoRepeats(metrics.map(({ id }) => id)), "must not repeat an id")),
  scorer: callable,
  explain: z.optional(callable),
});

const optionValue = z.union([z.string(), z.number(), z.boolean()]);
export const readingsSchema = z.array(
  z.object({ option: z.string(), value: optionValue, supposition: z.string(), otherwise: optionValue }),
);

export const scorerSchema = z.looseObject({
  score: callable,
  leavesOut: z.optional(callable),
  show: z.optional(callable),
  lossOn: z.optional(callable),
  found: z.optional(callable),
});
const piece = z.union([z.string(), z.object({ text: z.string(), mark: z.enum(["worse", "better", "differs"]) })]);
const markedText = z.union([z.string(), z.array(piece)], "must be a string, or a list of strings and `{ text, mark }`");
export const shownSchema = z.object({ truth: markedText, output: markedText, text: z.optional(markedText) });
export const weightedMetricSchema = z.looseObject({
  value: callable,
  influence: z.optional(callable),
  holders: z.optional(callable),
});

export const tasksSchema = z.object({ tasks: z.array(taskSchema) });
