import { compare, evaluate } from "@predgate/core";
import { expect, test } from "vitest";
import { columnsOf, findingOf, flipping, gateOf, pick, range, side, squaredError, statuses } from "./sides.js";

const [base, head] = columnsOf(flipping(5, 2));
const anonymous = (columns) => ({ ...columns, ids: undefined });
const run = (a, b, options) => compare(side(a), side(b), options);

test("rows pair by id in any order, with the same result", async () => {
  const evaluation = await run(base, head);
  expect(evaluation).toMatchObject({ flips: { broken: 5, fixed: 2 }, assumed: { pairing: "id" }, unchanged: false });
  expect(evaluation.confusion.grown).toEqual([
    { truth: "1", predicted: "0", base: 20, head: 23, examples: ["r75", "r76", "r77", "r78", "r79"] },
  ]);
  expect(await run(base, pick(head, range(200).reverse()))).toEqual(evaluation);
});

test("added rows are left out of the change, but count for bounds", async () => {
  const more = {
    ids: [...base.ids, ...range(100)],
    truth: [...base.truth, ...Array(100).fill(1)],
    predicted: [...base.predicted, ...Array(100).fill(0)],
  };
  const evaluation = await run(base, more, { gates: [{ metric: "recall", min: 0.7 }] });
  expect(statuses(evaluation)).toMatchObject({ recall: "pass", "test-set": "pass", "recall.min": "fail" });
  expect([evaluation.rows, evaluation.unchanged, gateOf(evaluation, "recall.min").head]).toEqual([200, false, 0.4]);
  expect(findingOf(evaluation, "rows-added").data).toMatchObject({ added: 100, shared: 200, metrics: { recall: 0 } });
});

test("an added class does not change what is gated", async () => {
  const evaluation = await run(base, {
    ids: [...head.ids, "new"],
    truth: [...head.truth, 2],
    predicted: [...head.predicted, 2],
  });
  expect(evaluation).toMatchObject({ task: "binary", metrics: { recall: { base: 0.8, head: 0.77 } } });
});

