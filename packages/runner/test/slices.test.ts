import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "../../../test/support/repository.js";
import { statuses, table } from "./stories.js";

const COLUMNS = {
  id: (row) => row,
  label: () => 1,
  country: (row) => ["BR", "DE"][row % 2],
  device: (row) => (row === 39 ? "" : ["ios", "android"][Math.floor(row / 2) % 2]),
  amount: (row) => (row === 0 ? "" : row * 10),
  day: (row) => `2026-0${1 + Math.floor(row / 20)}-${10 + (row % 10)}T08:00:00Z`,
};

/** The PR breaks rows 2, 6 and 10, which are Brazilian, on Android, and in January. */
async function compare(config, columns = {}, headColumns = {}) {
  const folder = new TestRepository();
  const file = (prediction, own) => `${table({ ...COLUMNS, ...columns, ...own, prediction })}`;
  folder.write({
    "base.csv": file(() => 1),
    "pr.csv": file((row) => Number(![2, 6, 10].includes(row)), headColumns),
    "c.yml": `tolerance: 0.1\n${config}`,
  });
  return compareFiles("base.csv", "pr.csv", { directory: folder.root, config: "c.yml" });
}

async function rowsBySlice(...given) {
  const { errors, evaluations } = await compare(...given);
  expect(errors).toEqual([]);
  return Object.fromEntries(evaluations[0].slices.map(({ name, rows }) => [name, rows]));
}

const CROSSED = {
  "country+device=BR+android": 10,
  "country+device=BR+ios": 10,
  "country+device=DE+android": 9,
  "country+device=DE+ios": 10,
  "country+device=DE+(empty)": 1,
};

test.each([
  ["[[country, device]]", CROSSED],
  ["country+device", CROSSED],
  [
    "{ column: amount, bins: [50, 300] }",
    { "amount=(empty)": 1, "amount=< 50": 4, "amount=50 to < 300": 25, "amount=≥ 300": 10 },
  ],
  [
    "{ column: amount, bins: 3 }",
    { "amount=(empty)": 1, "amount=< 140": 13, "amount=140 to < 270": 13, "amount=≥ 270": 13 },
  ],
  ["{ column: day, by: month }", { "day=2026-01": 20, "day=2026-02": 20 }],
])("`slice: %s` groups the rows", async (slice, wanted) => {
  expect(await rowsBySlice(`slice: ${slice}`)).toEqual(wanted);
});

test.each([
  ["numbers", (row) => row],
  ["text", (row) => `0${row}`],
])("an infinity among %s lies in the outermost bin, and every word for no value is blank", async (_, spell) => {
  const words = ["inf", "Infinity", "-inf", "NaT", "#DIV/0!", "NA"];
  const rows = await rowsBySlice("slice: { column: amount, bins: [20] }", {
    amount: (row) => words[row] ?? spell(row),
  });
  expect(rows).toEqual({ "amount=(empty)": 3, "amount=< 20": 15, "amount=≥ 20": 22 });
});

test("a flat list is still one slice for each column, and a column may have a plus in its name", async () => {
  const rows = await rowsBySlice("slice: [country, country+device]", { "country+device": () => "x" });
  expect(rows).toEqual({ "country=BR": 20, "country=DE": 20, "country+device=x": 40 });
});

test("values that would join to one name stay apart", async () => {
  const columns = { a: (row) => ["x+y", "x"][row % 2], b: (row) => ["z", "y+z"][row % 2] };
  expect(await rowsBySlice("slice: [[a, b]]", columns)).toEqual({ 'a+b="x+y"+z': 20, 'a+b=x+"y+z"': 20 });
});

test("quantiles are the base's, whatever the PR's file holds", async () => {
  const rows = await rowsBySlice(
    "slice: { column: amount, bins: 2 }",
    { amount: (row) => row },
    { amount: (row) => row * 100 },
  );
  expect(rows).toEqual({ "amount=< 20": 20, "amount=≥ 20": 20 });
});

test("equal values share a bin", async () => {
  const rows = await rowsBySlice("slice: { column: amount, bins: 4 }", { amount: (row) => Math.max(0, row - 29) });
  expect(rows).toEqual({ "amount=< 1": 30, "amount=≥ 1": 10 });
});

test.each([
  ["[country, device]", "recall[country+device=BR+android]"],
  ["[country=BR, device=android]", "recall[country+device=BR+android]"],
  ["country+device=BR+android", "recall[country+device=BR+android]"],
  ["{ column: amount, min: 20, max: 100 }", "recall[amount=20 to 100]"],
  ["[country=BR, { column: amount, max: 100 }]", "recall[country+amount=BR+≤ 100]"],
  ["{ column: day, max: 2026-01 }", "recall[day=≤ 2026-01]"],
])("a gate on `%s` fails only where the damage is", async (slice, name) => {
  const gates = statuses(await compare(`gates:\n  - metric: recall\n    slice: ${slice}`));
  expect(Object.keys(gates).filter((gate) => gates[gate] === "fail")).toEqual([name]);
});

test("one column may be cut in two ways", async () => {
  const rows = await rowsBySlice("slice: [{ column: amount, bins: [50] }, { column: amount, bins: [300] }]");
  expect(rows).toMatchObject({ "amount=< 50": 4, "amount (2)=< 300": 29 });
});

test.each([
  ["slice: { column: country, bins: 4 }", /column `country` holds `BR`, but its `slice` needs numbers/],
  ["slice: { column: amount, by: month }", /holds `10`, but its `slice` needs dates/],
  ["slice: { column: amout, bins: 4 }", /Did you mean `amount`/],
  ["slice: { column: amount, bins: [9, 1] }", /line 2.*rising order/],
  ["slice: { column: amount, bin: 4 }", /`bin` is not a known key. Did you mean `bins`/],
  ["slice: [{ column: amount }]", /must have one of `bins`, `by`/],
  ["gates: [{ metric: f1, slice: [country=BR, device] }]", /but not of `device`/],
])("a slip is explained: %s", async (config, message) => {
  expect((await compare(config)).errors[0]?.message).toMatch(message);
});
