// Nothing of a file that git does not track reaches a report, unless the settings say that it may.
import { renderHtml, renderMarkdown, renderText } from "@predgate/report";
import { check, compareFiles } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { createRepository, TestRepository } from "./support/repository.js";
import { csvLines, jsonLines, settingsOf, TASK_ROWS } from "./support/task-rows.js";

const MARK = "zqsecret";
const rowsOf = (make, length = 60) => Array.from({ length }, (_, row) => make(row));

/** Every report and output is drawn from the result alone. */
function quotes(result) {
  const outputs = [JSON.stringify(result), renderMarkdown(result), renderText(result)];
  const places = outputs.map((output) => [output, output.toLowerCase().indexOf(MARK)] as const);
  return places.flatMap(([output, at]) => (at < 0 ? [] : output.slice(Math.max(0, at - 80), at + 40)));
}

function compare(base, head, settings, files = {}) {
  const folder = new TestRepository();
  folder.write({ base, pr: head, "c.yml": stringify(settings), ...files });
  const options = { directory: folder.root, config: "c.yml" };
  return compareFiles("base", "pr", options);
}

describe.each(Object.entries(TASK_ROWS))("a private file of %s", (task, makeRow) => {
  const file = (errors) =>
    rowsOf((row) => ({
      patient_id: `${MARK}-${row}`,
      ward: `${MARK}${Number(row < 30)}`,
      notes: { [`${MARK}-48007`]: errors, text: `${MARK} ${errors} ${row}` },
      ...makeRow(row, row >= errors, MARK),
    }));
  const settings = { ...settingsOf(task), explore: true, quote: false };

  test("is not quoted where the model gets worse, or the test set changes", async () => {
    const head = jsonLines(file(30).slice(1));
    const result = await compare(jsonLines(file(0)), head, settings);
    expect([result.verdict, quotes(result)]).toEqual(["fail", []]);
    expect(result.evaluations[0].changedRows.length).toBeGreaterThan(0);
    expect(quotes(await compare(jsonLines(file(0)), head, { ...settings, quote: true }))).not.toEqual([]);
  });

  test("is not quoted where any cell is malformed", async () => {
    for (const column of Object.keys(makeRow(0, true, MARK))) {
      for (const cell of [`['${MARK}', `, { key: [[MARK]] }]) {
        // A single true label is a class, whatever it says.
        if (column === "label" && /binary|multi/.test(task)) continue;
        const rows = file(5).slice(0, 12);
        rows[7][column] = cell;
        const result = await compare(csvLines(file(5).slice(0, 12)), csvLines(rows), settings);
        expect([column, quotes(result)]).toEqual([column, []]);
      }
    }
  });
});

