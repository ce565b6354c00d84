// Whatever changes in a file is measured, an input, ignored, or named.
import { seededRandom } from "@predgate/core";
import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { SHIPPED_TASKS } from "../packages/runner/src/plugins/shipped.js";
import { project } from "../packages/runner/test/stories.js";
import { TestRepository } from "./support/repository.js";
import { csvLines, jsonLines, settingsOf, TASK_ROWS } from "./support/task-rows.js";

const rowsOf = (make, length = 60) => Array.from({ length }, (_, row) => make(row));

async function compare(base, head, settings = {}, [writeBase, writeHead = writeBase] = [jsonLines], files = {}) {
  const folder = new TestRepository();
  folder.write({ base: writeBase(base), pr: writeHead(head), "c.yml": stringify(settings), ...files });
  const result = await compareFiles("base", "pr", { directory: folder.root, config: "c.yml" });
  const [evaluation] = result.evaluations;
  const markdown = renderMarkdown(result);
  const finding = (code) => evaluation?.findings.find((each) => each.code === code);
  return {
    ...result,
    ...evaluation,
    finding,
    open: markdown.split("<details")[0],
    tick: markdown.split("\n")[0].includes("✅"),
    named: Object.fromEntries(finding("unread-change")?.data.columns.map(({ column, rows }) => [column, rows]) ?? []),
    status: (name) => evaluation.gates.find((gate) => gate.name === name)?.status,
  };
}

/** A classifier that is wrong in its first `errors` rows. */
const model = (more = () => ({}), errors = 10) =>
  rowsOf((row) => ({ id: row, label: row % 2, prediction: row < errors ? 1 - (row % 2) : row % 2, ...more(row) }));

const uuid = (row, run) => `${String(row).padStart(8, "0")}-0000-4000-8000-${String(run).padStart(12, "a")}`;

test("the property tests cover every shipped task", () => {
  expect(Object.keys(TASK_ROWS)).toEqual(expect.arrayContaining([...SHIPPED_TASKS.keys()]));
});

describe.each(Object.entries(TASK_ROWS))("a file of %s", (task, makeRow) => {
  const random = seededRandom(21);
  const file = () =>
    rowsOf(
      (row) => ({
        id: `r${row}`,
        split: row % 3 ? "validation" : "train",
        ...makeRow(row, true, "w"),
        size: row * 1.5,
        meta: { source: `s${row % 4}`, steps: [{ tool: `t${row}` }] },
        log: `line ${row}`,
        started: "2026-01-01T10:00:00Z",
      }),
      24,
    );
  const settings = { ...settingsOf(task), "ignore-column": "log" };

  test.each([jsonLines, csvLines])("is not unchanged once any one cell changes (%#)", async (write) => {
    for (const column of Object.keys(file()[0])) {
      const [head, row] = [file(), Math.floor(random() * 23)];
      const others = [
        { ...file()[row + 1], ...makeRow(row + 1, false, "v") },
        { id: "new", split: "test", started: "2026-02-02T11:00:00Z", label: ["B-LOC", "O", "O"] },
      ];
      const differs = (other) => JSON.stringify(other[column]) !== JSON.stringify(head[row][column]);
      head[row][column] = (column === "id" ? others[1] : others.find(differs))[column];
      const { unchanged, errors } = await compare(file(), head, settings, [write]);
      expect([column, errors, unchanged]).toEqual([column, [], column === "log" || column === "started"]);
    }
  });
});

