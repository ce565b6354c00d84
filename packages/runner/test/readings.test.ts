import { seededRandom } from "@predgate/core";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { createRepository, TestRepository } from "../../../test/support/repository.js";
import { check, compareFiles } from "../src/index.js";
import { askAboutReading } from "../src/readings/questions.js";
import { loadAlone } from "../src/versions/load.js";

const table = (header, cells, length = 200) =>
  `${header}\n${Array.from({ length }, (_, row) => cells(row)).join("\n")}\n`;

function reverse(text) {
  const [header, ...rows] = text.trim().split("\n");
  return `${[header, ...rows.reverse()].join("\n")}\n`;
}

function run(base, head, settings = {}) {
  const folder = new TestRepository();
  folder.write({ "base.csv": base, "pr.csv": head, "c.yml": stringify({ predictions: "pr.csv", ...settings }) });
  return compareFiles("base.csv", "pr.csv", { directory: folder.root, config: "c.yml" });
}

const compare = async (base, head, settings?) => (await run(base, head, settings)).evaluations[0]!;
const findGate = ({ gates }) => gates.find(({ name }) => name === "reading");
const reading = async (base, head, settings?) => findGate(await compare(base, head, settings))?.status;
const listCodes = ({ findings }) => findings.map(({ code }) => code);

const label = (row) => row % 2;
const score = (row) => (label(row) ? 0.6 : 0.1) + (row % 30) / 100;
const flags = (broken, name = "flagged") =>
  table(`id,label,score,${name}`, (row) => [row, label(row), score(row), row < broken ? 0 : label(row)]);

const units = (row) => (row * 37) % 100;
const forecast = (error) => table("id,actual,prediction", (row) => [row, units(row), units(row) + error(row)]);
const NEAR = forecast((row) => (row % 5) - 2);
const WILD = forecast((row) => (row % 10 ? 0 : 90));

const counts = (hits, name = "n") => `label,prediction,${name}\n1,1,${hits}\n1,0,${1000 - hits}\n0,1,40\n0,0,9000\n`;

describe("an unread column of labels", () => {
  test.each([
    ["as it is", flags(80)],
    ["in another order", reverse(flags(80))],
    ["under another name", flags(80, "alert")],
    ["as booleans", flags(80).replace(/,1$/gm, ",True").replace(/,0$/gm, ",False")],
    ["with a value that is no label", flags(0).replace(/^(\d?\d,1,.*),1$/gm, "$1,-1")],
    ["as one class for every row", flags(200)],
    ["with blanks", flags(0).replace(/^(\d?\d,1,.*),1$/gm, "$1,")],
  ])("fails when it gets worse, %s", async (_, head) => {
    expect(await reading(flags(0), head)).toBe("fail");
  });

  test("is found when either side calls it the prediction", async () => {
    expect(await reading(flags(0, "prediction"), flags(80))).toBe("fail");
  });

  test("passes when it gets better, and is settled by a threshold", async () => {
    expect(await reading(flags(80), flags(0))).toBe("pass");
    expect(await reading(flags(0), flags(80), { threshold: 0.5 })).toBeUndefined();
  });

  test.each([
    ["decision", (row) => Number(row % 4 === 0), "fail"],
    ["alert", (row) => Number(score(row) > 0.85), "fail"],
    ["is_spam", (row) => label(row) * Number(row > 50), "fail"],
    ["decision", label, "pass"],
    ["mobile", (row) => Number(row % 3 > 0), undefined],
    ["version", () => 1, undefined],
    ["correct", () => 1, undefined],
  ])("that the PR adds as %s is tried if it looks like an output", async (name, cell, status) => {
    const base = table("id,label,score", (row) => [row, label(row), score(row)]);
    const head = table(`id,label,score,${name}`, (row) => [row, label(row), score(row), cell(row)]);
    expect(await reading(base, head)).toBe(status);
  });

  test("is no reading where it is a feature", async () => {
    const file = (length) =>
      table("id,label,score,mobile", (row) => [row, label(row), score(row), +(row % 3 > 0)], length);
    expect(await reading(file(200), reverse(file(230)))).toBeUndefined();
  });

  test.each([
    [0.5, true],
    [0.3, true],
    [0.5, false],
  ])("is no reading where it says which rows a threshold of %s got right (%s)", async (threshold, mark) => {
    const file = (seed) => {
      const random = seededRandom(seed);
      return table("id,label,score,mark", (row) => {
        const p = 0.3 * label(row) + 0.7 * random();
        return [row, label(row), p, (Number(p >= threshold) === label(row)) === mark];
      });
    };
    expect(await reading(file(1), file(2))).toBeUndefined();
  });

  test("is no reading where it says which of several classes were right", async () => {
    const file = (broken) =>
      table("label,p0,p1,p2,correct", (row) => {
        const top = (row + Number(row < broken)) % 3;
        return [row % 3, ...[0, 1, 2].map((at) => (at === top ? 0.8 : 0.1)), Number(row >= broken)];
      });
    expect(await reading(file(60), file(10))).toBeUndefined();
  });
});

