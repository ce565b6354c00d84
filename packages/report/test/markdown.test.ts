import { resultOf } from "@predgate/core/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { renderMarkdown } from "../src/index.js";
import { all, commentOf, fenced, rowsOf } from "./parsers.js";
import { change, classOf, failing, forged, gate, metric, one, passing } from "./results.js";

const beforeFolds = (result) => renderMarkdown(result).split("<details>")[0];
const tablesOf = (markdown) => all(commentOf(markdown), "table").map(rowsOf);

test("the first table has the gated metrics, worst first, then the shown ones", () => {
  expect(tablesOf(renderMarkdown(one(failing())))[0]).toEqual([
    ["Metric", "Base", "PR", "Change", "95% interval", "Gate"],
    ["Recall", "0.906", "0.828", "−0.078", "−0.109 to −0.049", "❌"],
    ["F1", "0.928", "0.898", "−0.030", "−0.050 to −0.011", "❌"],
    ["Precision", "0.951", "0.951", "0", "", ""],
  ]);
});

test("a small change keeps enough digits to show", () => {
  const metrics = { f1: metric("F1", 0.90004, 0.9, { interval: [-0.00007, -0.00001] }) };
  const [, row] = tablesOf(renderMarkdown(one(passing({ metrics }))))[0];
  expect(row.slice(1, 5)).toEqual(["0.90004", "0.90000", "−0.000040", "−0.000070 to −0.000010"]);
});

test("an interval that only just excludes zero does not show a zero", () => {
  const metrics = { f1: metric("F1", 0.9, 0.88, { interval: [-0.04, -0.0002] }) };
  expect(tablesOf(renderMarkdown(one(passing({ metrics }))))[0][1][4]).toBe("−0.040 to −0.0002");
});

test("a clean pass takes at most ten lines before the folds", () => {
  expect(beforeFolds(one(passing())).trim().split("\n").length).toBeLessThanOrEqual(10);
});

test("a failure shows the rows that broke and the slice that dropped, unfolded", () => {
  const open = beforeFolds(one(failing()));
  expect(open).toContain("25 rows broke and 10 were fixed.");
  expect(open).toMatch(/`spam` predicted as `ham`.* 30 to 55.*`p-031`, `p-077`, …/);
  expect(open).toContain("`language=de` (40 rows, 0.900 → 0.500)");
  expect(open).not.toContain("The reason of");
});

test("the classes that dropped come worst first, in a sentence and in the folded table", () => {
  const classes = [classOf("a", 0.9, 0.9), classOf("b", 0.9, 0.8), classOf("c", 0.9, 0.95), classOf("d", 0.9, 0.4)];
  const result = one(failing({ classes }));
  expect(beforeFolds(result)).toContain("F1 fell in 2 of 4 classes: `d` (0.900 → 0.400), `b` (0.900 → 0.800).");
  expect(tablesOf(beforeFolds(result))).toHaveLength(1);
  const [, ...rows] = tablesOf(renderMarkdown(result)).find(([header]) => header[0] === "Class");
  expect(rows.map(([label]) => label)).toEqual(["d", "b", "c", "a"]);
});

test("a failed gate on a class gets a row, with that class's interval", () => {
  const classes = [{ label: "7", support: 9, metrics: { recall: change(0.9, 0.5, [-0.6, -0.2]) } }];
  const gates = [gate("recall", "fail", 0.9, 0.5, { class: "7" })];
  expect(beforeFolds(one(passing({ classes, gates })))).toContain(
    "| **Recall of class `7`** | 0.900 | 0.500 | −0.400 | −0.600 to −0.200 | ❌ |",
  );
});

test("a tolerance is shown beside the gate, and not said again", () => {
  const open = beforeFolds(
    one(failing({ gates: [gate("f1", "warn", 0.928, 0.898, { limit: 0.05, excuse: "tolerance" })] })),
  );
  expect(open).toContain("| ✅ within 0.05 |");
  expect(open).not.toContain("The reason of");
});

test.each([
  ["its metric is missing", gate("gone", "fail", null, null)],
  ["a bound judged other rows than those compared", gate("f1", "fail", 0.928, 0.7, { kind: "min", limit: 0.8 })],
  ["noise was judged without an interval", gate("f1", "warn", 0.95, 0.928, { excuse: "noise" })],
])("a gate's reason shows when %s", (_, raised) => {
  expect(beforeFolds(one(passing({ gates: [raised], assumed: { noise: "rows" } })))).toContain(raised.reason);
});

test("a loss on a tiny scale shows its change, and rounding shows none", () => {
  const metrics = { mse: metric("MSE", 2e-14, 3e-14, { shown: true }), f1: metric("F1", 0.3, 0.1 + 0.2) };
  const rows = tablesOf(renderMarkdown(one(passing({ metrics }))))[0];
  expect(rows.slice(1).map((row) => row[3])).toEqual(["0", "+1.00e-14"]);
});

test("warnings are always open, notices only on a failure, and info never", () => {
  const findings = ["info", "notice", "warning"].map((severity) => ({
    code: "any",
    severity,
    message: `A ${severity} here.`,
  }));
  const open = (evaluation) => beforeFolds(one(evaluation)).match(/(?<=A )\w+(?= here)/g);
  expect(open(passing({ findings }))).toEqual(["warning"]);
  expect(open(failing({ findings }))).toEqual(["warning", "notice"]);
  expect(renderMarkdown(one(passing({ findings }))).match(/A \w+ here/g)).toHaveLength(3);
});

