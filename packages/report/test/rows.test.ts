import { resultOf } from "@predgate/core/internal";
import { expect, test } from "vitest";
import { renderHtml, renderMarkdown, renderText } from "../src/index.js";
import { all, commentOf, pageOf, rowsOf } from "./parsers.js";
import { answer, answers, change, failing, gate, metric, one, passing } from "./results.js";

const beforeFolds = (evaluation) => renderMarkdown(one(evaluation)).split("<details>")[0];
const tablesIn = (markdown) => all(commentOf(markdown), "table").map(rowsOf);
const drawPage = async (evaluation) => pageOf(await renderHtml(one(evaluation)));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test("a failure in any task opens with what was expected, before and after", () => {
  const changedRows = times(5, (index) =>
    answer(`q${index}`, { text: "Capital\nof France?", shown: { topic: "maps" } }),
  );
  const evaluation = answers({ changedRows });
  const [, examples] = tablesIn(beforeFolds(evaluation));
  expect(examples).toHaveLength(4);
  expect(examples.slice(0, 2)).toEqual([
    ["Row", "Text", "topic", "Expected", "Before", "After"],
    ["q0", "Capital of France?", "maps", "Paris", "Paris", "no idea"],
  ]);
  expect(beforeFolds(evaluation)).toContain("25 rows got worse and 10 got better.");
  expect(renderMarkdown(one(evaluation)).match(/`q\d`/g)).toHaveLength(5);
  expect(renderText(one(evaluation))).toMatch(/^q0 +Capital of France\? +maps +Paris +Paris +no idea$/m);
});

test("a measure has no expected value, and an empty answer is shown as empty", () => {
  const measured = answers({ changedRows: [answer("a", { truth: "", base: 1, head: 0 })] });
  expect(tablesIn(beforeFolds(measured))[1]).toEqual([
    ["Row", "Before", "After"],
    ["a", "1", "0"],
  ]);
  expect(tablesIn(beforeFolds(answers({ changedRows: [answer("a", { head: "" })] })))[1][1].at(-1)).toBe('""');
});

test("a task's own table explains a failure above the folds, after the rows", () => {
  const table = { columns: ["Query", "Lost"], rows: times(8, (index) => [`\`query ${index}\``, index]) };
  const findings = [{ code: "any", severity: "notice", title: "Queries", message: "These lost most.", table }];
  const evaluation = answers({ findings, changedRows: [answer("a")] });
  expect(tablesIn(beforeFolds(evaluation)).map((rows) => [rows[0][0], rows.length])).toEqual([
    ["Metric", 4],
    ["Row", 2],
    ["Query", 6],
  ]);
  expect(renderMarkdown(one(evaluation))).toContain("query 7");
  expect(beforeFolds({ ...evaluation, gates: passing().gates })).not.toContain("query 0");
});

test("long text is cut in the comment where the sides part, and is whole on the page", async () => {
  const opening = "Let me think about this step by step. ".repeat(200);
  const evaluation = answers({ changedRows: [answer("a", { base: `${opening}Paris`, head: `${opening}\n\`Lyon\`` })] });
  expect(tablesIn(beforeFolds(evaluation))[1][1].slice(-2)).toEqual([
    "… about this step by step. Paris",
    "… about this step by step. ˋLyonˋ",
  ]);
  expect(beforeFolds(evaluation)).toContain("step.` **`Paris`**");
  expect(renderText(one(evaluation))).toContain("step. «Paris»");
  expect(rowsOf((await drawPage(evaluation)).querySelector(".explorer"))[1]).toContain(`${opening}\n\`Lyon\``);
});

test("long ids keep what tells them apart", () => {
  const path = (patient) => `${"s3/bucket/holdout/".repeat(4)}patient-${patient}/${"scans/".repeat(12)}image.png`;
  const [, ...rows] = tablesIn(beforeFolds(answers({ changedRows: [answer(path(17)), answer(path(23))] })))[1];
  expect(rows.map(([id]) => id.match(/patient-\d+(?=.*image\.png$)/)[0])).toEqual(["patient-17", "patient-23"]);
});

test("a report on one file lists its worst rows in every format", async () => {
  const worstRows = [{ id: "house-9", truth: 310.5, head: 95.25, loss: 215.25 }];
  const evaluation = passing({ mode: "single", task: "regression", gates: [], classes: [], flips: null, worstRows });
  const expected = [
    ["Row", "Truth", "Predicted", "Error"],
    ["house-9", "310.500", "95.250", "215.3"],
  ];
  expect(tablesIn(renderMarkdown(one(evaluation)))).toContainEqual(expected);
  expect(all(await drawPage(evaluation), "table").map(rowsOf)).toContainEqual(expected);
  expect(renderText(one(evaluation))).toMatch(/^house-9 +310\.500/m);
});

