import { resultOf } from "@predgate/core/internal";
import { expect, test } from "vitest";
import { headline, renderHtml, renderMarkdown, renderText } from "../src/index.js";
import { all, commentOf, pageOf } from "./parsers.js";
import { failing, gate, learningCurve, metric, one, passing } from "./results.js";

const untouched = (fields = {}) => passing({ untouched: true, unchanged: true, ...fields });
const stale = { code: "stale-predictions", severity: "warning", message: "Run the model.", doubt: "they may be stale" };
const gaining = (name, head) => passing({ name, gates: [gate("f1", "pass", 0.9, head)] });

test("an untouched evaluation takes one line, whatever its gates say of what was merged before", () => {
  const gates = [gate("f1", "warn", 0.9, 0.5, { excuse: "noise" })];
  for (const evaluation of [untouched(), untouched({ unchanged: false, gates })]) {
    expect(renderMarkdown(one(evaluation))).toMatch(/^### ✅ .*F1 0\.\d+[^→\n]*\n$/);
    expect(renderText(one(evaluation)).trim().split("\n")).toHaveLength(1);
  }
});

test("stale predictions mark an untouched evaluation, and are explained without a fold", () => {
  for (const others of [[], [gaining("other", 0.91)]]) {
    const markdown = renderMarkdown(resultOf([untouched({ findings: [stale] }), ...others]));
    expect(markdown.split("<details>")[0]).toMatch(/^### ⚠️.*Run the model/s);
  }
});

test("of several evaluations, only those that changed get a section", async () => {
  const result = resultOf([untouched({ name: "quiet" }), passing({ name: "same", unchanged: true }), failing()]);
  for (const report of [renderMarkdown(result), renderText(result)]) {
    expect([report.match(/quiet/g).length, report.match(/\bsame\b/g).length]).toEqual([1, 1]);
  }
  expect(all(pageOf(await renderHtml(result)), "h2")).toHaveLength(1);
});

test("the headline names the largest change that the PR made", () => {
  const pinned = { ...gaining("pinned", 1), untouched: true };
  expect(headline(resultOf([gaining("small", 0.91), pinned, gaining("large", 0.94)]))).toMatch(/`large`.*0\.940$/);
  const collapsed = failing({ name: "collapsed", gates: [gate("f1", "fail", 0.9, 0.2)] });
  expect(headline(resultOf([failing(), collapsed, gaining("large", 1)]))).toMatch(/^2 of 3.*`collapsed`.*0\.200$/);
});

test("the comment keeps the main chart, and leaves other charts and averages to the page", async () => {
  const findings = [{ code: "curve", severity: "info", message: "It levels off.", chart: learningCurve }];
  const metrics = { ...failing().metrics, f1_weighted: metric("F1 (weighted)", 0.7, 0.6, { shown: false }) };
  const result = one(failing({ findings, metrics }));
  const comment = commentOf(renderMarkdown(result));
  expect(all(comment, "code.language-mermaid")).toHaveLength(1);
  expect(comment.textContent).toContain("It levels off.");
  expect(comment.textContent).not.toContain("F1 (weighted)");
  const page = pageOf(await renderHtml(result));
  expect(page.querySelector("main").textContent).toContain("F1 (weighted)");
  expect(all(page, "figcaption b").map((title) => title.textContent)).toContain(learningCurve.title);
});

test("the page's headline says that a check with a warning passed", async () => {
  const page = pageOf(await renderHtml(one(passing({ findings: [stale] }))));
  expect(page.querySelector("h1").textContent).toMatch(/^Passed with a warning/);
});