test.each([
  ["a repeated id", `id,label,prediction\n${MARK},1,1\n${MARK},0,0\n`, {}, /line 3, column `id`.*is repeated/],
  ["a line that is not JSON", `{"label": 1, "prediction": 1}\n{"label": ${MARK}}\n`, {}, /line 2.*not valid JSON/],
  ["an unknown split", `split,label,prediction\ntest,1,1\n${MARK},0,0\n`, {}, /column `split`.*`validation`/],
  ["a mapping of ids", `{"${MARK}-48007": 1, "b": 2}\n`, {}, /`b`.*`label-column`/],
  ["a line of a run", `q Q0 ${MARK} 1 x tag\n`, { task: "retrieval", truth: "truth" }, /line 1.*`query/],
  ["text in a bin", `age,label,prediction\n${MARK},1,1\n`, { slice: [{ column: "age", bins: [9] }] }, /`by: month`/],
  ["uneven runs", `n,label,prediction\n${MARK},1,1\nb,0,0\n`, { "run-column": "n" }, /same rows/],
  ["a gate's class", `label,prediction\na,${MARK}\nb,b\n`, { gates: [{ metric: "f1", class: "zoo" }] }, /`a` and `b`/],
  ["a row with no truth", `id,prediction\nq,1\n${MARK},1\n`, { truth: "labels" }, /`labels` has no true label/],
])("the error for %s names its place and no cell", async (_, text, settings, message) => {
  const files = { truth: `q 0 ${MARK} 1\n`, labels: "id,label\nq,1\n" };
  const result = await compare(text, text, { ...settings, quote: false }, files);
  expect(result.errors[0].message).toMatch(message);
  expect(quotes(result)).toEqual([]);
});

test("a plugin that knows nothing of `quote` obeys it", async () => {
  const plugin = (crash) => `export default { name: "own", tasks: [{
    id: "own", roles: { label: { of: "test-set", shape: "text" }, prediction: { of: "model", shape: "text" } },
    setUp: () => ({
      sums: ["right"],
      metrics: [{ id: "right", title: "Right", better: "higher", gated: true, fromTotals: (t) => t.sums.right / t.rows }],
      scorer: (rows) => ({ score(row, tally) {
        const right = Number(rows.cell("label", row) === rows.cell("prediction", row));
        tally.add("right", right);
        return 1 - right;
      } }),
      explain({ head }) {
        const cell = head.rows.cell("prediction", 0);
        if (${crash}) throw new Error(cell);
        return [{ code: "own", severity: "notice", message: cell, doubt: cell, data: { [cell]: 1 }, table: { columns: [cell], rows: [[cell]] } }];
      },
    }),
  }] };`;
  const file = (errors) => jsonLines(rowsOf((row) => TASK_ROWS.transcripts(row, row >= errors, MARK)));
  for (const crash of [false, true]) {
    const settings = { task: "own", plugins: { "./own.mjs": true }, quote: false };
    const result = await compare(file(0), file(9), settings, { "own.mjs": plugin(crash) });
    expect([result.verdict, quotes(result)]).toEqual([crash ? "error" : "fail", []]);
  }
});

test.each([
  ["parse", "roles.prediction.parse = (cell) => { throw new Error(cell); }", "error", 1],
  ["arrange", "task.arrange = (rows, _, at) => { throw at('label', 2, rows.cell('label', 2)); }", "error", 3],
  [
    "gather",
    "task.gather = async (files) => { throw files.predictions.errorAt(4, files.predictions.opening); }",
    "error",
    4,
  ],
  [
    "a metric",
    "metric.fromRows = (rows) => ({ value: () => ({ undefined: rows.cell('label', 0) }) })",
    "pass",
    undefined,
  ],
  [
    "a second reading",
    "task.options = ['loose'];" +
      "task.secondReadings = ({ head }) => [{ option: 'loose', value: true, otherwise: false, supposition: head.cell('label', 0) }]",
    "pass",
    undefined,
  ],
])("a cell that a plugin's task writes bare in %s is hidden", async (_, change, verdict, line) => {
  const plugin = `
    const roles = { label: { of: "test-set", shape: "text" }, prediction: { of: "model", shape: "text" } };
    const metric = { id: "own", title: "Own", better: "higher", shown: true, fromRows: () => ({ value: () => 1 }) };
    const gated = { id: "one", title: "One", better: "higher", gated: true, fromTotals: () => 1 };
    const task = { id: "own", roles, setUp: () => ({ metrics: [gated, metric], scorer: () => ({ score: () => 0 }) }) };
    ${change};
    export default { name: "own", tasks: [task] };`;
  const file = jsonLines(rowsOf((row) => ({ label: `${MARK} ${row}`, prediction: MARK })));
  const run = (quote) =>
    compare(file, file, { task: "own", plugins: { "./own.mjs": true }, quote }, { "own.mjs": plugin });
  const result = await run(false);
  expect([result.verdict, result.errors[0]?.line, quotes(result)]).toEqual([verdict, line, []]);
  expect(quotes(await run(true))).not.toEqual([]);
});

test("a plugin's `diagnose` keeps its words, and is shown no private text", async () => {
  const plugin = `export default { name: "own", async diagnose({ head, rows }) {
    const message = "Seen: " + JSON.stringify([head.labels, await rows.describingColumns()]);
    return [{ code: "own", severity: "notice", message }];
  } };`;
  const file = (wrong) =>
    csvLines(
      rowsOf((row) => ({ ward: MARK + (row % 2), label: "abc"[row % 3], prediction: row ? "abc"[row % 3] : wrong })),
    );
  const settings = { plugins: { "./own.mjs": true }, explore: true, quote: false };
  const result = await compare(file("b"), file(`${MARK} failed`), settings, { "own.mjs": plugin });
  expect(quotes(result)).toEqual([]);
  expect(result.evaluations[0].findings.find(({ code }) => code === "own").message).toContain('Seen: [["a","b","c"');
});

test.each([
  ["a column `id`", {}, (word) => `id,label,prediction\n${MARK}-1,a,${word}\n${MARK}-2,b,b\n`],
  [
    "Kaldi's first field",
    { task: "transcripts", truth: "truth", "task-options": { layout: "kaldi" } },
    (word) => `${MARK}-1 ${word}\n`,
  ],
])("the ids in %s are shown only once `id-column` names them", async (_, settings, file) => {
  const listIds = async (more) => {
    const result = await compare(file("a"), file("b"), { ...settings, ...more, quote: false }, { truth: file("a") });
    return [result.evaluations[0].changedRows.map(({ id }) => id), quotes(result).length > 0];
  };
  expect(await listIds({})).toEqual([["row 1"], false]);
  expect(await listIds({ "id-column": "id" })).toEqual([[`${MARK}-1`], true]);
});

test("a hidden id gives way to the row's place in the PR's file", async () => {
  const [base, head] = ["x,a,a\ny,b,b\nz,a,a", "z,a,b\nx,a,a\ny,b,b"].map((rows) => `id,label,prediction\n${rows}\n`);
  const result = await compare(base, head, { quote: false });
  expect(result.evaluations[0].changedRows).toMatchObject([{ id: "row 1" }]);
  expect(renderMarkdown(result)).toContain("`id-column`");
});

test("the classes, the slices and the columns that the settings name are still shown", async () => {
  const file = (errors) =>
    csvLines(
      rowsOf(
        (row) => ({
          key: row % 2 ? `k${row}` : `${MARK} and more ${row}`,
          site: `site${row % 2}`,
          region: row < 100 ? "north" : "south",
          title: `title${row}`,
          label: row % 3 ? "ham" : "spam",
          prediction: row % 3 > 0 === row >= errors ? "ham" : "spam",
        }),
        400,
      ),
    );
  const settings = { "id-column": "key", slice: "site", explore: "region", show: "title", quote: false };
  const result = await compare(file(0), file(100), settings);
  const [{ changedRows, findings }] = result.evaluations;
  expect(quotes(result)).toEqual([]);
  expect(await renderHtml(result)).not.toContain(MARK);
  expect(changedRows.find(({ id }) => id === "k1")).toMatchObject({
    truth: "ham",
    head: "spam",
    slices: { site: "site1" },
    shown: { title: "title1" },
  });
  expect(changedRows.find(({ shown }) => shown.title === "title0").id).toMatch(/^[0-9a-f]{12}$/);
  expect(findings.find(({ code }) => code === "weak-segment").message).toContain("north");
});

describe("a check", () => {
  const file = (errors) => jsonLines(rowsOf((row) => ({ id: row, ...TASK_ROWS.answers(row, row >= errors, MARK) })));
  const inCi = { predictions: "ci/pr.jsonl", baseline: "ci/base.jsonl" };

  test.each([
    ["tracked files", { predictions: "p.jsonl" }, {}, true],
    ["files made in CI", inCi, {}, false],
    ["a baseline that is fetched", { ...inCi, predictions: "p.jsonl" }, {}, false],
    ["a folder with one tracked file", { ...inCi, predictions: "parts", baseline: "p.jsonl" }, {}, false],
    ["files that the rules allow", { ...inCi, quote: true }, {}, true],
    ["files that only the PR allows", inCi, { quote: true }, false],
    ["files that the PR forbids", { predictions: "p.jsonl", quote: true }, { quote: false }, false],
  ])("of %s", async (_, ofBase, ofPr, isQuoted) => {
    const config = (more) => stringify({ task: "answers", ...ofBase, ...more });
    const repository = createRepository({
      ".gitignore": "ci/\npart-*\n",
      "parts/.gitkeep": "",
      "predgate.yml": config(),
      "p.jsonl": file(0),
    }).branch("pr");
    repository.commit({ "predgate.yml": config(ofPr), "p.jsonl": file(9) });
    repository.write({ "ci/base.jsonl": file(0), "ci/pr.jsonl": file(9), "parts/part-0.jsonl": file(9) });
    const result = await check({ directory: repository.root, base: "main" });
    expect([result.verdict, quotes(result).length > 0]).toEqual(["fail", isQuoted]);
  });
});
