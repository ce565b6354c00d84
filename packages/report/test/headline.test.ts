import { emptyEvaluation, resultOf } from "@predgate/core/internal";
import { expect, test } from "vitest";
import { headline, renderMarkdown, renderText } from "../src/index.js";
import { failing, gate, metric, one, passing } from "./results.js";

const structural = (kind, status) => ({ name: kind, kind, metric: null, status, reason: "Why." });
const gated = (...gates) => one(passing({ gates }));
const bound = (status, head, more) => gate("precision", status, 0.95, head, { kind: "min", limit: 0.9, ...more });
const fresh = (...gates) => passing({ mode: "no-baseline", gates: [structural("baseline", "warn"), ...gates] });
const doubt = { code: "any", severity: "info", message: "Look at this.", doubt: "log loss rose from 0.1 to 0.9" };
const warning = { code: "x", severity: "warning", title: "The file is stale", message: "Stale." };
const doubted = (more) => passing({ findings: [doubt], ...more });
const drift = (status, more) => gate("f1", status, 0.95, 0.928, { kind: "reference", reference: "v1.4", ...more });
const diagnosed = (...findings) => one({ ...emptyEvaluation("x", "diagnosis"), findings });
const allowedLoss = { ...structural("test-set", "warn"), excuse: "tolerance" };
const unjudged = { name: "f1[country]", kind: "regression", metric: "f1", status: "warn", reason: "Why." };