test.each([
  ["marks false negatives", (row, p) => Number(label(row) === 1 && p < 0.5)],
  ["has nothing to do with the truth", (row, _, lift) => Number(Math.floor(row / 2) % (lift ? 5 : 2) === 0)],
])("a column that %s does not fail a better model", async (_, cell) => {
  const file = (lift) =>
    table("id,label,score,other", (row) => {
      const p = label(row) ? 0.3 + lift + (row % 50) / 100 : 0.1;
      return [row, label(row), p, cell(row, p, lift)];
    });
  expect(await run(file(0), file(0.1))).toMatchObject({ verdict: "pass" });
});

describe("an unread count", () => {
  test("is known by its name where the rows are also grouped by an unread column", async () => {
    const twice = (text) => text + text.slice(text.indexOf("\n") + 1);
    expect(await reading(twice(counts(900)), twice(counts(50)))).toBe("fail");
    expect(await reading(twice(counts(900, "ms")), twice(counts(50, "ms")))).toBeUndefined();
  });

  test("fails when the counts get worse, also where one falls to 0 or the column is renamed", async () => {
    expect(await reading(counts(900), counts(50))).toBe("fail");
    expect(await reading(counts(900), counts(0, "rows"))).toBe("fail");
  });

  test("passes when they get better, and is settled by `count-column: false`", async () => {
    expect(await reading(counts(900), counts(950))).toBe("pass");
    expect(await reading(counts(900), reverse(counts(900)))).toBeUndefined();
    expect(await reading(counts(900), counts(50), { "count-column": false })).toBeUndefined();
  });
});

describe("whole numbers", () => {
  test("fail as a regression where F1 rises, even under rules for classes", async () => {
    const evaluation = await compare(NEAR, WILD, { gates: [{ metric: "accuracy" }], average: "macro" });
    expect(evaluation.gates.filter(({ status }) => status === "fail").map(({ name }) => name)).toEqual(["reading"]);
    expect(findGate(evaluation).reason).toMatch(/RMSE.*`task: regression`/);
    expect(await reading(NEAR, WILD, { task: "multiclass" })).toBeUndefined();
  });

  test("fail as a regression where the base is a rough forecast", async () => {
    const rough = (row) => ((row * 13) % 61) - 30;
    expect(
      await reading(
        forecast(rough),
        forecast((row) => (row < 50 ? 0 : 6 * rough(row))),
      ),
    ).toBe("fail");
  });

  test("once accepted, may not get worse still", async () => {
    const { acceptance } = await compare(NEAR, WILD);
    const accept = [{ ...acceptance, reason: "Intended" }];
    const worse = forecast((row) => (row % 10 ? 0 : 900));
    expect(await reading(NEAR, WILD, { accept })).toBe("accepted");
    expect(await reading(NEAR, worse, { accept })).toBe("fail");
  });

  test("are classes where misses fall anywhere", async () => {
    const random = seededRandom(1);
    const digits = () => table("label,prediction", (row) => [row % 10, row % 7 ? row % 10 : Math.floor(10 * random())]);
    for (let trial = 0; trial < 5; trial++) expect(await reading(digits(), digits())).toBeUndefined();
  });

  test("are a regression on both sides when one predicts fractions", async () => {
    const fractions = forecast(() => 0.5);
    const evaluation = await compare(NEAR, fractions);
    expect(evaluation).toMatchObject({ task: "regression", metrics: { mae: { base: 1.2, head: 0.5 } } });
    expect(listCodes(evaluation)).not.toContain("possible-classes");
    expect((await compare(fractions, NEAR)).task).toBe("regression");
  });

  test("of a few classes leave a doubt when the PR predicts fractions", async () => {
    const file = (predict) => table("label,prediction", (row) => [row % 3, predict(row)]);
    const evaluation = await compare(
      file(label),
      file(() => 0.9),
    );
    expect(listCodes(evaluation)).toContain("possible-classes");
  });
});

describe("a single score", () => {
  const file = (scoreOf, name = "score") =>
    table(`id,label,prediction,${name}`, (row) => [row, row % 7 ? label(row) : 1, label(row), scoreOf(row)]);
  const confidence = (row) => 0.5 + (row % 45) / 100;
  const nudged = (row) => (row === 0 ? 0.49 : confidence(row));
  const logLossChange = async (base, head) => Math.abs((await compare(base, head)).metrics.log_loss!.delta!);

  test("keeps its meaning when one value crosses 0.5, either way", async () => {
    expect(await logLossChange(file(confidence), file(nudged))).toBeLessThan(0.001);
    expect(await logLossChange(file(nudged), file(confidence))).toBeLessThan(0.001);
  });

  test("may change its meaning where the values prove it", async () => {
    const positive = file((row) => (label(row) ? confidence(row) : 1 - confidence(row)));
    const winning = file(confidence, "prediction_score");
    expect(await logLossChange(winning, positive)).toBeLessThan(1e-9);
    expect(await logLossChange(positive, winning)).toBeLessThan(1e-9);
  });

  test.each([{ threshold: 0.5 }, { gates: [{ metric: "roc_auc" }] }])("may have no gap under %j", async (settings) => {
    const gap = file((row) => (row === 3 ? "" : score(row)));
    expect((await run(file(score), gap, settings)).errors[0]!.message).toMatch(/line 5, column `score`/);
    expect(listCodes(await compare(file(score), gap))).toContain("scores-unused");
  });
});

