// Gate `damage`: one part that is clearly worse than the rest.
import { compare, seededRandom } from "@predgate/core";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { columnsOf, findingOf, gateOf, range, side, sidesOf, squaredError, statuses } from "./sides.js";

const run = (cells, options) => compare(...sidesOf(cells), options);
const damaged = (evaluation) => gateOf(evaluation, "damage")?.parts?.map(({ name }) => name) ?? [];
const hasDoubt = ({ findings }) => findings.some(({ doubt }) => doubt);
const hasFailed = ({ gates }) => gates.some(({ status }) => status === "fail");

/** 50 positives in `br` and 500 in `us`, of which the PR breaks some. */
const countries = (inBrazil, elsewhere = 0) => [
  [1, 1, 0, inBrazil, "br"],
  [1, 1, 1, 50 - inBrazil, "br"],
  [0, 0, 0, 50, "br"],
  [1, 1, 0, elsewhere, "us"],
  [1, 1, 1, 500 - elsewhere, "us"],
  [0, 0, 0, 500, "us"],
];

/** Many classes of 40 rows, in each of which the PR breaks and fixes some, and a rare one that it breaks. */
const withRare = (rows, { broken = 1, fixed = 3, classes = 60 } = {}) => [
  ...range(classes).flatMap((label) => [
    [`c${label}`, `c${label}`, `c${label}`, 40 - broken - fixed],
    [`c${label}`, `c${label}`, `c${(label + 1) % classes}`, broken],
    [`c${label}`, `c${(label + 1) % classes}`, `c${label}`, fixed],
  ]),
  ["rare", "rare", "c0", rows],
];

test.each([
  ["a slice that collapses within the tolerance", countries(25), {}, "fail"],
  ["the same, set to warn", countries(25), { damage: "warn" }, "warn"],
  ["the same, turned off", countries(25), { damage: "off" }, undefined],
  ["a drop in the slice that is within the tolerance", countries(25), { tolerance: 0.4 }, "pass"],
  ["a few broken rows", countries(4), {}, "pass"],
  ["eight, where no other row moves", countries(8), {}, "fail"],
  ["an even drop", countries(8, 80), { tolerance: 0.17 }, "pass"],
  [
    "a slice with a gate of its own",
    countries(25),
    { gates: [{ metric: "f1", slice: "lang=br", level: "warn" }] },
    "pass",
  ],
  ["one that is off", countries(25), { gates: [{ metric: "f1", slice: "lang=br", level: "off" }] }, "pass"],
  ["one that is skipped", countries(25), { gates: [{ metric: "f1", slice: "lang=br", "min-rows": 500 }] }, "pass"],
  ["only a bound of its own", countries(25), { gates: [{ metric: "f1", slice: "lang=br", min: 0.1 }] }, "fail"],
  [
    "a gate of its own on another metric",
    countries(25),
    { gates: [{ metric: "recall", slice: "lang", tolerance: 1 }] },
    "fail",
  ],
  ["a drop that the overall gate fails", countries(25), { tolerance: 0 }, undefined],
])("%s", async (_, cells, options, status) => {
  expect(statuses(await run(cells, { tolerance: 0.08, ...options })).damage).toBe(status);
});

test("an even drop within the tolerance leaves no doubt", async () => {
  expect(hasDoubt(await run(countries(8, 80), { tolerance: 0.17 }))).toBe(false);
  const falseAlarms = ["br", "us", "de", "jp"].flatMap((country) => [
    [1, 1, 1, 50, country],
    [0, 0, 1, country === "br" ? 7 : 4, country],
    [0, 0, 0, 45, country],
  ]);
  const cells = [...falseAlarms, [1, 1, 1, 1000, "us"]];
  expect(hasDoubt(await run(cells, { tolerance: 0.08 }))).toBe(false);
  // On a metric that the team gates, worse rows elsewhere never bring the tick.
  expect(hasDoubt(await run(cells, { tolerance: 0.08, gates: [{ metric: "precision" }] }))).toBe(true);
});

test("a rare class counts among many, while little breaks elsewhere", async () => {
  const options = { average: "micro", tolerance: 0.3 };
  expect(damaged(await run(withRare(8), options))).toEqual(["f1[class=rare]"]);
  expect(damaged(await run(withRare(8, { fixed: 25 }), options))).toEqual(["f1[class=rare]"]);
  expect(damaged(await run(withRare(5), options))).toEqual([]);
  const churned = await run(withRare(8, { broken: 12, fixed: 12 }), options);
  expect([damaged(churned), hasDoubt(churned)]).toEqual([[], true]);
});

