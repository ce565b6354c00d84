// The forms that a setting's value may take, where that is more than one text or number.
import type { Tolerance } from "@predgate/core";
import * as z from "zod/mini";

export const text = z.string().check(z.trim(), z.minLength(1, "must not be empty"));
export const label = z.union([text, z.number(), z.boolean()], "must be one label");
export const list = z.union([text, z.array(text)], "must be a name or a list of names");

const TOLERANCE = "must be an amount of 0 or more, such as `0.01`, or a share, such as `2%`";
export const tolerance = z.union(
  [z.number().check(z.gte(0, TOLERANCE)), z.string().check(z.regex(/^(\d+\.?\d*|\.\d+) ?%$/, TOLERANCE))],
  TOLERANCE,
) as unknown as z.ZodMiniType<Tolerance>;

const SHARE = "must be a share below 100%, such as `30%` or `0.3`";
export const share = z.union(
  [z.number().check(z.gte(0, SHARE), z.lt(1, SHARE)), z.string().check(z.regex(/^(\d\d?(\.\d*)?|\.\d+) ?%$/, SHARE))],
  SHARE,
);

const PROBABILITY = "must be a probability from 0 to 1, also with `logits`";
const probability = z.number(PROBABILITY).check(z.gte(0, PROBABILITY), z.lte(1, PROBABILITY));
export const threshold = z.union(
  [probability, z.record(z.string(), probability)],
  "must be a probability from 0 to 1, or for multilabel a mapping of each label to one",
);

export const idColumns = z.union(
  [text, z.array(text).check(z.minLength(1, "must name a column")), z.literal(false)],
  "must be a column, a list of columns, or `false`",
);

export const plugins = z.record(
  z.string(),
  z.union([z.record(z.string(), z.unknown()), z.boolean(), z.null()], "must be the plugin's options, or `false`"),
);

export const AGGREGATE = /^(mean|min|max|p(100|\d\d?(\.\d+)?))$/;

export const measure = z.strictObject({
  column: z.optional(text).check(z.describe("The column of numbers. By default the measure's own name")),
  aggregate: z
    .optional(z.string().check(z.regex(AGGREGATE, "must be `mean`, `min`, `max` or a percentile such as `p95`")))
    .check(z.describe("`mean` (the default), `min`, `max`, or a percentile such as `p95`")),
  better: z
    .optional(z.enum(["higher", "lower", "same"]))
    .check(
      z.describe("Which way is better. Under `same`, a change either way fails. Default higher, except for a cost"),
    ),
  values: z.optional(z.record(z.string(), z.number())).check(z.describe("The number that each word stands for")),
  missing: z
    .optional(z.union([z.number(), z.literal("skip")], "must be a number or `skip`"))
    .check(z.describe("What a blank counts as: a number, or `skip`. By default it is an error")),
});

export const measures = z
  .record(z.string(), measure)
  .check(
    z.refine(
      (all) => Object.keys(all).every((id) => /^[\p{L}\p{M}\p{N}_-]+$/u.test(id)),
      "must have names made of letters, digits, `_` and `-`. Give the column's own name in `column`",
    ),
  );

const MOST_BINS = 100;
const BINS = `must be a number of bins from 2 to ${MOST_BINS}, or a list of edges in rising order`;
const rising = (edges: number[]): boolean => edges.every((edge, at) => at === 0 || edge > edges[at - 1]!);
const bound = z.optional(z.union([z.number(), text], "must be a number or a date"));

export const cutColumn = z
  .strictObject({
    column: text.check(z.describe("A column of numbers or dates")),
    bins: z
      .optional(
        z.union(
          [
            z.int(BINS).check(z.gte(2, BINS), z.lte(MOST_BINS, BINS)),
            z.array(z.number()).check(z.minLength(1, BINS), z.maxLength(MOST_BINS, BINS), z.refine(rising, BINS)),
          ],
          BINS,
        ),
      )
      .check(z.describe("The edges between bins, or how many bins of equal size to cut the base into")),
    by: z.optional(z.enum(["year", "month", "day"])).check(z.describe("The period that dates are grouped by")),
    min: bound.check(z.describe("The lowest value of one range, included")),
    max: bound.check(z.describe("The highest value of one range, included")),
    empty: z
      .optional(z.literal(true, "must be `true`"))
      .check(z.describe("Picks the rows that have no number or date")),
  })
  .check(
    z.refine(
      ({ bins, by, min, max, empty }) => [bins, by, min ?? max, empty].filter((way) => way !== undefined).length === 1,
      "must have one of `bins`, `by`, `empty`, or a range in `min` and `max`",
    ),
  );

const SLICE = "must be a column, a list of columns to cross, or a mapping such as `{ column: age, bins: 4 }`";
const slicePart = z.union([text, cutColumn], SLICE);
export const slice = z.union([text, cutColumn, z.array(slicePart).check(z.minLength(1, SLICE))], SLICE);
export const slices = z.union([text, cutColumn, z.array(slice)], SLICE);

/** A column that is cut into bins or periods, or around one range or its empty cells. */
export type CutColumn = z.infer<typeof cutColumn>;
export type Slice = z.infer<typeof slice>;
