import { gzipSync } from "node:zlib";
import { idAt, type TaskDefinition } from "@predgate/core";
import { cellAt } from "@predgate/core/internal";
import { describe, expect, test } from "vitest";
import { openTaskPredictions } from "../src/internal.js";
import { fileOf, fixture, refusal } from "./files.js";

function taskWith(roles, more = {}): TaskDefinition {
  return { id: "toy", roles, setUp: () => ({ metrics: [], scorer: () => ({ score: () => 0 }) }), ...more };
}

const pair = (label, prediction = label, more = {}) =>
  taskWith({ label: { of: "test-set", ...label }, prediction: { of: "model", ...prediction } }, more);

const asList = (cell) => (Array.isArray(cell) ? cell : [cell]);
const splitJoined = (cell) => (typeof cell === "string" ? cell.split("|").filter(Boolean) : cell);
const SET = { shape: { list: "category" }, parse: splitJoined, wide: true };
const SETS = pair(SET);
const TEXTS = pair({ shape: "text" });
const ANSWERS = pair(
  { shape: { list: "text" }, names: ["answers", "expected"], parse: asList },
  { shape: "text", names: ["output"] },
);

async function open(task, file, options = {}) {
  const { predictions, more } = await openTaskPredictions(file, task, { options: {} }, options);
  const each = (read) => Array.from({ length: predictions.length }, (_, row) => read(row));
  const cells = Object.entries(predictions.cells).map(([role, column]) => [role, each((row) => cellAt(column, row))]);
  return {
    ...Object.fromEntries(cells),
    ids: predictions.ids && each((row) => idAt(predictions.ids!, row)),
    missing: predictions.missing && [...predictions.missing],
    predictions,
    more,
  };
}

function read(task, text, { truth, ...options }: Record<string, unknown> = {}) {
  return open(task, fileOf(text, "p"), { ...options, truth: truth && fileOf(truth as string, "t") });
}

describe("a role's column", () => {
  const text = "label,expected,prediction,output,other\na,b,c,d,e\n";

  test("is found by the task's own names before the usual ones", async () => {
    expect(await read(ANSWERS, text)).toMatchObject({ label: [["b"]], prediction: ["d"] });
    expect(await read(TEXTS, text)).toMatchObject({ label: ["a"], prediction: ["c"] });
  });

  test("is named by a setting before either", async () => {
    const found = await read(ANSWERS, text, { labelColumn: "output", predictionColumn: "other" });
    expect(found).toMatchObject({ label: [["d"]], prediction: ["e"] });
    expect(found.predictions.columns).toEqual({ label: "output", prediction: "other" });
  });

  test("may be absent only if it is optional", async () => {
    const roles = (optional) => ({
      ...TEXTS.roles,
      question: { of: "context", shape: "text", names: ["query"], optional },
    });
    expect(Object.keys((await read(taskWith(roles(true)), text)).predictions.cells)).toEqual(["label", "prediction"]);
    expect(await refusal(read(taskWith(roles(false)), text))).toMatch(/no column holds.*`question`.*Call it `query`/);
  });

  test("may lie deep in Parquet", async () => {
    const options = { idColumn: "meta.key", predictionColumn: "responses.0.output", missingPrediction: "wrong" };
    expect(await open(ANSWERS, fixture("exact/nested.parquet"), options)).toMatchObject({
      ids: ["9007199254740992", "9007199254740993", "-7"],
      label: [["007", "seven"], [], ["x"]],
      prediction: ["007", "", ""],
      missing: [0, 0, 1],
    });
    const lists = await open(SETS, fixture("exact/nested.parquet"), {
      labelColumn: "relevant",
      predictionColumn: "answers",
    });
    expect(lists.label).toEqual([["1152921504606846976", "3"], [], ["4"]]);
  });
});

describe("text stays text", () => {
  test("in CSV", async () => {
    const long = "é".repeat(100_000);
    const found = await read(TEXTS, `id,label,prediction\n1,007,\n2,['a'],NA\n3,"a ""b""\nc",${long}\n`);
    expect(found).toMatchObject({ label: ["007", "['a']", 'a "b"\nc'], prediction: ["", "NA", long] });
  });

  test.each([
    ["JSON Lines", '{"answers":[1.50,"x"],"output":1e3,"n":0.50}\n{"answers":"[1]","output":true,"n":1}'],
    ["a document", '{"answers":[[1.50,"x"],"[1]"],"output":[1e3,true]}'],
  ])("in %s, where a number is as it was spelt", async (_, text) => {
    expect(await read(ANSWERS, text)).toMatchObject({ label: [["1.50", "x"], ["[1]"]], prediction: ["1e3", "true"] });
  });

  test("in brackets, where the truth is a text or a list of texts", async () => {
    const cells = ["Paris", "[citation needed]", '"[0, 1]"', "(A)", "\"['a', 'b']\""];
    const found = await read(ANSWERS, `expected,output\n${cells.map((cell) => `${cell},x\n`).join("")}`);
    expect(found.label).toEqual([["Paris"], ["[citation needed]"], ["[0, 1]"], ["(A)"], ["a", "b"]]);
  });
});