test("the classes of a binary task are no parts", async () => {
  const cells = [
    ["cat", "cat", "dog", 20],
    ["cat", "cat", "cat", 20],
    ["dog", "dog", "dog", 900],
  ];
  expect(
    statuses(await run(cells, { gates: [{ metric: "recall", level: "off" }], tolerance: 0.2 })).damage,
  ).toBeUndefined();
});

test.each([
  ["outliers that are no longer found", 60, 30, ["recall[class=-1]"]],
  ["a few of them", 60, 3, undefined],
  ["a fair trade between two common classes", 1500, 100, undefined],
])("where the rows that are not positive get worse under a better F1: %s", async (_, negatives, missed, warned) => {
  const evaluation = await run([
    [-1, -1, 1, missed],
    [-1, -1, -1, negatives - missed],
    [1, -1, 1, missed + 2],
    [1, 1, 1, 2000],
  ]);
  const drops = findingOf(evaluation, "ungated-drop")?.data.drops.map(({ name }) => name);
  expect([hasFailed(evaluation), hasDoubt(evaluation), drops]).toEqual([false, warned !== undefined, warned]);
});

test("a regression's slice, and each measure's", async () => {
  const random = seededRandom(1);
  const slices = { zone: range(600).map((row) => (row < 30 ? "north" : `zone ${row % 3}`)) };
  const errors = range(600).map(() => 0.5 + random());
  const make = (error, ms) =>
    side({
      values: true,
      slices,
      truth: range(600),
      predicted: errors.map((own, row) => row + own * (row < 30 ? error : 1)),
      measures: { ms: errors.map((own, row) => own * (row < 30 ? ms : 1)) },
    });
  const options = { plugins: [squaredError], tolerance: "15%", measures: { ms: { better: "lower" } } };
  expect(damaged(await compare(make(1, 1), make(2, 1), options))).toEqual(["root[zone=north]"]);
  expect(damaged(await compare(make(1, 1), make(1, 2), options))).toEqual(["ms[zone=north]"]);
});

test.each([
  ["a click rate that falls to a quarter in one market is damage", 0.25, ["ctr[market=0]"]],
  ["one that loses a tenth is not", 0.9, []],
])("%s", async (_, kept, parts) => {
  const clicks = (factor) =>
    side({
      ids: range(600),
      slices: { market: range(600).map((row) => Math.floor(row / 60)) },
      measures: { ctr: range(600).map((row) => (0.02 + (row % 7) / 1000) * factor(row)) },
    });
  const [base, head] = [clicks(() => 1), clicks((row) => (row < 60 ? kept : 1.1))];
  const evaluation = await compare(base, head, { measures: { ctr: { better: "higher" } } });
  expect([statuses(evaluation).ctr, damaged(evaluation), hasDoubt(evaluation)]).toEqual(["pass", parts, false]);
});

test("the split that is not gated, which may be neither ruined nor dropped unseen", async () => {
  const [base, head] = columnsOf([
    [1, 1, 1, 100, "validation"],
    [1, 1, 0, 40, "test"],
    [1, 1, 1, 60, "test"],
  ]).map(({ slices, ...columns }) => ({ ...columns, splits: slices.lang }));
  const ruined = await compare(side(base), side(head));
  expect([damaged(ruined), ruined.flips.broken]).toEqual([["f1[split=test]"], 40]);
  for (const splits of [
    head.splits.map((split, row) => (row < 100 || row >= 140 ? split : "train")),
    head.splits.map((split) => (split === "test" ? "train" : split)),
  ])
    expect(findingOf(await compare(side(base), side({ ...head, splits })), "split-changed").doubt).toBeDefined();
});

test("rows that break evenly raise no doubt about an ungated metric in a small slice", async () => {
  const slice = (name, times, falseAlarms) => [
    [1, 1, 1, 49 * times, name],
    [1, 1, 0, times, name],
    [0, 0, 0, 50 * times - falseAlarms, name],
    [0, 0, 1, falseAlarms, name],
  ];
  const evaluation = await run([...slice("br", 1, 5), ...slice("us", 20, 50)], { tolerance: 0.08 });
  expect([hasFailed(evaluation), hasDoubt(evaluation)]).toEqual([false, false]);
});

