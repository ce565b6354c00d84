// The other ways to read a run: by its column of ranks, and with its repeats in their places.
import type { Column, OptionReading, TaskDefinition, TaskRole } from "@predgate/core";

const READINGS = {
  byRank: {
    option: "order",
    value: "rank",
    otherwise: "score",
    supposition: "the ranks give the order, and not the scores, with which they disagree",
  },
  withRepeats: {
    option: "duplicates",
    value: "keep",
    otherwise: "drop",
    supposition: "a document that a list repeats takes up each of its places",
  },
} satisfies Record<string, OptionReading>;

export type Alternative = keyof typeof READINGS;

const ALTERNATIVES = Object.keys(READINGS) as Alternative[];

/** For each retrieved document, its place in that reading, or NaN where the reading changes nothing for its query. */
const PLACES: TaskRole = { of: "context", shape: { list: "number" }, optional: true };
export const ALTERNATIVE_ROLES: Record<Alternative, TaskRole> = { byRank: PLACES, withRepeats: PLACES };

/** Moves those places out of the rankings, so that a ranking is the same whatever form its file had. */
export const splitAlternatives: NonNullable<TaskDefinition["arrange"]> = ({ columns }) => {
  const rankings = columns.prediction as Extract<Column, { type: "lists" }>;
  const { doc, rank, ...others } = (rankings.items as Extract<Column, { type: "records" }>).fields;
  const used = Object.entries(others).filter(
    ([, items]) => items.type === "numbers" && !items.values.every(Number.isNaN),
  );
  return {
    ...columns,
    prediction: { ...rankings, items: { type: "records", fields: { doc: doc!, rank: rank! } } },
    ...Object.fromEntries(used.map(([role, items]) => [role, { ...rankings, items }])),
  };
};

export const secondReadings: NonNullable<TaskDefinition["secondReadings"]> = ({ base, head }) =>
  ALTERNATIVES.filter((role) => base.columns[role] ?? head.columns[role]).map((role) => READINGS[role]);