describe("lists", () => {
  test("in a CSV are parsed, and a row of empty cells is an example", async () => {
    const found = await read(SETS, "label,prediction\n['a' 'b'],a|c\n,\nset(),(none)\n");
    expect(found).toMatchObject({ label: [["a", "b"], [], []], prediction: [["a", "c"], [], ["(none)"]] });
    expect(found.predictions.findings).toMatchObject([{ code: "empty-examples", data: { rows: 1 } }]);
  });

  test("beside a column that cannot be empty leave such a row out", async () => {
    const found = await read(SETS, "id,label,prediction\n1,\" ['a'] \",\n,,\n");
    expect(found).toMatchObject({ label: [["a"]], prediction: [[]] });
  });

  test("of mappings are packed by field", async () => {
    const task = pair({ shape: { list: { record: { start: "number", type: "category" } } } });
    const found = await read(task, `label\tprediction\n[{'start': 1, 'type': 'A', 'x': 0}]\t[{"type": "B"}]\n`);
    expect(found).toMatchObject({
      label: [[{ start: 1, type: "A" }]],
      prediction: [[{ start: Number.NaN, type: "B" }]],
    });
  });

  test.each([
    ["['a' ... 'z']", /line 3, column `label`: `\['a' ... 'z'\]` was cut/],
    ["[citation needed]", /line 3, column `label`: `\[citation needed\]` starts as a list.*does not parse/],
    ["[['a']]", /line 3, column `label`: .* is not one text or number/],
  ])("refuse %s", async (cell, message) => {
    expect(await refusal(read(SETS, `label,prediction\n[],[]\n${cell},[]\n`))).toMatch(message);
  });
});

describe("a missing prediction", () => {
  test.each([
    ["null", SETS, '{"label":[],"prediction":[]}\n{"label":[],"prediction":null}'],
    ["a bare NaN", TEXTS, '{"label":"a","prediction":"NaN"}\n{"label":"a","prediction":NaN}'],
    ["an absent key", TEXTS, '{"label":"a","prediction":""}\n{"label":"a"}'],
    ["an empty category", pair({ shape: "category" }), "label,prediction\na,NA\na,\n"],
    ["R's NA among numbers", pair({ shape: "number" }), "label;prediction\n1;0,5\n1;NA\n"],
  ])("as %s is an error, or is marked", async (_, task, text) => {
    expect(await refusal(read(task, text))).toMatch(/line [23], column `prediction`.*`missing-prediction: wrong`/);
    expect((await read(task, text, { missingPrediction: "wrong" })).missing).toEqual([0, 1]);
  });

  test("does not excuse a missing truth", async () => {
    const reading = read(TEXTS, '{"label":null,"prediction":"a"}', { missingPrediction: "wrong" });
    expect(await refusal(reading)).toMatch(/column `label`: the cell is empty/);
  });
});

describe("a separate truth file", () => {
  test("is joined by id, and each file's only column takes its role", async () => {
    const found = await read(SETS, "id,tags\nb,x\na,y|z\n", { truth: "id,tags\na,y\nb,\n" });
    expect(found).toMatchObject({ ids: ["b", "a"], label: [[], ["y"]], prediction: [["x"], ["y", "z"]] });
  });

  test("may have a column for each label, beside others", async () => {
    const truth = "id,note,b,a,age,c\n1,old,True,0,,1\n2,new,False,1,40,0\n";
    expect(await read(SETS, ",id,a,b,note\n0,2,0.75,0.5,new\n1,1,0,1,old\n", { truth })).toMatchObject({
      label: [
        { a: 1, b: 0, c: 0 },
        { a: 0, b: 1, c: 1 },
      ],
      prediction: [
        { a: 0.75, b: 0.5 },
        { a: 0, b: 1 },
      ],
    });
  });

  test.each([
    ["a,b\n1,x\n0,y\n", /line 2, column `b`: `x` is not a finite number/],
    ["a,b\n1,1\n0,\n", /line 3, column `b`: the prediction is missing/],
    ["a,a\n1,1\n0,0\n", /two columns are called `a`/],
  ])("never loses a label's column: %j", async (text, message) => {
    expect(await refusal(read(SETS, text, { truth: "a,b\n1,1\n0,0\n" }))).toMatch(message);
  });

  test.each(["target", "split", "forecast", "prediction", "key"])("may have a label called %s", async (name) => {
    const found = await read(SETS, `${name},b\n0.75,0\n`, { truth: `b,${name}\n0,1\n` });
    expect(found).toMatchObject({ label: [{ [name]: 1, b: 0 }], prediction: [{ [name]: 0.75, b: 0 }] });
  });

  test("keeps each cell in its row when there are many labels", async () => {
    const names = Array.from({ length: 20 }, (_, label) => `l${label}`);
    const rows = Array.from({ length: 600 }, (_, row) => names.map((_, label) => (row + label) % 601));
    const text = [names, ...rows].join("\n");
    expect((await read(SETS, text, { truth: text })).prediction.map(Object.values)).toEqual(rows);
  });

  test("may be a matrix with no header", async () => {
    const { prediction } = await open(SETS, fixture("numpy/matrix.npy"), { truth: fixture("numpy/fortran.npy") });
    expect(prediction[0]).toEqual({ 0: 0.125, 1: 0.875 });
  });
});

