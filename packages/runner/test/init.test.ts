import { readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluateFile, init } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { createRepository, TestRepository } from "../../../test/support/repository.js";
import { csv, table } from "./stories.js";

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

const BOX = { image_id: 1, category_id: 1, bbox: [0, 0, 9, 9] };
const RESULTS = JSON.stringify([{ ...BOX, score: 0.9 }]);
const COCO = JSON.stringify({
  images: [{ id: 1, file_name: "a.jpg" }],
  annotations: [BOX],
  categories: [{ id: 1, name: "cat" }],
});

test.each([
  ["spans", { "p.txt": "Ann B-PER B-PER\nran O O\n\nRome B-LOC O\n" }],
  ["spans", { "p.jsonl": lines([{ label: ["B-PER", "O"], prediction: ["O", "O"] }]) }],
  ["spans", { "p.jsonl": lines([{ label: [{ start: 0, end: 3, label: "PER" }], prediction: [] }]) }],
  ["retrieval", { "run.txt": "q1 Q0 d1 1 2.5 mine\nq1 Q0 d2 2 1.5 mine\n", "qrels.txt": "q1 0 d2 1\n" }],
  ["retrieval", { "run.json": '{"q1": {"d1": 0.5}}', "qrels.json": '{"q1": {"d1": 1}}' }],
  ["retrieval", { "p.jsonl": lines([{ id: 1, relevant: ["a"], retrieved: ["b", "a"] }]) }],
  ["retrieval", { "p.jsonl": lines([{ id: 1, relevant_ids: ["a"], retrieved_ids: ["b", "a"] }]) }],
  ["retrieval", { "p.jsonl": lines([{ user_id: 1, ground_truth: [7], recommendations: [3, 7] }]) }],
  ["multilabel", { "p.jsonl": lines([{ label: ["a", "b"], prediction: ["a"], retrieved_docs: ["d1"] }]) }],
  ...[
    ["spans", ["B-PER", "O"], ["O", "O"]],
    ["multilabel", ["a", "b"], ["a"]],
    ["fields", { total: 3, town: "Lyon" }, { total: 4 }],
    ["tool-calls", [{ name: "ping", arguments: { tries: 1 } }], []],
  ].map(([task, wanted, mine]) => [
    task,
    { "p.jsonl": lines([{ id: 1, wanted, mine }]) },
    { "label-column": "wanted", "prediction-column": "mine" },
  ]),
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
  ["quantiles", { "p.csv": "id,actual,p10,p50,p90\na,3,1,2,5\nb,4.5,2,5,7\n" }],
  ["detection", { "p.json": RESULTS, "instances.json": COCO }],
  ["detection", { "p.csv": "image,class,score,xmin,ymin,xmax,ymax\na.jpg,cat,0.9,0,0,9,9\n", t: COCO }, { truth: "t" }],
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
  ["spans", { "test.tsv": "Ann S-PER S-PER 0.98\nran O O 1.0\n\nRome S-LOC O 0.6\n" }],
  ["retrieval", { "run.txt": "#mine\nq1 Q0 d1 1 2.5 mine\n", "qrels.txt": "q1 0 d1 1\n" }],
  [
    "answers",
    { "p.json": '{"a": "Rome"}', "dev.json": '{"data": [{"paragraphs": [{"qas": [{"id": "a", "answers": []}]}]}]}' },
  ],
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

test.each([
  ['{"label":["a","b"],"prediction":["a"]}\n', "`task: multilabel`"],
  ['{"label":["O","B-PER"],"prediction":["O","O"]}\n', "`task: spans`"],
  ['{"label":[{"start":0,"end":2,"label":"PER"}],"prediction":[]}\n', "`task: spans`"],
  ["EU NNP B-ORG B-ORG\nrejects VBZ O O\n", "`task: spans`"],
  ['{"relevant":["a"],"retrieved":["a"]}\n', "`task: retrieval`"],
  ['{"answers":["a"],"prediction":"a"}\n', "`task: answers`"],
  ['{"image_id":1,"category_id":1,"bbox":[0,0,5,5],"score":0.9}\n', "`task: detection`"],
  ['{"doc_id":0,"filtered_resps":["a"],"acc":1}\n', "`predgate init`"],
  ['{"passed":true}\n', "`measures`"],
])("with no task, the error for %j names %s", async (text, advice) => {
  const folder = new TestRepository();
  folder.write({ p: text.repeat(2) });
  const { errors } = await evaluateFile("p", { directory: folder.root }).catch((error) => ({ errors: [error] }));
  expect(errors[0].message).toContain(advice);
});

test.each([
  ['[{"image_id":1,"category_id":1,"bbox":[0,0,5,5],"score":0.9}]', /COCO/],
  [
    lines([{ label: [{ label: "a", score: 1 }], prediction: [{ label: "a", score: 1, colour: "red" }] }]).repeat(2),
    /`colour`/,
  ],
])("what would be left unread is refused: %s", async (file, message) => {
  await expect(start({ "p.json": file })).rejects.toThrow(message);
});

test("every measure gets a direction, which is `same` unless its name is certain", async () => {
  const better = {
    ...{
      passed: "higher",
      tool_call_accuracy: "higher",
      judge_score: "higher",
      brier_score: "lower",
      word_error_rate: "lower",
    },
    ...{ latencyMs: "lower", harm_score: "same", score: "same", attack_success: "same", no_errors: "same" },
  };
  const columns = Object.fromEntries(Object.keys(better).map((name) => [name, (row) => row % 2]));
  const { settings } = await start({ "p.csv": table({ id: (row) => row, ...columns }) });
  expect(Object.fromEntries(Object.values(settings.measures).map((own) => [own.column, own.better]))).toEqual(better);
  const named = await start({ "p.csv": table({ id: (row) => row, x: (row) => row }) }, { measures: ["x"] });
  expect(named.settings.measures.x.better).toBe("same");
});

test("scores beside a task are gated too, and the last line names what is left unread", async () => {
  const row = (id) => ({
    id,
    relevant: ["a"],
    retrieved: ["a"],
    answer: "x",
    meta: { k: id },
    faithfulness: 0.9,
    latency_ms: 5,
  });
  const { settings, said } = await start({ "p.jsonl": lines([row(1), row(2)]) });
  expect(settings).toMatchObject({
    task: "retrieval",
    measures: { faithfulness: { better: "higher" }, latency_ms: { better: "lower" } },
    gates: [{ metric: "latency_ms", level: "off" }],
  });
  expect(said.split("\n").at(-1)).toMatch(/`answer` and `meta.k`\./);
});

test("a score that has the name of the task's own metric is left to the task", async () => {
  const row = (id) => ({ audio_filepath: `${id}.wav`, text: "shut the door", pred_text: "shut a door", wer: 1 / 3 });
  const { settings } = await start({ "p.jsonl": lines([row(1), row(2)]) });
  expect(settings).toMatchObject({ task: "transcripts", "ignore-column": ["wer"] });
  expect(settings.measures).toBeUndefined();
});

describe("a second model", () => {
  const ACCEPT = "accept:\n  # Kept.\n  - { evaluation: default, digest: v1-0a, reason: Meant }\n";
  async function add(config, options = {}) {
    const folder = new TestRepository();
    folder.write({ "a.csv": csv(10), "churn/predictions.csv": csv(12), "predgate.yml": config });
    await init("churn/predictions.csv", { directory: folder.root, ...options });
    return readFileSync(join(folder.root, "predgate.yml"), "utf8");
  }

  test.each([
    `# Top.\nevaluations:\n  default:\n    predictions: a.csv # Ours.\n    positive: 01\n${ACCEPT}`,
    `# Top.\npredictions: a.csv # Ours.\n${ACCEPT}positive: 01\n`,
    `# Top.\n${ACCEPT}evaluations: { default: { predictions: a.csv, positive: 01 } } # Ours.`,
  ])("joins the first, whose settings and comments stay: %j", async (config) => {
    const text = await add(config);
    const { evaluations, accept, ...shared } = parse(text, { schema: "failsafe" });
    expect([evaluations, accept.length, shared]).toEqual([
      { default: { predictions: "a.csv", positive: "01" }, churn: { predictions: "churn/predictions.csv" } },
      1,
      {},
    ]);
    expect(text).toMatch(/^# Top\.(?=.*# Ours\.)(?=.*# Kept\.)(?=.*# noise: rows)/s);
    expect(await add(text)).toBe(text);
  });

  test("keeps the comments of an empty `evaluations`", async () => {
    expect(await add("predictions: a.csv\n# One\nevaluations: {} # Two\n")).toMatch(/# One.*# Two/s);
  });

  test.each([
    [".", "b", "predgate-b", { "working-directory": "b" }],
    ["b", "b/c", "predgate-b-c", { "working-directory": "b/c" }],
    ["b", ".", "predgate-top", undefined],
  ])("in another folder gets a workflow that runs there: %s, then %s", async (first, second, name, inputs) => {
    const repo = createRepository({ "p.csv": csv(10), "b/p.csv": csv(10), "b/c/p.csv": csv(10) });
    for (const folder of [first, second]) await init("p.csv", { directory: join(repo.root, folder) });
    const { jobs } = parse(readFileSync(join(repo.root, `.github/workflows/${name}.yml`), "utf8"));
    expect(jobs[name].steps.at(-1).with).toEqual(inputs);
  });

  test("gets no workflow where one names its folder", async () => {
    const workflow = "strategy:\n  matrix:\n    folder: [a, ./b]\n";
    const repo = createRepository({ "b/p.csv": csv(10), ".github/workflows/predgate.yml": workflow });
    await init("p.csv", { directory: join(repo.root, "b") });
    expect(repo.git("status", "--short")).toBe("?? b/predgate.yml");
  });

  test("leaves the commented choices where they can be taken", async () => {
    const choices = "      # - { metric: f1 }\n\n    # Why.\n    # noise: rows\n";
    const config = `evaluations:\n  a:\n    predictions: a.csv\n    gates:\n      - { metric: f1 }\n${choices}`;
    expect(await add(config)).toContain(config);
  });

  test("takes no name that is in use, and says when a shared setting is in its way", async () => {
    const config = "evaluations:\n  spam: { predictions: a.csv }\n";
    await expect(add(config, { name: "spam" })).rejects.toThrow(/--name/);
    await expect(add(`label-column: y\n${config}`)).rejects.toThrow(/every evaluation `label-column`/);
  });
});

test("a third party's plugin recognises its own files, and a slip in it is an error under its name", async () => {
  const plugin = (answer) =>
    `export default { name: "mine", recognise: ({ predictions }) => predictions.find(["Real"]) && ${answer} };`;
  const run = (answer) =>
    start({ "p.csv": "real,guess\n1,1\n0,1\n", "mine.mjs": plugin(answer) }, { plugins: "./mine.mjs" });
  const settings = '{ "label-column": "real", "prediction-column": "guess" }';
  expect((await run(`({ kind: "ours", settings: ${settings} })`)).task).toBe("binary");
  await expect(run('({ kind: "ours", settings: { threshold: "high" } })')).rejects.toThrow(/`mine`.*threshold/);
  await expect(run("({ settings: {} })")).rejects.toThrow(/`mine`.*kind/);
});

test.each([
  [3, true],
  [40, false],
])("with %d outliers in 100 rows, `init` asks whether they are the positive class: %s", async (outliers, asks) => {
  const rows = Array.from({ length: 100 }, (_, row) => (row < outliers ? "-1,-1" : "1,1"));
  const { said } = await start({ "p.csv": `label,prediction\n${rows.join("\n")}\n` });
  expect(said.includes("the rarer `-1`")).toBe(asks);
});

test("`init` says so when no score reaches the threshold, since the default gates then cannot fail", async () => {
  expect((await start({ "p.csv": "label,score\n1,0.2\n0,0.1\n" })).said).toContain("Set a `threshold`");
  expect((await start({ "p.csv": "label,score\n1,0.8\n0,0.1\n" })).said).not.toContain("Set a `threshold`");
});

test("`init` asks only once whether the labels are quantities", async () => {
  const rows = Array.from({ length: 600 }, (_, row) => `${row % 12},${(row % 12) + Number(row % 5 < 2)}`);
  const { said } = await start({ "p.csv": `actual,predicted\n${rows.join("\n")}\n` });
  expect(said.match(/quantities/g)).toHaveLength(1);
});
