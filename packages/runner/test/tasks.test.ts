import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "../../../test/support/repository.js";
import { findingOf, hasTick, project, statuses, table } from "./stories.js";

function folderWith(files) {
  const folder = new TestRepository();
  folder.write(files);
  return folder.root;
}

test.each([
  [{ task: "multilable" }, /Did you mean `multilabel`/],
  [{ task: "keypoints" }, /the tasks are .*`spans`.*name the plugin in `plugins`/],
  [{ task: "spans", "task-options": ["strct=true"] }, /Did you mean `strict`/],
  [{ task: "answers", threshold: 0.5 }, /`answers` does not use `threshold`/],
  [{ task: "answers", "score-column": "p" }, /`answers` does not use `score-column`. Remove it/],
  [{ task: "multilabel", "score-column": "p" }, /name them with `prediction-column`/],
  [{ "task-options": "k=5" }, /no task is named/],
  [{ "task-options": ["k"] }, /takes pairs such as `k=5`/],
  [{ threshold: "a=0.5" }, /needs `task: multilabel`/],
  [{ task: "measures" }, /--measure COLUMN/],
  [{ "max-dropped": "30" }, /such as `30%`/],
])("a slip in the settings is found before any file is read: %j", async (overrides, message) => {
  expect((await evaluateFile("absent.csv", { overrides })).errors[0].message).toMatch(message);
});

const scores = (passes, more = {}) =>
  table({ id: (row) => row, passed: (row) => row < passes, "Time: ms": (row) => row, ...more });

test("measures alone imply their task, and a flag names each after its column", async () => {
  const directory = folderWith({ "base.csv": scores(30), "pr.csv": scores(20) });
  const overrides = { measures: ["passed", "Time: ms:p50:lower"] };
  const [{ task, metrics }] = (await compareFiles("base.csv", "pr.csv", { directory, overrides })).evaluations;
  expect(task).toBe("measures");
  expect(metrics).toMatchObject({ passed: { base: 0.75, head: 0.5 }, time_ms_p50: { head: 19.5, better: "lower" } });
});

test("a PR that loses its predictions is not judged by the measures alone", async () => {
  const label = (row) => row % 2;
  const { propose } = project({
    "predgate.yml": "predictions: p.csv\nmeasures: { passed: {} }\n",
    "p.csv": scores(30, { label, prediction: label }),
  });
  expect((await propose({ "p.csv": scores(30, { label }) })).verdict).not.toBe("pass");
});

test.each([
  "measures: { passed: { better: lower } }",
  "measures: { passed: { values: { 'false': 1 } } }",
  "measures: { passed: { column: id } }",
  "measures: { passed: { aggregate: max } }",
])("a PR cannot loosen its gate through `%s`", async (measures) => {
  const { propose } = project({
    "predgate.yml": "predictions: p.csv\nmeasures: { passed: {} }\n",
    "p.csv": scores(30),
  });
  const result = await propose({ "predgate.yml": `predictions: p.csv\n${measures}\n`, "p.csv": scores(20) });
  expect(result.verdict).not.toBe("pass");
});

test("an id's column may hold a comma, and several make one id", async () => {
  const columns = {
    '"a,b"': (row) => row,
    store: (row) => row % 4,
    day: (row) => row >> 2,
    label: () => 1,
    prediction: () => 1,
  };
  const directory = folderWith({ "p.csv": table(columns) });
  for (const id of ["a,b", ["a,b"], ["store", "day"], "store\nday"]) {
    const { evaluations } = await compareFiles("p.csv", "p.csv", { directory, overrides: { "id-column": id } });
    expect(evaluations[0].assumed.pairing).toBe("id");
  }
});

test("a label or a measure may have the name of a setting", async () => {
  const directory = folderWith({
    "p.csv": "id,positive,slice\n1,0.4,0.9\n2,0.1,0.1\n",
    "t.csv": "id,positive,slice\n1,1,1\n2,0,0\n",
    "c.yml": "task: multilabel\ntruth: t.csv\nthreshold: { positive: 0.3, slice: 0.5 }\n",
  });
  expect((await evaluateFile("p.csv", { directory, config: "c.yml" })).evaluations[0].metrics.f1.head).toBe(1);
});

const TASK = {
  role: "",
  metric: "fromTotals: ({ sums, rows }) => sums.hits / rows",
  score:
    "const hit = Number(rows.cell('label', row) === rows.cell('prediction', row)); tally.add('hits', hit); return 1 - hit;",
  id: "mine",
};