test("an entry pins each damaged part", async () => {
  const options = { tolerance: 0.08 };
  const { acceptance } = await run(countries(25), options);
  expect(acceptance.worst).toEqual({ "f1[lang=br]@damage": 0.666 });
  const accept = [{ ...acceptance, reason: "That market is closed" }];
  const [same, worse] = [
    await run(countries(25), { ...options, accept }),
    await run(countries(30), { ...options, accept }),
  ];
  expect([statuses(same).damage, hasDoubt(same), statuses(worse).damage]).toEqual(["accepted", false, "fail"]);
});

test.each(range(Number(process.env.PROPERTY_RUNS ?? 3)))("seed %d: worse is never better", async (seed) => {
  const random = seededRandom(seed);
  const [classes, own, churn] = [[3, 12, 30][seed % 3], [8, 30][seed % 2], [0, 0.1, 0.3][Math.floor(random() * 3)]];
  const truth = range(600).map((row) => (row < own ? "part" : `c${row % classes}`));
  const wrong = (row) => `c${(row + 1 + Math.floor(random() * (classes - 1))) % classes}`;
  const guess = (row) => (row < own || random() < 0.85 ? truth[row] : wrong(row));
  const base = range(600).map(guess);
  const head = base.map((label, row) => (random() < churn ? guess(row) : label));
  const options = { average: "micro", tolerance: 0.25 };
  const judge = () => compare(side({ truth, predicted: base }), side({ truth, predicted: head }), options);
  let inside = "";
  for (const row of range(own)) {
    head[row] = wrong(row);
    inside += hasFailed(await judge()) ? "F" : ".";
  }
  expect(inside).toMatch(/^\.+F+$/);
  for (const step of range(12)) {
    for (const row of range(20, own + 20 * step)) head[row] = wrong(row);
    const evaluation = await judge();
    expect(hasFailed(evaluation) || hasDoubt(evaluation)).toBe(true);
  }
});

test("a tolerance that allows any drop is refused, unless the metric can move that far", async () => {
  await expect(run(countries(0), { tolerance: 2 })).rejects.toThrow("`2%`");
  const measured = (values, better) =>
    compare(...[0, 1].map(() => side({ ids: range(4), measures: { own: values } })), {
      tolerance: 2,
      measures: { own: { better } },
    });
  await expect(measured([0, 1, 1, 0], "higher")).rejects.toThrow("`2%`");
  expect(statuses(await measured([0.2, 0.4, 0.1, 0.3], "lower")).own).toBe("pass");
  expect(statuses(await measured([-4, 5, 1, 0], "higher")).own).toBe("pass");
  const timed = (ok) => side({ ids: range(4), measures: { ok, ms: [20, 30, 40, 50] } });
  const beside = await compare(timed([1, 1, 1, 0]), timed([0, 0, 0, 0]), {
    tolerance: 5,
    measures: { ok: {}, ms: { better: "lower" } },
  });
  expect(gateOf(beside, "ok")).toMatchObject({ status: "warn", excuse: "level" });
  const gates = ["f1", "recall"].map((metric) => ({ metric, tolerance: 0.01 }));
  expect(statuses(await run(countries(0), { tolerance: 50, gates })).f1).toBe("pass");
});

/** 60 slices of seven rows, whose cost is about 1 except in the rows that spike. */
function costs(spikes, usual = 1, spike = 30) {
  const cost = range(420).map((row) => (spikes.includes(row) ? spike : usual * (1 + (row % 3) / 10)));
  return side({ ids: range(420), slices: { item: range(420).map((row) => Math.floor(row / 7)) }, measures: { cost } });
}

test.each([
  ["that move to other slices are no damage", [0, 1, 50], []],
  ["that fill a slice are", range(7), ["cost[item=0]"]],
])("a loss's spikes %s", async (_, spikes, parts) => {
  const rules = { measures: { cost: { better: "lower" } }, tolerance: "50%" };
  const evaluation = await compare(costs([100, 200, 300]), costs(spikes), rules);
  expect([damaged(evaluation), hasDoubt(evaluation)]).toEqual([parts, false]);
});

test.each(["mean", "p95", "max"])(
  "a slice's gate on their %s allows for them, but not for an absurd one",
  async (aggregate) => {
    const gates = [
      { metric: "cost", level: "off" },
      { metric: "cost", slice: "item" },
    ];
    const rules = { measures: { cost: { better: "lower", aggregate } }, noise: "rows", gates };
    const fails = [30, 1e9].map(async (spike) =>
      hasFailed(await compare(costs([100, 200]), costs([0, 50], 1, spike), rules)),
    );
    expect(await Promise.all(fails)).toEqual([false, true]);
  },
);

