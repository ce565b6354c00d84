import { compare, evaluate } from "@predgate/core";
import { expect, test } from "vitest";
import { columnsOf, findingOf, flipping, gateOf, side, sidesOf, squaredError, statuses } from "./sides.js";

const run = (cells, options) => compare(...sidesOf(cells), options);

test("by default F1 and recall may not get worse", async () => {
  expect(statuses(await run(flipping(1)))).toEqual({
    f1: "fail",
    recall: "fail",
    "test-set": "pass",
    "known-labels": "pass",
  });
  expect(statuses(await run(flipping(1, 2)))).toMatchObject({ f1: "pass", recall: "pass" });
});

test.each([
  [0.02, "warn"],
  [0.0199999, "fail"],
  ["2.5%", "warn"],
  ["2%", "fail"],
])("a drop from 0.8 to 0.78 with tolerance %s is a %s", async (tolerance, status) => {
  expect(statuses(await run(flipping(2), { tolerance })).recall).toBe(status);
});

test("a gate replaces the default of the same scope, and leaves the others", async () => {
  const gates = [
    { metric: "f1", tolerance: 0.5 },
    { metric: "recall", min: 0.5 },
    { metric: "accuracy", level: "warn" },
  ];
  expect(statuses(await run(flipping(2), { gates }))).toMatchObject({
    f1: "warn",
    recall: "fail",
    "recall.min": "pass",
    accuracy: "warn",
  });
});

test("turning every gate off is said aloud", async () => {
  const evaluation = await run(flipping(2), {
    gates: [
      { metric: "f1", level: "off" },
      { metric: "recall", level: "off" },
    ],
  });
  expect([Object.keys(statuses(evaluation)), findingOf(evaluation, "nothing-gated").severity]).toEqual([
    ["test-set", "known-labels"],
    "notice",
  ]);
});

test.each([
  [flipping(2), { min: 0.78 }, "pass"],
  [flipping(2), { min: 0.79 }, "fail"],
  [flipping(0), { min: 0.9 }, "warn"],
  [flipping(1), { min: 0.9 }, "fail"],
  [flipping(0, 3), { max: 0.81 }, "fail"],
  [flipping(3), { max: 0.5 }, "warn"],
])("bound %#: %2$o is a %3$s", async (cells, bound, status) => {
  const evaluation = await run(cells, { tolerance: 1, gates: [{ metric: "recall", ...bound }] });
  expect(statuses(evaluation)[`recall.${Object.keys(bound)[0]}`]).toBe(status);
});

test("one side alone has bounds only", async () => {
  const evaluation = await evaluate(sidesOf(flipping(0))[0], { gates: [{ metric: "recall", min: 0.9, tolerance: 0 }] });
  expect([statuses(evaluation), evaluation.acceptance]).toEqual([{ "recall.min": "fail" }, null]);
  expect(evaluation.metrics.recall).toMatchObject({ base: null, head: 0.8, delta: null, interval: null });
});

const swapped = [
  ["ill", "ill", "well", 2],
  ["ill", "ill", "ill", 18],
  ["well", "ill", "well", 8],
  ["well", "well", "well", 12],
];

test("with no positive class, the recall gate covers each class and lends it its tolerance", async () => {
  expect(statuses(await run(swapped))).toMatchObject({
    f1: "pass",
    recall: "pass",
    "recall[class=ill]": "fail",
    "recall[class=well]": "pass",
  });
  expect(statuses(await run(swapped, { gates: [{ metric: "recall", tolerance: 0.1 }] }))["recall[class=ill]"]).toBe(
    "warn",
  );
});

test("a gate on one class wins over the one on all, in either order", async () => {
  const gates = [
    { metric: "recall", class: "ILL", tolerance: 0.2 },
    { metric: "recall", class: "*" },
  ];
  for (const order of [gates, gates.toReversed()])
    expect(statuses(await run(swapped, { gates: order }))["recall[class=ill]"]).toBe("warn");
});

test("a metric that the PR leaves undefined or missing fails", async () => {
  const silent = await run(
    [
      [1, 1, 0, 5],
      [0, 0, 0, 5],
    ],
    { tolerance: 1, gates: [{ metric: "precision" }] },
  );
  expect(gateOf(silent, "precision")).toMatchObject({
    status: "fail",
    reason: expect.stringMatching(/no row is predicted as the positive class/),
  });
  const [base, head] = columnsOf([
    [1, 1, 1, 5, "de"],
    [0, 0, 0, 5, "de"],
  ]);
  const gates = [{ metric: "roc_auc" }, { metric: "roc_auc", slice: "lang" }];
  for (const before of [base, { ...base, scores: base.truth }]) {
    expect(statuses(await compare(side(before), side(head), { gates }))).toMatchObject({
      roc_auc: "fail",
      "roc_auc[lang=de]": "fail",
    });
  }
});

test("a slice is skipped only when it is undefined on both sides", async () => {
  const cells = [
    [1, 1, 0, 2, "de"],
    [1, 0, 1, 3, "en"],
    [0, 0, 0, 4, "fr"],
  ];
  const evaluation = await run(cells, {
    gates: [
      { metric: "precision", slice: "lang" },
      { metric: "recall", slice: "lang=de", class: 1 },
    ],
  });
  expect(statuses(evaluation)).toMatchObject({
    "precision[lang=de]": "fail",
    "precision[lang=en]": "warn",
    "precision[lang=fr]": "skipped",
    "recall[class=1,lang=de]": "fail",
  });
  expect(evaluation.slices.map(({ name, rows }) => [name, rows])).toEqual([
    ["lang=de", 2],
    ["lang=en", 3],
    ["lang=fr", 4],
  ]);
});