function withTask(changes) {
  const { role, metric, score, id } = { ...TASK, ...changes };
  const source = `export default { name: "plug", tasks: [{
    id: "${id}",
    roles: { label: { of: "test-set", shape: "text" }, prediction: { of: "model", shape: "text", ${role} } },
    setUp: () => ({
      sums: ["hits"],
      metrics: [{ id: "hits", title: "Hits", better: "higher", gated: true, ${metric} }],
      scorer: (rows) => ({ score(row, tally) { ${score} } }),
    }),
  }] };`;
  const file = (hits) => table({ id: (row) => row, label: () => "a", prediction: (row) => (row < hits ? "a" : "b") });
  const directory = folderWith({ "x.mjs": source, "base.csv": file(30), "pr.csv": file(10) });
  return compareFiles("base.csv", "pr.csv", { directory, overrides: { plugins: "./x.mjs", task: id } });
}

test.each([
  TASK.metric,
  `fromRows: (rows, picked) => ({ value(weights) {
    const weight = (at) => weights?.[at] ?? 1;
    const total = (test) => picked.reduce((sum, row, at) => sum + (test(row) ? weight(at) : 0), 0);
    return total((row) => rows.cell("prediction", row) === "a") / total(() => true);
  } })`,
])("a plugin's task is gated, with an interval: %s", async (metric) => {
  const result = await withTask({ metric });
  expect(statuses(result)).toMatchObject({ hits: "fail", "test-set": "pass" });
  const { base, head, interval } = result.evaluations[0].metrics.hits;
  expect([base, head, interval[0] < -0.5, interval[1] > -0.5]).toEqual([0.75, 0.25, true, true]);
});

test("a plugin's task keeps its name beside a shipped one", async () => {
  expect(statuses(await withTask({ id: "detection" }))).toMatchObject({ hits: "fail" });
});

test.each([
  [{ id: "regression" }, /`plug` defines the task `regression`, as predgate does/],
  [{ role: "shape: 'words'" }, /`plug`.*`shape` is `words`/],
  [{ role: "parse() { throw new Error('`b` is no word.'); }" }, /`base.csv`, line 2.*`b` is no word/],
  [{ role: "parse: (cell) => cell.x.y" }, /line 2.*plugin `plug` failed in `parse`/],
  [{ metric: "" }, /`plug`.*one of `fromTotals` and `fromRows`/],
  [{ metric: "fromTotals() { throw new Error('boom'); }" }, /`plug` failed in `hits`: `boom`/],
  [{ metric: "async fromTotals() { return 1; }" }, /`plug`.*must not be async/],
  [{ score: "tally.add('hit', 1); return 0;" }, /`plug`.*adds to `hit`, but its `sums` are `hits`/],
  [{ score: "tally.add('hits', NaN); return 0;" }, /`plug`.*finite number/],
  [{ score: "tally.add('hits', 1);" }, /`plug`.*the loss that score returns/],
  [{ score: "tally.count(0, 1, 1, 1); return 0;" }, /`plug`.*not an index into its `classes`/],
])("a faulty task is an error that says where: %j", async (changes, message) => {
  expect((await withTask(changes)).errors[0]?.message).toMatch(message);
});

/** Compares two files of 600 rows in JSON Lines. `makeRow` is told whether it is for the PR. */
function compareRows(makeRow, overrides, config) {
  const rows = (isPr) => Array.from({ length: 600 }, (_, id) => JSON.stringify({ id, ...makeRow(id, isPr) }));
  const directory = folderWith({
    "base.jsonl": rows(false).join("\n"),
    "pr.jsonl": rows(true).join("\n"),
    ...(config && { "predgate.yml": config }),
  });
  return compareFiles("base.jsonl", "pr.jsonl", { directory, overrides, config: config && "predgate.yml" });
}

test.each([[[]], [["country"]], [["country", "device"]]])(
  "a weak segment is found whether or not its columns are slices: %j",
  async (slice) => {
    const result = await compareRows(
      (id, isPr) => {
        const [country, device] = [id % 3 ? "US" : "BR", id % 4 ? "web" : "ios"];
        const isWrong = isPr ? id % 12 === 0 && id % 5 < 3 : id % 12 !== 0 && id % 5 === 0;
        return { country, device, label: 1 - +(id % 7 === 0), prediction: +((id % 7 === 0) === isWrong) };
      },
      { slice },
    );
    const columns = findingOf(result, "weak-segment").data.conditions.map(({ column }) => column);
    expect([result.verdict, hasTick(result), columns.sort()]).toEqual(["pass", false, ["country", "device"]]);
  },
);

test("a weak segment is found in a measure that is not the first", async () => {
  const result = await compareRows(
    (id, isPr) => ({ zone: `z${id % 4}`, ok: true, ms: (100 + (id % 7)) * (isPr ? [1.8, 0.5, 0.5, 0.5][id % 4] : 1) }),
    { measures: ["ok", "ms:lower"] },
  );
  expect([result.verdict, findingOf(result, "weak-segment").data.gate]).toEqual([
    "pass",
    "{ metric: ms, slice: zone=z0 }",
  ]);
});