test.each([
  ["✅", "No regression in F1 or recall", one(passing())],
  ["❌", "Recall dropped from 0.906 to 0.828", one(failing())],
  ["❌", "F1 dropped from 0.90004 to 0.90000", gated(gate("f1", "fail", 0.90004, 0.9))],
  ["❌", "F1 is undefined", gated(gate("f1", "fail", 0.9, null))],
  ["❌", "Recall of class `7` dropped from 0.900 to 0.500", gated(gate("recall", "fail", 0.9, 0.5, { class: "7" }))],
  ["❌", "Precision is 0.8999, below the minimum of 0.9", gated(bound("fail", 0.8999))],
  ["❌", "The test set changed", gated(structural("test-set", "fail"))],
  [
    "❌",
    "The test set changed, and F1 dropped from 0.900 to 0.800",
    gated(gate("f1", "fail", 0.9, 0.8), structural("test-set", "fail")),
  ],
  [
    "❌",
    "Cost rose from 2.000 to 3.000",
    one(passing({ metrics: { cost: metric("Cost", 2, 3, { better: "lower" }) }, gates: [gate("cost", "fail", 2, 3)] })),
  ],
  [
    "✅",
    "F1 dropped from 0.900 to 0.890, within the tolerance",
    gated(gate("f1", "warn", 0.9, 0.89, { excuse: "tolerance" })),
  ],
  [
    "⚠️",
    "F1 dropped from 0.900 to 0.890, within the noise",
    gated(structural("test-set", "warn"), gate("f1", "warn", 0.9, 0.89, { excuse: "noise" })),
  ],
  ["⚠️", "Passed, but the rows could not be paired", gated(structural("test-set", "warn"))],
  ["☑️", "Accepted: recall dropped from 0.900 to 0.800", gated(gate("recall", "accepted", 0.9, 0.8))],
  ["✅", "Predictions unchanged", one(passing({ unchanged: true }))],
  ["⚠️", "Predictions unchanged, but the file is stale", one(passing({ unchanged: true, findings: [warning] }))],
  ["⚠️", "Passed, but the file is stale", one(passing({ findings: [warning] }))],
  ["✅", "No regression in F1 or recall", one(passing({ findings: [{ ...warning, inherited: true }] }))],
  ["✅", "No regression: F1 improved from 0.900 to 0.920", gated(gate("f1", "pass", 0.9, 0.92))],
  ["⚠️", "No baseline", one(fresh())],
  ["❌", "No baseline, and precision is 0.800, below the minimum of 0.9", one(fresh(bound("fail", 0.8)))],
  ["ℹ️", "Precision 0.951 on 855 rows", one(passing({ mode: "single", gates: [] }))],
  [
    "⚠️",
    "It overfits",
    one({
      ...emptyEvaluation("x", "diagnosis"),
      findings: [{ code: "x", severity: "warning", title: "It overfits", message: "See." }],
    }),
  ],
  ["ℹ️", "Compared, but no metric is gated", gated()],
  ["🛑", "Could not check the predictions", resultOf([], [{ message: "No file." }])],
  ["🛑", "Could not check `news`", resultOf([passing()], [{ message: "No file.", evaluation: "news" }])],
  ["✅", "2 evaluations passed", resultOf([passing(), passing()])],
  [
    "❌",
    "2 of 3 evaluations failed. In `spam`, recall dropped from 0.906 to 0.828",
    resultOf([passing(), failing(), failing()]),
  ],
  ["⚠️", "Nothing was evaluated", resultOf([])],
  ["⚠️", "Log loss rose from 0.1 to 0.9", one(doubted())],
  ["⚠️", "nDCG fell", one(passing({ findings: [{ ...doubt, doubt: "nDCG fell" }] }))],
  ["⚠️", "No baseline, and log loss rose from 0.1 to 0.9", one({ ...fresh(), findings: [doubt] })],
  ["❌", "Recall dropped from 0.906 to 0.828", one(failing({ findings: [doubt] }))],
  [
    "⚠️",
    "Accepted: F1 dropped from 0.900 to 0.800, but log loss rose from 0.1 to 0.9",
    one(doubted({ gates: [gate("f1", "accepted", 0.9, 0.8)] })),
  ],
  [
    "⚠️",
    "`b`: Log loss rose from 0.1 to 0.9",
    resultOf([passing({ gates: [gate("f1", "accepted", 0.9, 0.8)] }), doubted({ name: "b" }), passing()]),
  ],
  ["ℹ️", "1 of 2 evaluations passed, and the rest have no gate", resultOf([passing(), passing({ gates: [] })])],
  ["✅", "No regression in F1", gated(allowedLoss, gate("f1", "pass", 0.9, 0.9), drift("pass"))],
  ["✅", "The bound holds, though precision dropped from 0.950 to 0.910", gated(bound("pass", 0.91))],
  ["❌", "The files can be read another way, which shows a regression", gated(structural("reading", "fail"))],
  [
    "❌",
    "The files can be read another way, which shows a regression",
    one(passing({ unchanged: true, gates: [structural("reading", "fail")] })),
  ],
  ["❌", "The reference could not be read", gated(structural("reference", "fail"))],
  ["❌", "F1 dropped from 0.950 to 0.928 since `v1.4`", gated(drift("fail"))],
  ["⚠️", "F1 was not checked, for too few rows", gated(gate("recall", "pass", 0.9, 0.9), unjudged)],
  ["❌", "Gate `f1` did not pass", gated(gate("f1", "fail", 0.9, 0.9, { kind: "later" }))],
  ["⚠️", "Passed, but gate `later` warns", gated(structural("later", "warn"))],
  ["⚠️", "Passed, but gate `later` did not pass", gated(gate("f1", "pass", 0.9, 0.9), structural("later", "unsure"))],
  ["❌", "Recall dropped from 0.906 to 0.828 (only the threshold changed)", one(failing({ thresholdOnly: true }))],
  [
    "ℹ️",
    "Best at epoch 14",
    diagnosed(
      { code: "a", severity: "info", title: "An aside", message: "See." },
      { code: "b", severity: "notice", title: "Best at epoch 14", message: "See." },
    ),
  ],
  ["❌", "The check failed", { ...one(passing()), verdict: "fail" }],
])("the first line is %s %s", (icon, text, result) => {
  expect(headline(result)).toBe(text);
  expect(renderMarkdown(result).split("\n")[0]).toBe(`### ${icon} ${text}`);
  expect(renderText(result).split("\n")[0]).toContain(icon === "☑️" ? text.replace("Accepted:", "ACCEPTED") : text);
});

const noisy = (id, base, head) => gate(id, "warn", base, head, { excuse: "noise" });
const reference = (status, more) => drift(status, { name: "f1@reference", ...more });