test("thousands of slices are all gated, and the worst hundred are reported", async () => {
  const cells = Array.from({ length: 3000 }, (_, slice) => [1, 1, Number(slice !== 2500), 2, `s${slice}`]);
  const evaluation = await run(cells, { gates: [{ metric: "f1", slice: "lang" }] });
  expect([evaluation.slices.length, evaluation.slicesOmitted, evaluation.slices[0].value]).toEqual([
    100,
    2900,
    "s2500",
  ]);
  expect(Object.keys(evaluation.acceptance.worst)).toEqual(["f1", "recall", "f1[lang=s2500]"]);
});

test.each([
  ["more of them", [[0, 0, "?", 1]], "fail"],
  [
    "as many, moved to negative rows",
    [
      [1, "?", 1, 1],
      [0, 1, "?", 1],
    ],
    "fail",
  ],
  ["no more of them", [[0, "?", "?", 1]], "pass"],
])("unknown labels: %s", async (_, cells, status) => {
  const evaluation = await run([...flipping(0), ...cells]);
  expect(statuses(evaluation)).toMatchObject({ f1: "pass", "known-labels": status });
  expect(findingOf(evaluation, "unknown-label").data).toEqual({ rows: 1, labels: ["?"] });
});

test.each([1e-15, 1, 1e15])("a loss is judged at its own scale: %d", async (scale) => {
  const values = (error) => side({ values: true, truth: [0, 0], predicted: [scale * error, -scale * error] });
  expect(statuses(await compare(values(1), values(1.001), { plugins: [squaredError] })).root).toBe("fail");
  expect(statuses(await compare(values(1), values(1.1), { plugins: [squaredError], tolerance: "10%" })).root).toBe(
    "warn",
  );
});

test("a regression with no gated metric is an error, not a pass", async () => {
  const values = side({ values: true, truth: [0.5], predicted: [1] });
  await expect(compare(values, values)).rejects.toThrow(/No metric is gated/);
});

test.each([
  [[{ metric: "recal" }], /Did you mean `recall`/],
  [[{ metric: "root" }], /`root` does not suit class labels/],
  [[{ metric: "accuracy", class: "*" }], /no value for a single class/],
  [[{ metric: "recall", class: "spam" }], /class `spam`, which the predictions do not hold/],
  [[{ metric: "recall", slice: "lang=it" }], /slice `it`/],
  [[{ metric: "f1" }, { metric: "f1", tolerance: 1 }], /Two gates on `f1`/],
])("a gate that cannot work is an error: %j", async (gates, message) => {
  await expect(
    run(
      [
        [1, 1, 1, 1, "de"],
        [0, 0, 0, 1, "de"],
      ],
      { gates, plugins: [squaredError] },
    ),
  ).rejects.toThrow(message);
});

test("a plugin cannot change the verdict through what it is shown", async () => {
  const diagnose = ({ gates }) => gates.splice(0).map(({ name }) => ({ code: name, severity: "info", message: "" }));
  const evaluation = await run(flipping(1), { plugins: [{ name: "eager", diagnose }] });
  expect([statuses(evaluation).f1, findingOf(evaluation, "f1").plugin]).toEqual(["fail", "eager"]);
});

test("a slice column called class does not displace the gates on classes", async () => {
  const columns = (predicted) => side({ truth: [1, 2, 0], predicted, slices: { class: [2, 2, 1] } });
  const gates = [
    { metric: "recall", class: "*" },
    { metric: "recall", slice: "class" },
  ];
  expect(statuses(await compare(columns([1, 0, 0]), columns([0, 2, 0]), { gates }))).toMatchObject({
    "recall[class=1]": "fail",
    "recall[slice:class=1]": "pass",
  });
});

test("a slice that becomes perfect passes", async () => {
  const gates = [
    { metric: "f1", slice: "lang" },
    { metric: "precision", slice: "lang", class: 1 },
  ];
  const evaluation = await run(
    [
      [1, 1, 1, 5, "de"],
      [0, 1, 0, 1, "fr"],
      [0, 0, 0, 5, "fr"],
    ],
    { gates },
  );
  expect(statuses(evaluation)).toMatchObject({ "f1[lang=fr]": "pass", "precision[class=1,lang=fr]": "pass" });
});

test("`min-rows` skips small slices and classes, and warns when it skips them all", async () => {
  const cells = [
    ["a", "a", "b", 2, "de"],
    ["b", "a", "b", 20, "en"],
    ["c", "c", "c", 20, "en"],
  ];
  const statusesWith = async (least) =>
    statuses(
      await run(cells, {
        gates: [
          { metric: "accuracy", slice: "lang", "min-rows": least },
          { metric: "recall", class: "*", "min-rows": least },
        ],
      }),
    );
  expect(await statusesWith(2)).toMatchObject({ "accuracy[lang=de]": "fail", "recall[class=a]": "fail" });
  expect(await statusesWith(3)).toMatchObject({
    "accuracy[lang=de]": "skipped",
    "accuracy[lang=en]": "pass",
    "recall[class=a]": "skipped",
  });
  expect(await statusesWith(99)).toMatchObject({
    "accuracy[lang].min-rows": "warn",
    "recall[class=*].min-rows": "warn",
  });
});

test("a metric is suggested by a word of its id", async () => {
  await expect(run(flipping(0), { gates: [{ metric: "auc" }] })).rejects.toThrow(/Did you mean `roc_auc`/);
});