test("a loss with no gate that leaves 0 in one row is no clear drop, and in ten it is", async () => {
  const rules = { measures: { cost: { better: "lower" } }, gates: [{ metric: "cost", level: "off" }] };
  const spread = (rows) => range(rows).map((row) => 40 * row);
  const doubts = [1, 10].map(async (rows) => hasDoubt(await compare(costs([], 0), costs(spread(rows), 0), rules)));
  expect(await Promise.all(doubts)).toEqual([false, true]);
});

test.each([
  ["one spike in a slice is no damage to its percentile", [0], []],
  ["a slice full of spikes is", range(7), ["cost[item=0]"]],
])("%s", async (_, spikes, parts) => {
  const rules = { measures: { cost: { better: "lower", aggregate: "p95" } }, tolerance: "50%" };
  const evaluation = await compare(costs([]), costs(spikes), rules);
  expect([damaged(evaluation), hasDoubt(evaluation)]).toEqual([parts, false]);
});

test.each([
  ["one row of one run is no damage", (row, run) => row === 0 && run === 1, [], 3],
  ["nor is it among two runs", (row, run) => row === 0 && run === 1, [], 2],
  ["every row of one of two is", (row, run) => row < 40 && run === 1, ["cost[item=0]"], 2],
  ["every row of one run is", (row, run) => row < 40 && run === 1, ["cost[item=0]"], 3],
])("where the base's runs agree on a slice, %s", async (_, spikes, parts, runs) => {
  const inRuns = (isSpike) => {
    const rows = range(runs).flatMap((run) => range(600).map((row) => ({ run, row })));
    return side({
      ids: rows.map(({ row }) => row),
      runs: rows.map(({ run }) => run),
      slices: { item: rows.map(({ row }) => Math.floor(row / 40)) },
      measures: { cost: rows.map(({ row, run }) => (isSpike(row, run) ? 10 : 0.1)) },
    });
  };
  const rules = { measures: { cost: { better: "lower" } }, tolerance: "400%" };
  const evaluation = await compare(
    inRuns(() => false),
    inRuns(spikes),
    rules,
  );
  expect([damaged(evaluation), hasDoubt(evaluation)]).toEqual([parts, false]);
});

test.each([
  ["two new rows that fail, as one in five does, leave no doubt", 2, false],
  ["eight do", 8, true],
])("%s", async (_, added, doubt) => {
  const passes = (rows) =>
    side({ ids: range(rows), measures: { ok: range(rows).map((row) => +(row < 200 && row % 5 > 0)) } });
  expect(hasDoubt(await compare(passes(200), passes(200 + added), { measures: { ok: {} } }))).toBe(doubt);
});

test.each([
  ["three wrong rows in 60 are no damage", 3, []],
  ["20 are", 20, ["wrong[accent=0]"]],
])("in a slice of three groups, %s", async (_, count, parts) => {
  const speech = (isWrong) =>
    side({
      ids: range(600),
      groups: range(600).map((row) => Math.floor(row / 20)),
      slices: { accent: range(600).map((row) => Math.floor(row / 60)) },
      measures: { wrong: range(600).map((row) => Number(row % 60 === 59 || isWrong(row))) },
    });
  const rules = { measures: { wrong: { better: "lower" } }, tolerance: 0.04 };
  const evaluation = await compare(
    speech(() => false),
    speech((row) => row < count),
    rules,
  );
  expect([damaged(evaluation), hasDoubt(evaluation)]).toEqual([parts, false]);
});

test("the advice for a gate that is off is to change it, since a second one would be refused", async () => {
  const rules = { measures: { cost: { better: "lower" } }, gates: [{ metric: "cost", level: "off" }] };
  const { remedies } = findingOf(await compare(costs([]), costs([], 3), rules), "ungated-drop");
  expect(remedies).toEqual([expect.stringContaining("`level: off`")]);
});

test.each(["it`s", "a-long-name-".repeat(12)])("the gate that is advised for slice %s can be pasted", async (name) => {
  const cells = countries(25).map((cell) => cell.with(4, cell[4] === "br" ? name : "us"));
  const { remedies } = findingOf(await run(cells, { tolerance: 0.08, damage: "off" }), "ungated-drop");
  const gate = parse(remedies[0].split("`")[1]);
  expect(gate.slice).toBe(`lang=${name}`);
  expect(hasFailed(await run(cells, { tolerance: 0.08, damage: "off", gates: [gate] }))).toBe(true);
});