test("a PR cannot settle a reading for itself", async () => {
  const config = "predictions: p.csv\n";
  const repository = createRepository({ "predgate.yml": config, "p.csv": flags(0) }).branch("pr");
  repository.commit({ "predgate.yml": `${config}threshold: 0.5\n`, "p.csv": flags(80) });
  const { evaluations } = await check({ directory: repository.root, base: "main" });
  expect(findGate(evaluations[0]!).status).toBe("fail");
});

test("`noise: rows` suggests groups where an unread id repeats", async () => {
  const file = (size) => table("label,prediction,user_id", (row) => [label(row), label(row), Math.floor(row / size)]);
  const suggests = async (size, settings) => listCodes(await compare(file(size), file(size), settings));
  expect(await suggests(10, { noise: "rows" })).toContain("grouped-rows");
  expect(await suggests(1, { noise: "rows" })).not.toContain("grouped-rows");
  expect(await suggests(10, { noise: "rows", "group-column": "user_id" })).not.toContain("grouped-rows");
  expect(await suggests(10, {})).not.toContain("grouped-rows");
});

test.each([
  [NEAR, [{ task: "regression" }]],
  [flags(20), [{ "prediction-column": "flagged" }]],
  [counts(900), [{ "count-column": "n" }]],
  ["label,prediction\nO,O\nB-PER,O\n", [{ task: "spans" }]],
  ["label,prediction\na,a\nb,b\na b,a\n", [{ task: "multilabel", "task-options": { separator: " " } }]],
  [flags(20, "prediction"), []],
])("one file raises its own questions (%#)", async (text, expected) => {
  const folder = new TestRepository();
  folder.write({ "p.csv": text });
  const source = { predictions: { path: `${folder.root}/p.csv`, name: "p.csv" }, settings: {} };
  const { side: head } = await loadAlone(source, { workspace: { root: folder.root } } as never);
  expect((await askAboutReading(head, {})).map(({ settings }) => settings)).toEqual(expected);
});

test.each([
  ["retrieval", "q1 Q0 d1 1 0.9 bm25\nq1 Q0 d2 2 0.5 bm25\n", "q1 0 d1 1\n"],
  ["retrieval", '{"q1": {"d1": 0.9}}', "query-id\tcorpus-id\tscore\nq1\td1\t1\n"],
  ["spans", "Ann B-PER\nLee O\n\nRome B-LOC\n", "Ann B-PER\nLee I-PER\n\nRome B-LOC\n"],
])("files of %s with no task are refused with the task that reads them", async (task, output, truth) => {
  const folder = new TestRepository();
  folder.write({ output, truth });
  const { errors } = await compareFiles("output", "output", { directory: folder.root, overrides: { truth: "truth" } });
  expect(errors[0].message).toContain(`task: ${task}`);
});

describe.each([undefined, "answers", "multilabel"])("beside a truth file, under the task %s", (task) => {
  const word = (row) => ["cat", "dog", "eel"][row % 3];
  const truth = table("id,label", (row) => [row, word(row)]);
  function compareWithCopy(base, settings = {}) {
    const folder = new TestRepository();
    folder.write({ "base.csv": base, "pr.csv": truth, "truth.csv": truth });
    const overrides = { truth: "truth.csv", ...(task && { task }), ...settings };
    return compareFiles("base.csv", "pr.csv", { directory: folder.root, overrides });
  }

  test("a copy of the truth does not stand in for a lost prediction", async () => {
    const { errors } = await compareWithCopy(table("id,label,prediction", (row) => [row, word(row), word(row >> 1)]));
    expect(errors[0].message).toMatch(/only `label` could hold the prediction/);
  });

  test.each([
    ["prediction", true],
    ["label", false],
  ])("a prediction under the truth's name, where the base calls it %s", async (name, isDoubted) => {
    const { evaluations } = await compareWithCopy(table(`id,${name}`, (row) => [row, word(row >> 1)]));
    expect(listCodes(evaluations[0]).includes("possible-truth")).toBe(isDoubted);
  });
});

test("a misspelt column in `explore` is an error, also where nothing got worse", async () => {
  const { errors } = await run(flags(0), flags(0), { explore: ["flaged"] });
  expect(errors[0].message).toMatch(/`explore` names `flaged`/);
});