test.each([
  [0.25, false],
  [0.9, true],
])("a click rate that keeps %d of itself in one zone, under a better mean", async (kept, keepsTick) => {
  const result = await compareRows(
    (id, isPr) => ({ zone: `z${id % 4}`, ctr: (0.02 + (id % 7) / 1000) * (isPr ? [kept, 1.3, 1.3, 1.3][id % 4] : 1) }),
    { measures: ["ctr:higher"] },
  );
  expect([result.verdict, hasTick(result)]).toEqual(["pass", keepsTick]);
});

test("a recommender that stops finding anything for one device loses the tick, under a better mean", async () => {
  const result = await compareRows(
    (id, isPr) => {
      const [device, user] = [id % 3 ? "web" : "ios", Math.floor(id / 3)];
      const isFound = isPr ? device === "web" && user % 10 < 3 : user % 6 === 0;
      return { device, relevant: ["a"], retrieved: [isFound ? "a" : "b"] };
    },
    { task: "retrieval" },
  );
  const { conditions } = findingOf(result, "weak-segment").data;
  expect([result.verdict, hasTick(result), conditions]).toMatchObject(["pass", false, [{ column: "device" }]]);
});

test.each([
  ["tool-calls", [{ name: "ping", arguments: {} }], []],
  ["fields", { town: "Lyon" }, {}],
])("a model for %s that now answers where nothing is expected loses the tick", async (task, some, none) => {
  const result = await compareRows(
    (id, isPr) => ({ expected: id % 20 ? some : none, output: isPr || id % 4 ? some : none }),
    { task },
  );
  const { drops } = findingOf(result, "ungated-drop").data;
  expect([result.verdict, hasTick(result), drops]).toEqual([
    "pass",
    false,
    [{ name: "empty_accuracy", base: 1, head: 0 }],
  ]);
});

test.each([
  ["worse scores", 0.9, {}, "Log loss went from 0.310 to 0.320, and no gate can fail"],
  ["the same, beside a gated latency", 0.9, { measures: ["ms:lower"] }, expect.any(String)],
  ["better scores", 1.1, {}, undefined],
  ["worse scores within a gate's tolerance", 0.9, {}, undefined, "[{ metric: log_loss, tolerance: 5% }]"],
])("where no score reaches the threshold: %s", async (_, lift, overrides, doubt, gates = "[]") => {
  const result = await compareRows(
    (id, isPr) => ({ label: +(id < 60), score: id < 60 ? 0.12 * (isPr ? lift : 1) : 0.103, ms: id }),
    overrides,
    `gates: ${gates}`,
  );
  expect([result.verdict, hasTick(result), findingOf(result, "nothing-right")?.doubt]).toEqual(["pass", !doubt, doubt]);
});

test.each(["macro", "weighted"])(
  "false entities of an unknown type cost the tick under a %s average",
  async (average) => {
    const result = await compareRows(
      (_, isPr) => ({ label: ["O", "B-PER"], prediction: [isPr ? "B-MISC" : "O", "B-PER"] }),
      {
        task: "spans",
        average,
      },
    );
    expect([result.verdict, findingOf(result, "ungated-drop").doubt]).toEqual([
      "pass",
      "F1 (micro) dropped from 1.000 to 0.667",
    ]);
  },
);

test.each([
  [0, 1, false],
  [40, 69, true],
  [40, 70, false],
  [4, 20, false],
])("from %d missing predictions in 600 to %d, which F1 cannot see, the tick is %s", async (before, after, tick) => {
  const result = await compareRows(
    (id, isPr) => {
      const label = [id < 300 ? "O" : "B-PER"];
      return { label, prediction: id < (isPr ? after : before) ? null : label };
    },
    { task: "spans", "missing-prediction": "wrong" },
  );
  expect([result.verdict, hasTick(result)]).toEqual(["pass", tick]);
});

test("a new label's column is an added part, and a lost one changes the test set", async () => {
  const two = { id: (row) => row, a: (row) => row % 2, b: (row) => +(row % 3 === 0) };
  const three = table({ ...two, c: (row) => +(row % 5 < 2) });
  const poor = table({ ...two, c: () => 0 });
  const directory = folderWith({ "two.csv": table(two), "three.csv": three, "poor.csv": poor, "truth.csv": three });
  const changes = async (base, head) => {
    const result = await compareFiles(base, head, { directory, overrides: { task: "multilabel", truth: "truth.csv" } });
    const found = findingOf(result, "label-columns-differ") ?? findingOf(result, "labels-added");
    return found && [result.verdict, hasTick(result), result.evaluations[0].unchanged, found.data];
  };
  expect(await changes("two.csv", "three.csv")).toEqual(["pass", true, false, { added: ["c"], f1: 1 }]);
  expect(await changes("two.csv", "poor.csv")).toEqual(["pass", false, false, { added: ["c"], f1: 0 }]);
  expect(await changes("three.csv", "two.csv")).toEqual(["fail", false, false, { lost: ["c"] }]);
  expect(await changes("two.csv", "two.csv")).toBeUndefined();
});