describe("an unread column", () => {
  test.each([
    ["gt", false],
    ["caption", false],
    ["tool_calls", false],
    ["faithfulness", false],
    ["rouge1", false],
    ["caption_length", true],
  ])("named %s, beside a better model, leaves the tick: %s", async (name, tick) => {
    const side = (errors) => model((row) => ({ [name]: `${(row % errors) + errors} words` }), errors);
    expect((await compare(side(10), side(5))).tick).toBe(tick);
  });

  test("is named above the folds, and withholds the tick if nothing else changed", async () => {
    const feature = (factor) => (row) => ({ amount: row < 7 ? factor * (row + 1) : row });
    const alone = await compare(model(feature(1)), model(feature(100)));
    expect(alone).toMatchObject({ verdict: "pass", tick: false, unchanged: false, named: { amount: 7 } });
    const beside = await compare(model(feature(1)), model(feature(100), 5));
    expect(beside).toMatchObject({ tick: true, named: { amount: 7 } });
    expect(beside.open).toMatch(/`amount`.*`input-column`.*`ignore-column`/);
  });

  test.each([
    ["response", false],
    ["judge_score", false],
    ["goldLabel", false],
    ["predicted_time", false],
    ["response_id", true],
    ["output_tokens", true],
  ])("called %s, beside a better model, leaves the tick: %s", async (name, tick) => {
    const head = model((row) => ({ [name]: `b${row}` }), 5);
    expect(
      (
        await compare(
          model((row) => ({ [name]: `a${row}` })),
          head,
        )
      ).tick,
    ).toBe(tick);
    expect((await compare(model(), head)).tick).toBe(tick);
  });

  test("that is removed is named, one that is added or renamed is not", async () => {
    const withColumn = (name) => model((row) => ({ [name]: row }));
    expect(await compare(withColumn("lower"), model())).toMatchObject({ tick: false, named: { lower: 60 } });
    expect(await compare(model(), withColumn("age"))).toMatchObject({ tick: true, unchanged: false });
    expect(await compare(withColumn("age"), withColumn("years"))).toMatchObject({ tick: true, unchanged: true });
  });

  test("is the same in another order, format, precision and spelling", async () => {
    const cells = (round, flag, blank, form?) => (row) => ({
      x: round(row / 7),
      flag: flag(row % 2 === 0),
      note: row % 5 ? `é ${"long ".repeat(row % 11)}.`.normalize(form) : blank,
      code: `00${row}`,
      plain: `${"word ".repeat(row % 11)}.`,
    });
    const base = model(cells(Number, Boolean, null));
    const head = model(cells(Math.fround, (flag) => (flag ? "True" : "False"), "NA", "NFD")).reverse();
    expect(await compare(base, head, {}, [jsonLines, csvLines])).toMatchObject({ unchanged: true });
  });

  test("is compared without ids too, and where its key first appears late", async () => {
    const bare = (rows) => rows.map(({ id: _, ...row }) => row);
    const sized = (first) => bare(model((row) => ({ size: row || first })));
    expect((await compare(sized(0), sized(0).reverse())).unchanged).toBe(true);
    expect((await compare(sized(0), sized(99).reverse())).named).toEqual({ size: 1 });
    const late = (error) => rowsOf((row) => ({ label: row % 2, prediction: 1, ...(row > 1990 && { error }) }), 2000);
    expect((await compare(late("slow"), late("down"))).named).toEqual({ error: 9 });
  });

  test("is compared in the truth's file, and in every repeat", async () => {
    const repeats = (last) => rowsOf((row) => ({ id: row >> 1, quality: 1, reply: row === 59 ? last : `a${row}` }));
    const settings = { ...settingsOf("measures"), repeats: true };
    expect((await compare(repeats("a"), repeats("b"), settings)).named).toEqual({ reply: 1 });
    const outputs = (size) => rowsOf((row) => ({ id: 59 - row, prediction: 1, size: row || size }));
    const truth = jsonLines(rowsOf((row) => ({ id: row, label: row % 2, size: row })));
    expect((await compare(outputs(1), outputs(2), { truth: "t" }, [csvLines], { t: truth })).named).toEqual({
      size: 1,
    });
  });

  test("may be a key beside one that is read, or within a list's objects", async () => {
    const reply = (text) =>
      rowsOf((row) => ({ id: row, label: "a", out: { choices: [{ tag: "a", text: text + row }] } }));
    const settings = { "prediction-column": "out.choices.0.tag" };
    expect((await compare(reply("x"), reply("y"), settings)).named).toEqual({ "out.choices.0.text": 60 });
    const tagged = (link) =>
      rowsOf((id) => ({ id, label: [[0, 4, "PER"]], prediction: [{ start: 0, end: 4, label: "PER", link }] }));
    for (const write of [jsonLines, csvLines]) {
      const found = await compare(tagged("Q1"), tagged("Q2"), { task: "spans" }, [write]);
      expect(found).toMatchObject({ tick: false, named: { "prediction.link": 60 } });
    }
  });

  test("may be a score that leaves the ranking as it was", async () => {
    const ranked = (score) => rowsOf((id) => ({ id, relevant: ["a"], retrieved: { a: score, b: 0.1 } }));
    expect((await compare(ranked(0.9), ranked(0.5), { task: "retrieval" })).named).toEqual({ "retrieved.score": 60 });
  });

  test("is a prediction that `threshold` overrides, unless that is a threshold too", async () => {
    const file = (predict) => model((row) => ({ score: (row % 2) / 2 + row / 200, prediction: predict(row) }));
    const [byLabel, byScore] = [file((row) => row % 2), file((row) => Number(row % 2 === 1 && row > 20))];
    expect((await compare(byLabel, byScore, { threshold: 0.5 })).tick).toBe(true);
    for (const broken of [() => 0, (row) => 1 - (row % 2), (row) => Number(row % 3 === 0)]) {
      expect((await compare(byLabel, file(broken), { threshold: 0.5 })).tick).toBe(false);
    }
  });
});