describe("a task's error is given its place", () => {
  test("in parse", async () => {
    const parse = (cell) => (cell === "b" ? JSON.parse("{") : cell);
    const reading = read(pair({ shape: "category", parse }), "label,prediction\na,a\n\na,b\n");
    expect(await refusal(reading)).toMatch(/^`p`, line 4, column `prediction`: .*JSON/);
  });

  test("in arrange, after a join", async () => {
    const arrange = (_rows, _settings, errorAt) => {
      throw errorAt("label", 0, "no good.");
    };
    const reading = read(pair(SET, SET, { arrange }), "id,pred\nb,x\na,x\n", { truth: "id,label\na,x\nb,x\n" });
    expect(await refusal(reading)).toBe("`t`, line 3, column `label`: no good.");
  });
});

test("arrange gives the columns to keep, and each must be a role", async () => {
  const arranging = (role) => pair(SET, SET, { arrange: ({ columns }) => ({ [role]: columns.prediction }) });
  const { predictions, label } = await read(arranging("label"), "label,prediction\na,b\n");
  expect([Object.keys(predictions.cells), label]).toEqual([["label"], [["b"]]]);
  expect(await refusal(read(arranging("other"), "label,prediction\na,b\n"))).toMatch(/`other`, which is not a role/);
});

describe("gather", () => {
  async function gather({ predictions, add, note }) {
    if (!predictions.opening.startsWith(">")) return false;
    let line = 0;
    for await (const block of predictions.blocks()) {
      for (const text of Buffer.from(block).toString().trimEnd().split("\n")) {
        const [id, label, prediction] = text.slice(1).split(" ");
        if (label === undefined) throw predictions.errorAt(line + 1, "too short.");
        add({ label, prediction }, { id, line: ++line });
      }
    }
    note({ code: "seen", severity: "info", message: "Seen." });
    return true;
  }
  const task = pair(SET, SET, { gather });

  test("reads whole lines through gzip and a byte order mark, and its cells are parsed", async () => {
    const rows = Array.from({ length: 3000 }, (_, row) => `>${row} é|${"b".repeat(500)} c`);
    const found = await read(task, gzipSync(`\ufeff${rows.join("\n")}`));
    expect(found.ids).toEqual(rows.map((_, row) => String(row)));
    expect(new Set(found.label.flat())).toEqual(new Set(["é", "b".repeat(500)]));
    expect(found.predictions.findings).toMatchObject([{ code: "seen" }]);
  });

  test("may read one of its files as a table, and give cells that are parsed already", async () => {
    async function mixed({ predictions, add }) {
      for (const { id, cell, line } of await predictions.rows("prediction")) {
        add({ label: ["x|y"], prediction: cell && [cell] }, { id, line, parsed: true });
      }
      return true;
    }
    const text = '{"query_id":7,"out":null}\n{"query_id":8,"out":"a|b"}';
    const found = await read(pair(SET, SET, { gather: mixed }), text, {
      predictionColumn: "out",
      missingPrediction: "wrong",
    });
    expect(found).toMatchObject({ ids: ["7", "8"], prediction: [[], ["a|b"]], missing: [1, 0] });
    expect(found.predictions.findings).toMatchObject([{ code: "missing-predictions", data: { rows: 1 } }]);
  });

  test("is given line feeds for carriage returns", async () => {
    expect((await read(task, ">1 a a\r>2 b b\r")).ids).toEqual(["1", "2"]);
  });

  test("leaves an ordinary table alone", async () => {
    expect((await read(task, "label,prediction\na,b\n")).label).toEqual([["a"]]);
  });

  test.each([
    [">1 a a\n>2\n", {}, /^`p`, line 2: too short.$/],
    [">1 a a\n>2 a\n", {}, /line 2: the prediction is missing/],
    [">1 a a\n>1 a a\n", {}, /line 2: the id `1` is repeated/],
    [">1 a a\n", { slice: ["x"], weightColumn: "w" }, /`weight-column` names `w`.*`metadata`/],
  ])("refuses %j with %j", async (text, options, message) => {
    expect(await refusal(read(task, text, options))).toMatch(message);
  });
});