test("a finding's numbers line up within a column", () => {
  const table = {
    columns: ["Error", "Cost"],
    rows: [
      [0.2, 1234567.8],
      [0.12345, null],
    ],
  };
  const findings = [{ code: "any", severity: "info", message: "See.", table }];
  expect(tablesOf(renderMarkdown(one(passing({ findings }))))).toContainEqual([
    ["Error", "Cost"],
    ["0.200", "1,234,568"],
    ["0.123", "n/a"],
  ]);
});

test("a matrix of many long labels keeps those that changed most, and numbers its columns", () => {
  const labels = Array.from({ length: 20 }, (_, index) => `a-long-label-${index}`);
  const cells = [{ truth: labels[19], predicted: labels[18], base: 1, head: 4, examples: [] }];
  const markdown = renderMarkdown(one(passing({ confusion: { labels, omitted: 980, cells, grown: cells } })));
  const matrix = tablesOf(markdown).find(([header]) => header[0].startsWith("Truth ↓"));
  expect(matrix[0].slice(-2)).toEqual(["(11)", "(12)"]);
  expect(matrix.at(-1)).toEqual(["(12) a-long-label-19", ...Array(10).fill("·"), "4 (+3)", "·"]);
  expect(markdown).toContain("988 more are left out");
});

test("the last line says what was assumed", () => {
  const line = commentOf(renderMarkdown(one(passing()))).lastElementChild.textContent;
  for (const part of [
    "855 rows paired by key",
    "positive class spam",
    "binary average",
    "threshold 0.4",
    "truth (label)",
    "base 4f2a9c1",
    "tolerance: 0",
  ]) {
    expect(line).toContain(part);
  }
});

test("an accepted change shows its reason", () => {
  const accepted = passing({ gates: [gate("f1", "accepted", 0.9, 0.8)], accepted: "Fewer false alarms" });
  expect(beforeFolds(one(accepted))).toContain("Fewer false alarms");
});

test("several evaluations get one overview, failures first, and one accept list", () => {
  const second = failing({ name: "c", acceptance: { evaluation: "c", digest: "v1-0", worst: {} } });
  const markdown = renderMarkdown(resultOf([passing({ name: "a" }), failing({ name: "b" }), second]));
  expect(tablesOf(markdown)[0].map(([name]) => name)).toEqual(["Evaluation", "b", "c", "a"]);
  expect(fenced(markdown, "yaml").map((source) => parse(source).accept.length)).toEqual([2]);
});

test("an error is shown whole, line by line", () => {
  const markdown = renderMarkdown(resultOf([], [{ message: "`a.yml` has two faults:\n- one\n- two" }]));
  expect(markdown).toContain("`a.yml` has two faults:\n\n- one\n- two");
});

test("unknown fields change nothing", () => {
  expect(renderMarkdown({ ...one(failing({ later: [1] })), later: {} })).toBe(renderMarkdown(one(failing())));
});

test("the accept entry reads back exactly, whatever the names hold", () => {
  const awkward = fc.constantFrom(
    "null",
    "1e3",
    "no",
    "a: b",
    "```",
    "recall[class=a, b]",
    "\u0085\u2028\ufeff\u007f",
    "x".repeat(1200),
    "",
  );
  const name = fc.oneof(awkward, fc.string({ unit: "binary" }), fc.string());
  const worst = fc.dictionary(name, fc.option(fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0)), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(fc.record({ evaluation: name, digest: name, worst }), (acceptance) => {
      const [source] = fenced(renderMarkdown(one(passing({ acceptance }))), "yaml");
      expect(parse(source)).toEqual({ accept: [{ ...acceptance, reason: expect.any(String) }] });
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe("over maxLength", () => {
  const result = one(
    failing({ classes: Array.from({ length: 100 }, (_, index) => classOf(`c${index}`, 0.9, index / 120)) }),
  );
  const full = renderMarkdown(result);

  test("a report that just fits is left whole", () => {
    expect(renderMarkdown(result, { maxLength: full.length })).toBe(full);
  });

  test("charts go first, then reference folds, and the accept entry outlasts both", () => {
    const lengths = Array.from({ length: Math.ceil(full.length / 100) }, (_, step) => step * 100);
    const reports = lengths.map((maxLength) => renderMarkdown(result, { maxLength }));
    const needs = (part) => lengths[reports.findIndex((report) => report.includes(part))] ?? full.length;
    const order = ["Recall dropped", "| **Recall**", "accept:", "Confusion matrix", "xychart"].map(needs);
    expect(order).toEqual([...new Set(order)].sort((a, b) => a - b));
    expect(renderMarkdown(result, { maxLength: full.length - 1 })).toContain("Shortened to fit");
  });

  test("any result fits, keeps its verdict and closes what it opens", () => {
    const results = [result, ...forged("<*😀|".repeat(500)), resultOf(Array.from({ length: 40 }, () => failing()))];
    for (const each of results) {
      for (const maxLength of [0, 30, 200, 1500, 6000, 65_536]) {
        const markdown = renderMarkdown(each, { maxLength });
        expect(markdown.length).toBeLessThanOrEqual(maxLength);
        expect(markdown.isWellFormed()).toBe(true);
        if (maxLength > 0) expect(markdown).toMatch(/^### (❌|🛑) \S/u);
        expect(markdown.split("<details>").length).toBe(markdown.split("</details>").length);
        expect((markdown.match(/^```/gm) ?? []).length % 2).toBe(0);
      }
    }
  });
});
