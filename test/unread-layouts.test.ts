// What a task's own layout holds beside its cells is compared too, and a gate that cannot fail gives no tick.
import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { project } from "../packages/runner/test/stories.js";
import { TestRepository } from "./support/repository.js";
import { jsonLines } from "./support/task-rows.js";

const each = (make, length = 12) => Array.from({ length }, (_, row) => make(row));
const lines = (make) => `${each(make).flat().join("\n")}\n`;

async function compare(settings, base, pr, truth?) {
  const folder = new TestRepository();
  folder.write({ base, pr, "c.yml": stringify({ ...settings, ...(truth && { truth: "truth" }) }), truth: truth ?? "" });
  const result = await compareFiles("base", "pr", { directory: folder.root, config: "c.yml" });
  const [evaluation] = result.evaluations;
  const columns = evaluation.findings.find(({ code }) => code === "unread-change")?.data.columns ?? [];
  return {
    ...evaluation,
    markdown: renderMarkdown(result),
    tick: renderMarkdown(result).split("\n")[0].includes("✅"),
    named: Object.fromEntries(columns.map(({ column, rows }) => [column, rows])),
  };
}

function expectNamed(outcome, named) {
  expect(outcome.named).toEqual(named);
  const isSame = Object.keys(named).length === 0;
  expect(outcome).toMatchObject({ unchanged: isSame, tick: isSame });
}

describe("beside qrels", () => {
  const qrels = lines((row) => `q${row} 0 d${row} 1`);
  const retrieve = (base, pr, settings = {}) => compare({ task: "retrieval", ...settings }, base, pr, qrels);
  const run = (score) => lines((row) => [`q${row} Q0 d${row} 1 ${score(row)} a`, `q${row} Q0 x 2 0.1 a`]);
  const table = (more, length = 12) =>
    jsonLines(each((row) => ({ id: `q${row}`, retrieved: [{ id: `d${row}`, text: "a" }], ...more(row) }), length));
  const answered = (row) => ({ answer: `answer ${row}`, model: "small", split: "test", language: `l${row % 2}` });

  test("scores that keep the ranking are named, and the same scores in another form are not", async () => {
    const base = run(() => 0.9);
    const pr = run((row) => (row < 3 ? 0.2 : 0.9));
    const nested = Object.fromEntries(each((row) => [`q${row}`, { x: 0.1, [`d${row}`]: Math.fround(0.9) }]));
    expectNamed(await retrieve(base, pr), { "retrieved.score": 3 });
    expectNamed(await retrieve(base, pr, { "ignore-column": "retrieved.score" }), {});
    expectNamed(await retrieve(base, JSON.stringify(nested)), {});
  });

  test.each([
    [{ answer: "I cannot help" }, { answer: 12 }],
    [{ model: "large" }, {}],
  ])("a table's other columns are compared: %j", async (change, named) => {
    const pr = table((row) => ({ ...answered(row), ...change }));
    expectNamed(await retrieve(table(answered), pr), named);
  });

  test("so are the keys inside its lists", async () => {
    const base = table(answered);
    expectNamed(await retrieve(base, base.replace('"text":"a"', '"text":"b"')), { "retrieved.text": 1 });
  });

  test("they serve slices, and a query that the table lacks takes the values that all share", async () => {
    const sliced = await retrieve(table(answered), table(answered), { slice: "language" });
    expect(sliced.slices.map(({ rows }) => rows)).toEqual([6, 6]);
    const lacking = await retrieve(table(answered), table(answered, 11));
    expect(lacking.metrics.recall.head).toBe(11 / 12);
    expect(lacking.named).toEqual({ answer: 1, language: 1 });
  });
});