test.each([
  ["a drop under 0.01", true, [noisy("f1", 0.9, 0.891)]],
  ["a drop of 0.01", false, [noisy("f1", 0.9, 0.89)]],
  ["a drop under 0.05, while the reference holds", true, [noisy("f1", 0.9, 0.86), reference("pass")]],
  ["a drop of 0.05, while the reference holds", false, [noisy("f1", 0.9, 0.85), reference("pass")]],
  ["a drop past a missed reference", false, [noisy("f1", 0.9, 0.86), reference("warn", { excuse: "base-misses-too" })]],
  ["a drop in a metric that the reference lacks", false, [noisy("recall", 0.9, 0.86), reference("pass")]],
  ["a loss that grows by 1%", true, [noisy("cost", 200, 202)]],
  ["a loss that grows by 3%", false, [noisy("cost", 0.1, 0.103)]],
  ["0.5 of a log-likelihood of −300", true, [noisy("likelihood", -300, -300.5)]],
  ["4 of a log-likelihood of −300", false, [noisy("likelihood", -300, -304)]],
  ["0.9 of a score up to 100", true, [noisy("bleu", 30, 29.1)]],
  ["1.1 of a score up to 100", false, [noisy("bleu", 30, 28.9)]],
])("where noise excuses %s, the tick is %s and stands above no warning", (_, tick, gates) => {
  const metrics = { ...passing().metrics, bleu: metric("BLEU", 30, 29, { scale: 100 }) };
  const markdown = renderMarkdown(one(passing({ gates, metrics })));
  expect([markdown.startsWith("### ✅"), markdown.includes("⚠️")]).toEqual([tick, !tick]);
});

const beforeFolds = (result) => renderMarkdown(result).split("<details>")[0];

test.each([
  ["compared", {}],
  ["compared", { unchanged: true }],
  ["single", { gates: [bound("pass", 0.95)] }],
  ["no-baseline", { gates: [] }],
  ["diagnosis", { gates: [] }],
])("a doubt withholds the tick and stands above the folds in mode %s with %j", (mode, more) => {
  const evaluation = doubted({ mode, ...more });
  for (const result of [one(evaluation), resultOf([passing(), evaluation, evaluation])]) {
    expect(beforeFolds(result)).toMatch(/^### ⚠️ [^\n]*og loss rose.*Look at this\./s);
  }
});

test.each([
  ["another reading", structural("reading", "fail")],
  ["rows lost within max-dropped", allowedLoss],
  ["a gate with too few rows", unjudged],
  ["a gate of an unknown kind", gate("f1", "fail", 0.928, 0.928, { kind: "later", reason: "Why." })],
])("the cause of %s stands above the folds", (_, raised) => {
  expect(beforeFolds(gated(raised))).toContain("Why.");
});

test("a gate against the reference has a row of its own, and one that passes gives the total drift", () => {
  const held = gate("f1", "pass", 0.928, 0.928);
  const open = beforeFolds(gated(held, drift("fail", { limit: 0.01 })));
  expect(open).toContain("| **F1** | 0.928 | 0.928 | 0 | ✅ |");
  expect(open).toContain("| **F1 since `v1.4`** | 0.950 | 0.928 | −0.022 | ❌ beyond 0.01 |");
  expect(beforeFolds(gated(held, drift("pass")))).toContain("Against `v1.4`: F1 0.950 → 0.928.");
});

test("the placeholder is not shown as a reason", () => {
  const [, accepted] = renderText(one(failing())).match(/reason: (.*)/);
  const markdown = renderMarkdown(one(passing({ gates: [gate("f1", "accepted", 0.9, 0.8)], accepted })));
  expect(markdown).toContain("no reason given");
  expect(markdown).not.toContain(accepted);
});

test("one warning among several evaluations is named, and is not called a pass", () => {
  const slipped = passing({ name: "news", gates: [gate("f1", "warn", 0.9, 0.88, { excuse: "noise" })] });
  expect(headline(resultOf([passing(), slipped]))).toBe("`news`: F1 dropped from 0.900 to 0.880, within the noise");
});

test("without a baseline there is no tick, even for a bound that holds", () => {
  const markdown = renderMarkdown(one(fresh(bound("pass", 0.95))));
  expect(markdown).not.toMatch(/✅|☑/);
  expect(markdown).toContain("meets ≥ 0.9");
  const repaired = {
    ...emptyEvaluation("old", "no-baseline"),
    gates: [structural("baseline", "accepted")],
    accepted: "Retired",
  };
  expect(renderMarkdown(one(repaired))).toMatch(/^### ⚠️ No baseline[^✅☑]*Retired[^✅☑]*$/u);
});