test.each([
  ["drops", pick(base, [...range(80), ...range(100, 100)]), /drops 20 rows \(`r80`, `r81`.* and 15 more\)/],
  ["relabels", { ...base, truth: base.predicted }, /changes the truth of 20 rows \(`r80`/],
  [
    "zeroes the weight of",
    { ...base, weights: base.truth.map((label, row) => Number(label === base.predicted[row])) },
    /weight or count of 20 rows/,
  ],
])("a PR that %s the wrong rows fails, and gains nothing", async (deed, changed, reason) => {
  const evaluation = await run(base, changed);
  expect(gateOf(evaluation, "test-set")).toMatchObject({ status: "fail", reason: expect.stringMatching(reason) });
  expect([evaluation.rows, evaluation.metrics.recall.delta]).toEqual([deed === "relabels" ? 200 : 180, 0]);
});

test("with no id in common, each side is measured whole", async () => {
  const evaluation = await run(base, { ...head, ids: range(200) });
  expect([statuses(evaluation)["test-set"], evaluation.flips, evaluation.metrics.recall.head]).toEqual([
    "fail",
    null,
    0.77,
  ]);
});

test("without ids on either side, the same truth in the same order pairs by position", async () => {
  for (const before of [base, anonymous(base)]) {
    expect(await run(before, anonymous(head))).toMatchObject({
      flips: { broken: 5, fixed: 2 },
      assumed: { pairing: "position" },
    });
  }
});

test("without ids, another order is unpaired and warns", async () => {
  const evaluation = await run(anonymous(base), pick(anonymous(base), range(200).reverse()));
  expect([statuses(evaluation)["test-set"], evaluation.flips, evaluation.unchanged]).toEqual(["warn", null, true]);
  expect(findingOf(evaluation, "unpaired")).toBeDefined();
});

test.each([
  [pick(anonymous(base), range(199)), /200 rows and the PR has 199/],
  [{ truth: base.predicted, predicted: base.predicted }, /100 rows of `0` and the PR has 120/],
  [{ ...anonymous(base), weights: range(200) }, /weights differ/],
])("without ids, any other truth fails: %#", async (changed, reason) => {
  expect(gateOf(await run(anonymous(base), changed), "test-set")).toMatchObject({
    status: "fail",
    reason: expect.stringMatching(reason),
  });
});

test("counts equal that many rows", async () => {
  const counted = (hits) => ({ truth: [1, 1, 0], predicted: [1, 0, 0], counts: [hits, 100 - hits, 100] });
  const rows = await run(anonymous(base), pick(anonymous(head), range(200).reverse()));
  const counts = await run(counted(80), counted(77));
  expect([counts.rows, counts.metrics, counts.acceptance]).toEqual([200, rows.metrics, rows.acceptance]);
});

test("a PR cannot move a row out of a slice", async () => {
  const [before, after] = columnsOf([
    [1, 1, 0, 5, "de"],
    [1, 1, 1, 5, "de"],
    [1, 0, 1, 9, "en"],
    [0, 0, 0, 9, "en"],
  ]);
  const moved = { ...after, slices: { lang: after.slices.lang.map((lang, row) => (row < 5 ? "en" : lang)) } };
  const extended = {
    ids: [...moved.ids, "new"],
    truth: [...moved.truth, 1],
    predicted: [...moved.predicted, 1],
    slices: { lang: [...moved.slices.lang, "fr"] },
  };
  for (const changed of [moved, extended]) {
    const evaluation = await run(before, changed, {
      gates: [{ metric: "recall", slice: "lang", tolerance: 0, min: 0.6 }],
    });
    expect(statuses(evaluation)).toMatchObject({
      "recall[lang=de]": "fail",
      "recall[lang=de].min": "fail",
      "recall[lang=en]": "pass",
    });
  }
});

const split = {
  truth: [1, 1, 1, 1, 1],
  predicted: [1, 1, 0, 0, 1],
  splits: ["train", "validation", "validation", "test", "train"],
};

test.each([
  [undefined, 0.5],
  ["test", 0],
  ["train", 1],
])("split %s has recall %d", async (wanted, recall) => {
  expect((await evaluate(side(split), { split: wanted })).metrics.recall.head).toBe(recall);
});

test("training rows are never measured by default", async () => {
  await expect(evaluate(side(pick(split, [0, 4])))).rejects.toThrow(/only training rows/);
  await expect(evaluate(side(base), { split: "test" })).rejects.toThrow(/no split column/);
});

test("each side is cut at its own threshold", async () => {
  const scored = { truth: [1, 1, 0], scores: [0.9, 0.5, 0.2] };
  const evaluation = await run(scored, { ...scored, predicted: [1, 1, 1], threshold: 0.6 });
  expect(evaluation).toMatchObject({
    metrics: { recall: { base: 1, head: 0.5 } },
    assumed: { threshold: 0.6, baseThreshold: 0.5 },
  });
  await expect(evaluate(side({ ...base, threshold: 0.3 }))).rejects.toThrow(/has no scores/);
});

test("without ids, a slice column that shows another row order makes the sides unpaired", async () => {
  const sorted = (...lang) => ({ truth: [1, 1, 0], predicted: [1, 0, 0], slices: { lang } });
  const gates = [{ metric: "recall", slice: "lang=de" }];
  const reordered = await run(sorted("de", "en", "en"), sorted("en", "de", "en"), { gates });
  expect([reordered.unchanged, statuses(reordered)]).toMatchObject([
    false,
    { "recall[lang=de]": "fail", "test-set": "warn" },
  ]);
  expect((await run(sorted("de", "en", "en"), sorted("en", "en", "en"), { gates })).assumed.pairing).toBe("position");
});

test("a PR that loses the base's ids fails, and one that gains ids passes", async () => {
  for (const after of [anonymous(base), pick(anonymous(base), range(200).reverse())]) {
    expect(gateOf(await run(base, after), "test-set")).toMatchObject({
      status: "fail",
      reason: expect.stringMatching(/loses the base's ids/),
    });
  }
  expect(statuses(await run(anonymous(base), base))["test-set"]).toBe("pass");
});

test("where a certain id is new on each run, the failure says how to name another", async () => {
  const withIds = async (ids) => gateOf(await run(base, { ...base, ids }), "test-set");
  expect(await withIds(range(200))).toMatchObject({ status: "fail", reason: expect.stringContaining("`id-column`") });
  expect((await withIds([...base.ids.slice(0, 100), ...range(100)])).reason).not.toContain("`id-column`");
});

test("guessed ids pair rows, stay out of the digest, and are set aside when the sides share none", async () => {
  const guessed = (columns, guessedIds = columns.ids) => ({ ...anonymous(columns), guessedIds });
  const shuffled = await run(guessed(base), guessed(pick(head, range(200).reverse())));
  expect([shuffled.flips, shuffled.acceptance]).toEqual([
    { broken: 5, fixed: 2 },
    (await run(anonymous(base), anonymous(head))).acceptance,
  ]);
  expect(
    statuses(await run(guessed(base), guessed(base, [...base.ids.slice(0, 100), ...range(100)])))["test-set"],
  ).toBe("fail");
  const fresh = await run(guessed(base), guessed(base, range(200)));
  expect([statuses(fresh)["test-set"], fresh.assumed.pairing, findingOf(fresh, "ids-differ").doubt]).toEqual([
    "pass",
    "position",
    "the two sides share no id",
  ]);
});

test.each([
  ["another split", ["test", "test"]],
  ["no split column", undefined],
])("a PR with %s in place of the base's fails", async (_, splits) => {
  const evaluation = await run(split, { truth: [1, 1], predicted: [1, 1], splits });
  expect(gateOf(evaluation, "test-set")).toMatchObject({
    status: "fail",
    reason: expect.stringMatching(/`validation` split/),
  });
});

test("truth and weights that went through single precision are the same, and move no metric", async () => {
  const truth = range(50).map((row) => row / 7);
  const columns = {
    values: true,
    truth,
    predicted: truth.map((value) => value + 0.001),
    weights: truth.map((value) => value + 0.1),
  };
  const rounded = { ...columns, truth: truth.map(Math.fround), weights: columns.weights.map(Math.fround) };
  const evaluation = await run(columns, rounded, { plugins: [squaredError] });
  expect([statuses(evaluation), evaluation.metrics.root.delta]).toEqual([{ root: "pass", "test-set": "pass" }, 0]);
  expect(
    statuses(await run(columns, { ...columns, truth: truth.with(3, truth[3] + 1e-5) }, { plugins: [squaredError] }))[
      "test-set"
    ],
  ).toBe("fail");
});

test.each([
  ["rows from everywhere", (row) => row % 10 === 0, "warn", /10%, and `max-dropped` allows 15%/],
  ["too many rows", (row) => row % 5 === 0, "fail", /20%, and `max-dropped` allows 15%/],
  ["too much of a class", (row) => row >= 180, "fail", /40% of `1`/],
  ["too much of a gated slice", (row) => row < 20, "fail", /66.7% of `lang=de`/],
])("a rolling test set that drops %s", async (_, isDropped, status, reason) => {
  const [all] = columnsOf([
    [0, 0, 0, 30, "de"],
    [0, 0, 0, 120, "en"],
    [1, 1, 1, 50, "en"],
  ]);
  const options = { maxDropped: 0.15, gates: [{ metric: "accuracy", slice: "lang" }] };
  const evaluation = await run(
    all,
    pick(
      all,
      range(200).filter((row) => !isDropped(row)),
    ),
    options,
  );
  expect(gateOf(evaluation, "test-set")).toMatchObject({ status, reason: expect.stringMatching(reason) });
});

test("`max-dropped` excuses no changed truth", async () => {
  expect(statuses(await run(base, { ...base, truth: base.truth.with(0, 0) }, { maxDropped: 0.5 }))["test-set"]).toBe(
    "fail",
  );
});