describe("in a CoNLL file", () => {
  const tag = (base, pr) => compare({ task: "spans" }, base, pr);
  const file = (middle, ending = () => "") => lines((row) => [`w${row} ${middle(row)} B-PER B-PER${ending(row)}`, ""]);
  const part = (row) => (row % 2 ? "NN I-NP" : "VB I-VP");

  test("the middle columns are compared, whatever parts them", async () => {
    const pr = file((row) => (row < 2 ? "DT O" : part(row)));
    expectNamed(await tag(file(part), pr), { "middle columns": 2 });
    expectNamed(await tag(file(part), file(part).replaceAll(" ", "\t")), {});
  });

  test("so are Flair's confidences", async () => {
    const [base, pr] = [0.9, 0.4].map((first) => file(part, (row) => ` ${row === 0 ? first : 0.9}`));
    expectNamed(await tag(base, pr), { "prediction.score": 1 });
  });
});

describe("in COCO's files", () => {
  const box = (row) => ({ image_id: row, category_id: 1, bbox: [0, 0, 10 + row, 10] });
  const mask = (row) => [[0, 0, 10 + row, 0, 0, 10]];
  const truth = (more) =>
    JSON.stringify({
      images: each((id) => ({ id })),
      categories: [{ id: 1, name: "cat" }],
      annotations: each((row) => ({ id: row, ...box(row), ...more(row) })),
    });

  test("masks that break withhold the tick from better boxes", async () => {
    const results = (found, shift) =>
      JSON.stringify(each((row) => ({ ...box(row), score: 0.9, segmentation: mask(row + shift) }), found));
    const files = [results(8, 0), results(10, 5), truth(() => ({}))];
    expect(await compare({ task: "detection" }, ...files)).toMatchObject({ tick: false, named: { segmentation: 10 } });
    expect((await compare({ task: "detection", "ignore-column": "segmentation" }, ...files)).tick).toBe(true);
  });

  test("a true box's other keys are compared, but not its number", async () => {
    const { propose } = project({
      "predgate.yml": stringify({ task: "detection", predictions: "p.json", truth: "t.json" }),
      "p.json": JSON.stringify(each((row) => ({ ...box(row), score: 0.9 }))),
      "t.json": truth((row) => ({ segmentation: mask(row), attributes: { a: 1, b: 2 } })),
    });
    const change = async (more) => (await propose({ "t.json": truth(more) })).evaluations[0];
    const resaved = await change((row) => ({ id: row + 50, attributes: { b: 2, a: 1 }, segmentation: mask(row) }));
    expect(resaved.unchanged).toBe(true);
    const redrawn = await change((row) => ({ segmentation: mask(Math.max(row, 2)), attributes: { a: 1, b: 2 } }));
    expect(redrawn.findings.find(({ code }) => code === "unread-change").data.columns).toEqual([
      { column: "label.segmentation", change: "changed", rows: 2 },
    ]);
  });
});

test("a true polygon that YOLO redraws within its box is named", async () => {
  const { propose } = project({
    "predgate.yml": stringify({ task: "detection", predictions: "found", truth: "labels" }),
    "found/a.txt": "0 0.5 0.5 0.2 0.2 0.9\n",
    "labels/a.txt": "0 0.4 0.4 0.6 0.4 0.6 0.6\n",
  });
  const [{ unchanged, findings }] = (await propose({ "labels/a.txt": "0 0.4 0.4 0.4 0.6 0.6 0.6\n" })).evaluations;
  const { columns } = findings.find(({ code }) => code === "unread-change").data;
  expect([unchanged, columns]).toEqual([false, [{ column: "label.polygon", change: "changed", rows: 1 }]]);
});

describe.each([
  ["nested", (blocks) => blocks],
  ["as text", JSON.stringify],
])("beside tool calls, %s", (_, save) => {
  let calls = 0;
  const call = (text) => ({ name: "send", input: { text } });
  const file = (text, wrong = 3) =>
    jsonLines(
      each((id) => {
        const use = { id: `use_${calls++}`, type: "tool_use", ...call(id < wrong ? "no" : "hi") };
        return { id, expected: call("hi"), output: save([...(text ? [{ type: "text", text }] : []), use]) };
      }),
    );
  const against = (pr, settings = {}) => compare({ task: "tool-calls", ...settings }, file("One moment."), pr);

  test("a change in the text blocks is named, and new ids of calls are not", async () => {
    expectNamed(await against(file("I cannot help")), { "output.text": 12 });
    expectNamed(await against(file("I cannot help"), { "ignore-column": "output.text" }), {});
    expectNamed(await against(file("One moment.")), {});
  });

  test("better calls keep their tick, and so do text blocks that are new", async () => {
    expect(await against(file("Sure.", 1))).toMatchObject({ tick: true, named: { "output.text": 10 } });
    expect((await compare({ task: "tool-calls" }, file(), file("Sure."))).tick).toBe(true);
  });
});

