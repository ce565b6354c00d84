import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";
import diagnostics from "../src/index.js";

const random = seededRandom(1);
const pick = (items) => items[Math.floor(random() * items.length)];
const ROWS = Array.from({ length: 2000 }, (_, id) => ({
  id,
  country: pick(["BR", "DE", "IN", "JP", "St: Kitts"]),
  device: pick(["android", "ios", "web"]),
  amount: Math.round(random() * 1e5) / 100,
  store: Math.floor(random() * 30),
  day: `2024-${pick(["01", "02", "03", "04", "05", "06"])}-${10 + Math.floor(random() * 18)}`,
  age: random() < 0.1 ? "" : 20 + random(),
  label: Number(random() < 0.5),
  luck: random(),
})).map((row) => ({
  ...row,
  ratio: row.id % 11 === 0 ? ["NA", "NaT", "null"][row.id % 3] : row.id % 13 === 0 ? "inf" : (row.id % 97) / 8,
}));

/** A model that is wrong on 5% of the rows, and on 60% of the damaged ones. */
const damagedWhere = (isDamaged) => (row) => ({
  prediction: row.luck < (isDamaged(row) ? 0.6 : 0.05) ? 1 - row.label : row.label,
});
const sound = damagedWhere(() => false);

async function compare(head, { base = sound, config = "" } = {}) {
  const directory = tempFolder();
  for (const [name, model] of Object.entries({ base, head })) {
    const rows = ROWS.map((row) => ({ ...row, luck: "", ...model(row) }));
    writeFileSync(join(directory, `${name}.csv`), [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
  }
  writeFileSync(join(directory, "c.yml"), config);
  const [evaluation] = (await compareFiles("base.csv", "head.csv", { directory, config: "c.yml" })).evaluations;
  return { ...evaluation, segments: evaluation.findings.filter(({ code }) => code === "weak-segment") };
}

/** A range ends with its bin, which here is about 50 wide. */
const near = (value) => expect.toSatisfy((found) => Math.abs(found - value) < 55);

test.each([
  ["a value", ({ country }) => country === "St: Kitts", [{ column: "country", equals: "St: Kitts" }]],
  [
    "two values",
    ({ country, device }) => country === "BR" && device === "android",
    [
      { column: "country", equals: "BR" },
      { column: "device", equals: "android" },
    ],
  ],
  ["a range", ({ amount }) => amount > 400 && amount < 600, [{ column: "amount", min: near(400), max: near(600) }]],
  [
    "a value and a range",
    ({ device, amount }) => device === "web" && amount > 700,
    [
      { column: "device", equals: "web" },
      { column: "amount", min: near(700), max: near(1000) },
    ],
  ],
  ["a numbered store", ({ store }) => store === 17, [{ column: "store", equals: 17 }]],
  [
    "dates",
    ({ day }) => day >= "2024-06",
    [{ column: "day", min: expect.stringMatching(/^2024-0[56]/), max: "2024-06-27" }],
  ],
  ["empty cells", ({ age }) => age === "", [{ column: "age", equals: "" }]],
  [
    "the largest numbers, infinity among them",
    ({ ratio }) => ratio === "inf" || ratio > 10.5,
    [{ column: "ratio", min: expect.any(Number), max: 12 }],
  ],
  ["words for no number", ({ id }) => id % 11 === 0, [{ column: "ratio", equals: "" }]],
  [
    "a value with no number",
    ({ id, device }) => id % 11 === 0 && device === "ios",
    expect.arrayContaining([
      { column: "ratio", equals: "" },
      { column: "device", equals: "ios" },
    ]),
  ],
])("damage in %s is named, with a gate that fails on those very rows", async (_, isDamaged, conditions) => {
  const { segments } = await compare(damagedWhere(isDamaged));
  expect(segments).toMatchObject([{ severity: "warning", doubt: expect.any(String), data: { conditions } }]);
  const { gate, metrics } = segments[0].data;
  const { gates } = await compare(damagedWhere(isDamaged), { config: `gates:\n  - ${gate}\n` });
  const sliced = gates.filter(({ slice }) => slice);
  expect(sliced).toMatchObject([{ status: "fail", head: metrics[sliced[0].metric].head }]);
});

test("two faults are both named, the worse first", async () => {
  const { segments } = await compare(damagedWhere(({ country, amount }) => country === "JP" || amount > 900));
  expect(segments.map(({ data }) => data.conditions.map(({ column }) => column))).toEqual([["country"], ["amount"]]);
});

test.each([715, 740, 765, 790])("damage from an amount of %i, inside a bin, is one segment", async (edge) => {
  const { segments } = await compare((row) => (row.amount > edge ? { prediction: 1 - row.label } : sound(row)));
  expect(segments).toHaveLength(1);
});

test("labels that broke under unchanged scores are found", async () => {
  const scored = (model) => (row) => ({ ...model(row), score: sound(row).prediction ? 0.8 : 0.2 });
  const { segments } = await compare(scored(damagedWhere(({ device }) => device === "ios")), { base: scored(sound) });
  expect(segments[0].data.conditions).toEqual([{ column: "device", equals: "ios" }]);
});

test("a model that is worse everywhere has no weak segment", async () => {
  expect((await compare(damagedWhere(() => true))).segments).toEqual([]);
});

test("errors that double everywhere are no weak segment where they were always large", async () => {
  const erring = (scale) => (row) => ({
    label: row.amount,
    prediction: row.amount + scale * (row.luck - 0.5) * (row.country === "JP" ? 10 : 1),
  });
  const { segments, metrics } = await compare(erring(2), { base: erring(1) });
  expect(metrics.rmse.head).toBeCloseTo(2 * metrics.rmse.base);
  expect(segments).toEqual([]);
});

test("a slight shift of one segment, amid changes everywhere, is left to the seed", async () => {
  const erring = (isHead) => (row) => {
    const scale = row.country === "JP" ? 1.11 : 1 + (row.id % 2 ? 0.01 : -0.01);
    return { label: row.amount, prediction: row.amount + (isHead ? scale : 1) * (1 + row.luck) };
  };
  const { segments, metrics } = await compare(erring(true), { base: erring(false) });
  expect(metrics.rmse.delta).toBeGreaterThan(0);
  expect(segments).toEqual([]);
});

test("a task of a plugin is searched too", async () => {
  const answering = (model) => (row) => ({ label: `word${row.label}`, prediction: `word${model(row).prediction}` });
  const head = answering(damagedWhere(({ country }) => country === "DE"));
  const { segments } = await compare(head, { base: answering(sound), config: "task: answers\n" });
  expect(segments[0].data.conditions).toEqual([{ column: "country", equals: "DE" }]);
});

function diagnose(length, lossAt, describingColumns) {
  const losses = () => ({
    base: new Float64Array(length),
    head: new Float64Array(length).map((_, row) => lossAt(row)),
  });
  const rows = {
    length,
    measureLosses: () => [],
    hasColumns: true,
    weights: null,
    counts: null,
    losses,
    describingColumns,
    measure: () => ({}),
  };
  return diagnostics().diagnose({ head: null, metrics: {}, rows }, {});
}

test("no column is read when no row got worse", async () => {
  expect(await diagnose(1000, () => 0, expect.unreachable)).toEqual([]);
});

test("a large input is sampled and says so, and a segment still counts all its rows", async () => {
  const codes = Int32Array.from({ length: 250_000 }, (_, row) => row % 5);
  const columns = async () => ({ shop: { type: "categories", values: [..."abcde"], codes } });
  const [segment, limit] = await diagnose(codes.length, (row) => Number(codes[row] === 2), columns);
  expect(segment.data).toMatchObject({ conditions: [{ column: "shop", equals: "c" }], rows: 50_000 });
  expect(limit.message).toContain("about 200,000 of the 250,000 rows");
});

test("a very large input is not searched, and says so", async () => {
  expect(await diagnose(2_000_001, () => 1, expect.unreachable)).toMatchObject([{ code: "explore-limited" }]);
});

test("with groups, one patient's rows are no site, and do not hide one", async () => {
  const patients = (isDamaged) => (row) => {
    const [patient, site] = [Math.floor(row.id / 40), `site ${Math.floor(row.id / 400)}`];
    return { patient, site, ...damagedWhere(() => isDamaged(patient))(row) };
  };
  const sites = async (isDamaged, config) => {
    const { segments } = await compare(patients(isDamaged), {
      base: patients(() => false),
      config: `explore: [site]\n${config}`,
    });
    return segments.map(({ data }) => data.conditions[0].equals);
  };
  expect(await sites((patient) => patient === 3, "")).toEqual(["site 0"]);
  expect(await sites((patient) => patient === 3, "group-column: patient")).toEqual([]);
  expect(await sites((patient) => patient === 3 || patient >= 40, "group-column: patient")).toEqual(["site 4"]);
});