describe.each([jsonLines, csvLines])("what describes the run (%#)", (write) => {
  const run = (at) => (row) => ({
    at: `2026-0${at}-01 10:00:${10 + (row % 50)}`,
    created_at: 1767000000 + at * 1000 + row,
    model: `m-${at}`,
    seed: at,
    trace: uuid(row, at),
  });
  const named = async (make) => (await compare(model(make(1)), model(make(2)), {}, [write])).named;

  test("changes nothing", async () => {
    expect(await compare(model(run(1)), model(run(2)), {}, [write])).toMatchObject({ unchanged: true, tick: true });
  });

  test("is not a status, an output, a quantity, or an id that the sides share", async () => {
    expect(await named((at) => () => ({ status: `s${at}`, answer: `a${at}`, width: at }))).toEqual({
      status: 60,
      answer: 60,
      width: 60,
    });
    expect(await named((at) => (row) => ({ doc: uuid(row, row < 50 ? at : 0) }))).toEqual({ doc: 50 });
  });

  test("includes a column that marks the right rows, if it does", async () => {
    const marked = (errors, wrong = errors) => model((row) => ({ correct: row >= wrong }), errors);
    expect((await compare(marked(10), marked(5), {}, [write])).named).toEqual({});
    expect((await compare(marked(10), marked(10, 5), {}, [write])).named).toEqual({ correct: 5 });
  });
});

describe("`input-column` and `ignore-column`", () => {
  const asked = (text, session = 1) =>
    model((row) => ({ vars: { text: row < 3 ? text : "q", session: session + row } }));

  test("make a changed question fail `test-set`, with ids or without", async () => {
    const settings = { "input-column": "vars", "ignore-column": "vars.session" };
    expect((await compare(asked("hard"), asked("easy"), settings)).status("test-set")).toBe("fail");
    expect((await compare(asked("hard"), model(), settings)).status("test-set")).toBe("fail");
    expect((await compare(asked("hard"), asked("easy"), { ...settings, "id-column": false })).verdict).toBe("fail");
    expect(await compare(asked("hard"), asked("hard", 2), settings)).toMatchObject({ unchanged: true, tick: true });
  });

  test("take globs, and an input stands although everything is ignored", async () => {
    expect((await compare(asked("a"), asked("b", 2), { "ignore-column": "*.{text,other}" })).named).toEqual({
      "vars.session": 60,
    });
    const settings = { "input-column": "vars.text", "ignore-column": "*" };
    expect((await compare(asked("a"), asked("b"), settings)).verdict).toBe("fail");
    expect((await compare(asked("a"), asked("a", 2), settings)).unchanged).toBe(true);
  });

  test("do not let an accepted change of the questions cover another", async () => {
    const settings = { "input-column": "vars.text" };
    const { acceptance } = await compare(asked("a"), asked("b"), settings);
    const accepting = { ...settings, accept: [{ ...acceptance, reason: "Reworded" }] };
    expect((await compare(asked("a"), asked("b"), accepting)).verdict).toBe("pass");
    expect((await compare(asked("a"), asked("c"), accepting)).verdict).toBe("fail");
  });

  test("refuse a misspelt input", async () => {
    expect((await compare(asked("a"), asked("a"), { "input-column": "var" })).verdict).toBe("error");
  });
});