describe("predictions in another form than the truth", () => {
  const call = (town) => ({ name: "weather", input: { town } });
  const inMessage = (town) => ({ type: "message", content: [{ type: "tool_use", ...call(town) }] });

  test.each([
    ["fields", (town) => ({ town }), (town) => ({ parsed: { town } })],
    ["tool-calls", call, inMessage],
    ["tool-calls", call, (town) => ({ name: "weather", params: { town } })],
    ["multilabel", (town) => [town], (town) => [`town ${town}`]],
  ])("give %s no tick, although nothing can fall (%#)", async (task, truth, output) => {
    const [base, pr] = ["Lyon", "Oslo"].map((town) =>
      jsonLines(each((id) => ({ id, label: truth("Lyon"), prediction: output(town) }))),
    );
    expect(await compare({ task }, base, pr)).toMatchObject({ tick: false, unchanged: false });
  });
});

test("one slice of all the rows is not shown beside them", async () => {
  const file = (variant) => jsonLines(each((id) => ({ id, passed: id % 3 > 0, variant: variant(id) })));
  const settings = { task: "measures", measures: { passed: {} }, slice: "variant" };
  const report = async (variant) =>
    (await compare(settings, file(variant), file(variant).replace("true", "false"))).markdown;
  expect(await report(() => "a")).not.toContain("variant=a");
  expect(await report((id) => "ab"[id % 2])).toContain("variant=a");
});

test("where one file holds both sides, the keys inside each side's output are no unread change", async () => {
  const town = (isRight) => ({ town: isRight ? "Lyon" : "Oslo" });
  const file = jsonLines(each((id) => ({ id, expected: town(true), before: town(id > 3), output: town(id > 1) })));
  const folder = new TestRepository();
  folder.write({ file, "c.yml": stringify({ task: "fields", "base-prediction-column": "before" }) });
  const result = await compareFiles("file", "file", { directory: folder.root, config: "c.yml" });
  expect(result.evaluations[0].metrics.f1).toMatchObject({ base: 8 / 12, head: 10 / 12 });
  expect(result.evaluations[0].findings.map(({ code }) => code)).not.toContain("unread-change");
});

test("a row of totals under quantiles is refused", async () => {
  const folder = new TestRepository();
  folder.write({
    "p.csv": "id,actual,q10,q90\na,5,4,7\nb,2,1,4\nc,3,2,5\nTotal,10,7,16\n",
    "c.yml": "task: quantiles",
  });
  const result = await compareFiles("p.csv", "p.csv", { directory: folder.root, config: "c.yml" });
  expect(result).toMatchObject({ verdict: "error", errors: [{ line: 5 }] });
});

test("a drop on two long rows is not put down to noise", async () => {
  const file = (right) =>
    jsonLines(each((id) => ({ id, expected: { a: each((at) => at) }, output: { a: each((at) => at, right) } }), 2));
  const { findings, gates } = await compare({ task: "fields" }, file(12), file(8));
  expect(gates.find(({ name }) => name === "f1").status).toBe("fail");
  expect(findings.map(({ code }) => code)).not.toContain("within-noise");
});

test("rounding makes no row worse, and no interval", async () => {
  const row = (id, middle) => ({ id, actual: id / 3 + (id < 20 ? 30 : 0), q10: middle - 8, q90: middle + 8 });
  const file = (shift) => jsonLines(each((id) => row(id, id / 3 + shift), 200));
  const { markdown, changedRows } = await compare({ task: "quantiles" }, file(0.1), file(0.37));
  expect(changedRows.map(({ change }) => change)).toEqual(each(() => "fixed", 20));
  expect(markdown).not.toMatch(/e-1\d/);
});
