import { readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluateFile, init } from "@predgate/runner";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { TestRepository } from "../../../test/support/repository.js";
import { table } from "./stories.js";

const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Runs `init` on the first file, and measures that file with the config that it wrote. */
async function start(files, overrides) {
  const folder = new TestRepository();
  folder.write(files);
  const [file] = Object.keys(files);
  const read = (name) => readFileSync(join(folder.root, name), "utf8");
  const said = (await init(file, { directory: folder.root, overrides })).join("\n");
  const text = read("predgate.yml");
  const measure = async (config) => {
    folder.write({ "predgate.yml": config });
    const { errors, evaluations } = await evaluateFile(file, { directory: folder.root, config: "predgate.yml" });
    expect(errors).toEqual([]);
    return evaluations[0];
  };
  const { metrics, task } = await measure(text);
  const values = Object.fromEntries(Object.entries(metrics).map(([id, { head }]) => [id, head]));
  return { said, text, settings: parse(text).evaluations.default, task, values, measure, read };
}

test.each([
  ["spans", { "p.txt": "Ann B-PER B-PER\nran O O\n\nRome B-LOC O\n" }],
  ["spans", { "p.jsonl": lines([{ label: ["B-PER", "O"], prediction: ["O", "O"] }]) }],
  ["spans", { "p.jsonl": lines([{ label: [{ start: 0, end: 3, label: "PER" }], prediction: [] }]) }],
  ["retrieval", { "run.txt": "q1 Q0 d1 1 2.5 mine\nq1 Q0 d2 2 1.5 mine\n", "qrels.txt": "q1 0 d2 1\n" }],
  ["retrieval", { "run.json": '{"q1": {"d1": 0.5}}', "qrels.json": '{"q1": {"d1": 1}}' }],
  ["retrieval", { "p.jsonl": lines([{ id: 1, relevant: ["a"], retrieved: ["b", "a"] }]) }],
  ["answers", { "p.jsonl": lines([{ id: 1, answers: ["Paris"], prediction: "paris" }]) }],
  ["answers", { "p.csv": "expected,output\nin Paris,Paris\nin Rome,Milan\n" }],
  [
    "fields",
    { "p.jsonl": lines([{ expected: { name: "Ann", start: "May", end: "June" }, response: '{"name": "Ann"}' }]) },
  ],
  ["fields", { "p.jsonl": lines([{ label: [{ name: "cup", price: 2 }], prediction: [{ name: "cup" }] }]) }],
  ["tool-calls", { "p.jsonl": lines([{ expected: [{ name: "ping", arguments: {} }], output: null }]) }],
  ["transcripts", { "p.csv": "reference,hypothesis\nyes,yes\nno,go\n" }],
  [
    "transcripts",
    { "p.json": lines([1, 2].map((n) => ({ audio_filepath: `${n}.wav`, text: "go", pred_text: "no" }))) },
  ],
  [
    "transcripts",
    { "p.txt": "u2 open the door\nu1\n", "t.txt": "u1 lock the gate\nu2 open the door\n" },
    { truth: "t.txt" },
  ],
  ["transcripts", { "p.trn": "look the gate (U1)\n", "t.trn": "lock the gate (u1)\n" }, { truth: "t.trn" }],
  ["translations", { "p.jsonl": lines([{ reference: "It is raining today.", translation: "It will rain today." }]) }],
  ["translations", { "p.en": "Well, it rains today.\n", "t.en": "Well, it is raining.\n" }, { truth: "t.en" }],
  ["translations", { "p.ja": "今日は雨が降ります。\n", "t.ja": "今日は雨が降るでしょう。\n" }, { truth: "t.ja" }],
  [
    "binary",
    {
      "p.csv":
        "premise,hypothesis,label,prediction\nit rains today,the street is wet,1,1\nit snows,the sun is out,0,1\n",
    },
  ],
  ["multilabel", { "p.jsonl": lines([{ label: { a: 1, b: 1 }, prediction: { a: 0.9, b: 0.2 } }]) }],
  ["multilabel", { "p.csv": "label,prediction\n\"['a', 'b']\",['a']\n[],[]\n" }],
  ["multilabel", { "p.csv": "label,prediction\na;b,a\nb,b\na,a\n" }],
  ["multilabel", { "p.csv": "a,b\n0.9,0.2\n0.1,0.1\n", "t.csv": "a,b\n1,1\n0,0\n" }, { truth: "t.csv" }],
  ["measures", { "p.csv": "id,passed,latency_ms\n1,true,30\n2,false,40\n" }],
  ["measures", { "p.csv": "question,judge_score\nWhy?,4\nWhy?,5\nHow?,2\n" }],
  ["binary", { "p.csv": table({ expected: (row) => row % 2, prediction: () => 1 }) }],
  ["regression", { "p.csv": table({ expected: (row) => row + 0.5, prediction: (row) => row }) }],
])("a file of %s gets a config that works at once: %j", async (task, files, overrides) => {
  expect((await start(files, overrides)).task).toBe(task);
});

test("columns whose names say nothing are never taken for scores", async () => {
  await expect(start({ "p.csv": "id,real,guess\n1,1,1\n2,0,1\n" })).rejects.toThrow(/label-column/);
});

test("the choices that a file invites are comments that work once they are taken", async () => {
  const file = table({
    label: (row) => ["cat", "dog"][Number(row % 4 === 0)],
    prediction: (row) => ["cat", "dog"][Number(row % 4 === 0)],
    image: (row) => `img-${row}.png`,
    patient_id: (row) => row >> 1,
    '"site: #1"': (row) => ["north", "south"][row % 2],
    age: (row) => 20 + row,
    caption: (row) => `photo number ${row}`,
  });
  const { text, settings, measure, read } = await start({ "p.csv": file });
  expect(settings).toEqual({ predictions: "p.csv" });
  const taken = text.replace(/^( +)# ([a-z-]+: )/gm, "$1$2");
  expect(parse(taken).evaluations.default).toEqual({
    predictions: "p.csv",
    positive: "dog",
    "id-column": "image",
    slice: ["site: #1", { column: "age", bins: 4 }],
    "group-column": "patient_id",
    show: ["caption"],
    noise: "rows",
    sources: ["src/**"],
  });
  expect((await measure(taken)).slices).toHaveLength(6);
  expect(Object.keys(parse(read(".github/workflows/predgate.yml")).on)).toEqual(["pull_request", "merge_group"]);
});

test("a second plausible reading is asked about", async () => {
  const { said, text } = await start({ "p.csv": "label,prediction,n\n1,1,50\n1,0,7\n0,0,90\n0,1,3\n" });
  expect([said, text]).toEqual([expect.stringContaining("`n`"), expect.stringContaining("# count-column: n")]);
});