test("classes show the metrics that their task gives them", () => {
  const classes = ["a", "b"].map((label) => ({ label, support: 9, metrics: { kappa: change(0.9, 0.5) } }));
  const markdown = renderMarkdown(one(answers({ classes })));
  expect(markdown).toContain("Kappa fell in 2 of 2 classes");
  expect(markdown).toContain("| Class | Support | Kappa | Kappa change |");
});

const slices = (length, interval) =>
  times(length, (index) => ({
    name: `shop=${index}`,
    column: "shop",
    value: String(index),
    rows: 30,
    metrics: { f1: change(0.9, 0.8, interval), recall: change(0.9, 0.8, interval) },
  }));

test("many slices within noise are one line", () => {
  const gates = times(14, (index) => gate("f1", "warn", 0.9, 0.8, { slice: `shop=${index}`, excuse: "noise" }));
  const open = beforeFolds(passing({ gates, slices: slices(14, [-0.3, 0.1]), assumed: { noise: "rows" } }));
  const [, ...lines] = open.split("\n");
  expect(lines.filter((line) => /shop=|slices/.test(line))).toEqual([
    "⚠️ 14 drops in slices are within the noise. The largest: F1 on `shop=0` dropped from 0.900 to 0.800.",
  ]);
  const ungated = beforeFolds(failing({ slices: slices(14, [-0.3, 0.1]) }));
  expect(ungated).toContain("Recall fell in 14 of 14 slices, within the noise of each.");
  expect(ungated).not.toContain("shop=");
});

test("a gate on a slice that holds every row gets no row of its own", () => {
  const gates = [gate("f1", "fail", 0.9, 0.8), gate("f1", "fail", 0.9, 0.8, { slice: "shop=0" })];
  const titles = (rows) =>
    tablesIn(beforeFolds(failing({ gates, rows, slices: slices(1, null) })))[0].map(([title]) => title);
  expect(titles(30)).not.toContain("F1 on shop=0");
  expect(titles(60)).toContain("F1 on shop=0");
});

test("a PR that only moves the threshold is named as that", () => {
  const evaluation = failing({ thresholdOnly: true, assumed: { threshold: 0.7, baseThreshold: 0.5 } });
  expect(beforeFolds(evaluation)).toContain("Only the threshold changed, from 0.5 to 0.7.");
});

test("the page says each outcome once", async () => {
  const accepted = passing({ name: "a", gates: [gate("f1", "accepted", 0.9, 0.8)], accepted: "Intended" });
  const page = pageOf(await renderHtml(resultOf([accepted, failing({ name: "b" })])));
  expect(rowsOf(page.querySelector("table")).map((row) => row[1].trim())).toEqual(["Outcome", "Fail", "Accepted"]);
  expect(all(page, "h2").at(-1).textContent).toBe("Accepted a: F1 dropped from 0.900 to 0.800");
});

test("rows say which metric they follow, and show each measure's own values", () => {
  const metrics = { ...answers().metrics, judge: metric("judge", 0.9, 0.5), passed: metric("passed", 1, 1) };
  const evaluation = answers({
    task: "measures",
    metrics,
    rowsFollow: { metric: "judge", slice: "topic=tax", worse: 1, mixed: 0, better: 0 },
    changedRows: [answer("a", { truth: "", base: 1, head: 0.5, values: { passed: [1, 1], judge: [1, 0.5] } })],
  });
  expect(beforeFolds(evaluation)).toContain("1 row got worse on `judge`");
  expect(tablesIn(beforeFolds(evaluation))[1]).toEqual([
    ["Row", "judge", "passed"],
    ["a", "1.000 → 0.500", "1"],
  ]);
});

test("hidden text takes no column, and the report says once how to show it", () => {
  const changedRows = times(5, (index) =>
    answer(`q${index}`, { truth: "(hidden)", base: "(hidden)", head: "(hidden)" }),
  );
  const markdown = renderMarkdown(one(answers({ changedRows, assumed: { quote: false } })));
  expect([markdown.includes("(hidden)"), markdown.match(/quote: true/g).length]).toEqual([false, 1]);
});

test("a metric with no better direction is not coloured as a gain or a loss", async () => {
  const metrics = { width: metric("Width", 24, 10, { neutral: true, shown: true }) };
  const page = await drawPage(passing({ metrics, gates: [], classes: [] }));
  expect(page.querySelector("table").textContent).toContain("−14");
  expect(all(page.querySelector("table"), ".better, .worse")).toEqual([]);
});