describe("a measure", () => {
  const values = (value) => rowsOf((row) => ({ id: row, half: row % 2 ? "a" : "b", x: value(row) }));
  const around = (middle) => values((row) => middle + (row % 5));
  const measuring = (better, more) => ({ task: "measures", measures: { x: { better } }, ...more });

  test.each([
    [500, "fail", "higher"],
    [700, "fail", "lower"],
    [605, "warn", "lower"],
  ])("with `better: same` that goes from 600 to %d gives %s", async (middle, status, better) => {
    const found = await compare(around(600), around(middle), measuring("same", { tolerance: 10 }));
    expect([found.status("x"), found.metrics.x.better]).toEqual([status, better]);
  });

  test("with `better: same` is accepted only so far, and in that direction", async () => {
    const { acceptance, open } = await compare(around(600), around(500), measuring("same"));
    expect(open).toMatch(/`better/);
    const settings = measuring("same", { accept: [{ ...acceptance, reason: "Meant" }] });
    const statuses = [];
    for (const middle of [550, 400, 650])
      statuses.push((await compare(around(600), around(middle), settings)).status("x"));
    expect(statuses).toEqual(["accepted", "fail", "fail"]);
  });

  test("with `better: same` fails in each slice, whichever way it moves there", async () => {
    const apart = (far) => values((row) => 600 + (row % 5) + (row % 2 ? 50 : -far));
    const settings = measuring("same", { gates: [{ metric: "x", slice: "half" }] });
    const found = await compare(around(600), apart(20), settings);
    expect([found.status("x[half=a]"), found.status("x[half=b]")]).toEqual(["fail", "fail"]);
    const accepting = { ...settings, accept: [{ ...found.acceptance, reason: "Meant" }] };
    expect((await compare(around(600), apart(20), accepting)).verdict).toBe("pass");
    expect((await compare(around(600), apart(40), accepting)).verdict).toBe("fail");
  });

  test("with the name of a cost needs a direction, once it changes", async () => {
    const settings = { task: "measures", measures: { latency: { column: "x" } } };
    expect((await compare(around(600), around(900), settings)).errors[0].message).toMatch(/`better: lower`/);
    expect((await compare(around(600), around(600), settings)).tick).toBe(true);
  });

  test.each([
    ["ttft", 1],
    ["total_tokens", 1],
    ["hallucination_rate", 1],
    ["tokens_per_sec", 0],
  ])("named %s, with no direction, gives %d errors", async (id, errors) => {
    const settings = { task: "measures", measures: { [id]: { column: "x" } } };
    expect((await compare(around(600), around(900), settings)).errors).toHaveLength(errors);
  });

  test.each([
    [[], false],
    [[{ metric: "latency", level: "off" }], true],
  ])("of seconds that fall to 0 is doubted only if it is gated (%#)", async (gates, tick) => {
    const measures = { latency: { column: "x", better: "lower" }, size: { column: "id", better: "higher" } };
    const seconds = (zeros) => rowsOf((row) => ({ id: row, x: row < zeros ? 0 : 1 + row / 60 }));
    expect((await compare(seconds(0), seconds(9), { task: "measures", measures, gates })).tick).toBe(tick);
  });

  test.each([
    ["latency", 900, true],
    ["latency", 1300, false],
    ["cost", 900, false],
  ])("named %s, with no gate, goes from 600 to %d, and the tick is %s", async (id, head, tick) => {
    const measures = { [id]: { column: "x", better: "lower" }, size: { column: "id", better: "higher" } };
    const settings = { task: "measures", measures, gates: [{ metric: id, level: "off" }] };
    const found = await compare(around(600), around(head), settings);
    expect([found.verdict, found.tick]).toEqual(["pass", tick]);
  });

  test.each([
    ["a share becomes a percentage", "higher", (row) => row / 60, (row) => row, true],
    ["five points become ten", "higher", (row) => 1 + (row % 5), (row) => 2 + 2 * (row % 5), true],
    ["20 points become 100", "higher", (row) => row % 21, (row) => 4 * (row % 21), true],
    ["50 points become 100", "higher", (row) => row % 51, (row) => 2 * (row % 51), true],
    ["a fault out of 100 becomes one out of 20", "lower", (row) => 40 + row, (row) => 9 + row / 6, true],
    ["a percentage rises by half", "higher", (row) => row, (row) => 1.5 * row, false],
    ["one percentage leaps", "higher", (row) => row / 2, (row) => (row ? row / 2 : 95), false],
    ["a timeout is −1", "lower", (row) => 600 + row, (row) => (row < 9 ? -1 : 600 + row), true],
    ["milliseconds become seconds", "lower", (row) => 600 + row, (row) => 0.9 + row / 1000, true],
    ["all of 20 failures pass", "higher", (row) => Number(row >= 20), () => 1, true],
    ["all of 19 failures pass", "higher", (row) => Number(row >= 19), () => 1, false],
    ["every score becomes the best", "higher", (row) => row / 70, () => 1, true],
    ["every rating becomes the best", "higher", (row) => 1 + (row % 5), () => 5, true],
    ["every error becomes 0", "lower", (row) => 0.2 + row / 70, () => 0, true],
    ["the last few ratings become the best", "higher", (row) => (row < 9 ? 4 : 5), () => 5, false],
    ["some errors become 0", "lower", (row) => 0.2 + row / 70, (row) => row / 70, false],
    ["a share doubles", "higher", (row) => row / 200, (row) => row / 60, false],
    ["a time falls to a third", "lower", (row) => 600 + row, (row) => 200 + row, false],
  ])("where %s", async (_, better, before, after, isDoubted) => {
    const found = await compare(values(before), values(after), measuring(better));
    expect([found.verdict, found.tick, Boolean(found.finding("implausible-gain"))]).toEqual([
      "pass",
      !isDoubted,
      isDoubted,
    ]);
  });
});

test.each([
  [20, 0, false],
  [19, 0, true],
  [30, 1, true],
])("a model that goes from %d errors to %d keeps the tick: %s", async (before, after, tick) => {
  expect((await compare(model(undefined, before), model(undefined, after))).tick).toBe(tick);
});

test.each([
  [Math.fround, false],
  [(truth) => truth + 0.02, true],
])("a copy of the truth is too good to be true in single precision too (%#)", async (predict, tick) => {
  const side = (change) => rowsOf((row) => ({ id: row, label: row / 7, prediction: change(row / 7) }));
  const base = side((truth) => truth + 1);
  expect((await compare(base, side(predict), { task: "regression" })).tick).toBe(tick);
});

test("a run's ranks are read under the name `position`", async () => {
  const run = (lines) => `query_id,doc_id,position,score\n${lines.join("\n")}\n`;
  const [base, head] = [
    ["q,a,1,0.9", "q,b,2,0.5"],
    ["q,b,1,0.5", "q,a,2,0.9"],
  ];
  const found = await compare(base, head, { task: "retrieval", truth: "qrels" }, [run], { qrels: "q 0 a 1\n" });
  expect(found.status("reading")).toBe("fail");
});

test.each([
  [(row) => ({ mtry: 2 + (row % 3), Resample: "Fold1" }), ["mtry"]],
  [(row) => ({ mtry: 2, Resample: `Fold1.Rep${row % 3}` }), undefined],
])("caret's candidates are not pooled in silence (%#)", async (more, tuned) => {
  const rows = rowsOf((row) => ({ pred: "a", obs: row % 2 ? "a" : "b", rowIndex: Math.floor(row / 3), ...more(row) }));
  expect((await compare(rows, rows, {}, [csvLines])).finding("pooled-rows")?.data.tuned).toEqual(tuned);
});

test("the PR that gives a cost its direction can merge, although the cost moves on every run", async () => {
  const file = (ms) => jsonLines(rowsOf((id) => ({ id, latency: ms + id })));
  const config = (latency) => stringify({ predictions: "p.jsonl", task: "measures", measures: { latency } });
  const { propose } = project({ "predgate.yml": config({}), "p.jsonl": file(600) });
  expect((await propose({ "README.md": "Hello" })).verdict).toBe("pass");
  expect((await propose({ "p.jsonl": file(900) })).verdict).toBe("error");
  const mended = config({ better: "lower" });
  expect((await propose({ "predgate.yml": mended, "p.jsonl": file(590) })).verdict).toBe("pass");
  expect((await propose({ "predgate.yml": mended, "p.jsonl": file(900) })).verdict).toBe("fail");
});
