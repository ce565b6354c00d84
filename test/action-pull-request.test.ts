import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  FILE,
  openPullRequest,
  openRegression,
  predictions,
  pullRequestPayload,
  runFromSource,
  statusOf,
} from "./support/github-runner.js";

describe("a regression", () => {
  test("fails the step, with a comment, a summary, an annotation and outputs", async () => {
    const pull = await openRegression();
    const { code, log, outputs, summary, evaluation } = await pull.run();
    expect(code).toBe(1);
    expect(outputs).toMatchObject({ verdict: "fail", recall: "0.75" });
    expect(Number(outputs["recall-delta"])).toBeCloseTo(-0.15, 12);
    expect(Number(outputs.f1)).toBeCloseTo(30 / 35, 12);
    expect(Number(outputs["f1-delta"])).toBeCloseTo(30 / 35 - 36 / 38, 12);
    expect(evaluation.assumed.baseCommit).toBe(pull.base);
    expect(log).toMatch(/^::error title=predgate,file=eval\/predictions.csv::.*0\.900.*0\.750/m);
    expect(summary).toMatch(/^### ❌/);
    expect(pull.github.comments.map(({ body }) => body)).toEqual([expect.stringContaining(summary)]);
    expect(readFileSync(outputs.report, "utf8")).toBe(summary);
    expect(readFileSync(outputs.html, "utf8")).toMatch(/^<!doctype html>/i);
  });

  test("has a link in its comment that adds the accept entry to the branch", async () => {
    const pull = await openRegression();
    const payload = pullRequestPayload(pull.head, pull.base);
    payload.pull_request.head.repo.html_url = "https://github.com/team/model";
    await pull.run({}, { payload });
    expect(pull.github.comments[0].body).toContain(
      "https://github.com/team/model/new/feature?filename=.predgate/accept/",
    );
  });

  test("and its fix share one comment", async () => {
    const pull = await openRegression();
    await pull.run();
    pull.push({ [FILE]: predictions(1) });
    const { code, log, outputs } = await pull.run({}, { runId: 2 });
    expect([code, outputs.verdict]).toEqual([0, "pass"]);
    expect(log).not.toMatch(/^::(error|warning)/m);
    expect(pull.github.comments).toHaveLength(1);
    expect(pull.github.comments[0].body).toContain("### ✅");
    expect(pull.github.comments[0].body).toContain(`For commit ${pull.head.slice(0, 7)}`);
  });

  test("only warns with fail-on-regression off, under the same verdict", async () => {
    const { code, log, outputs } = await (await openRegression()).run({ "fail-on-regression": "False" });
    expect([code, outputs.verdict]).toEqual([0, "fail"]);
    expect(log).toMatch(/^::warning .*0\.750/m);
    expect(log).not.toMatch(/^::error/m);
  });

  test("passes within a tolerance given as an input", async () => {
    const { code, evaluation } = await (await openRegression()).run({ tolerance: "0.2" });
    expect([code, statusOf(evaluation, "recall")]).toEqual([0, "warn"]);
  });

  test("passes once the entry from the comment is pasted into predgate.yml", async () => {
    const pull = await openRegression();
    await pull.run();
    const [, entry] = /```yaml\n([^`]+)```/.exec(pull.github.comments[0].body);
    pull.push({ "predgate.yml": entry.replace(/reason:[^}\n]*/, "reason: Fewer false alarms ") });
    const { code, evaluation } = await pull.run();
    expect([code, statusOf(evaluation, "recall")]).toEqual([0, "accepted"]);
    expect(pull.github.comments[0].body).toContain("Fewer false alarms");
  });

  test("from a fork fails too, with a warning and the summary in place of the comment", async () => {
    const pull = await openRegression({ fork: true });
    const { code, log, outputs, summary } = await pull.run();
    expect([code, outputs.verdict, pull.github.comments]).toEqual([1, "fail", []]);
    expect(log).toMatch(/^::warning .*fork.*post-result/m);
    expect(summary).toMatch(/^### ❌/);
  });
});

describe("the baseline", () => {
  runFromSource();

  test("is the merge commit's first parent, so a stale base.sha blames the PR for nothing", async () => {
    const pull = await openPullRequest({ [FILE]: predictions(2) }, { "README.md": "Docs only" });
    const newer = pull.origin.commit({ [FILE]: predictions(9) });
    const { code, evaluation } = await pull.run();
    expect([code, evaluation.assumed.baseCommit, evaluation.unchanged]).toEqual([0, newer, true]);
  });

  test("is absent for the first PR, which passes without a tick", async () => {
    const pull = await openPullRequest({}, { [FILE]: predictions(2) });
    const { code, log, outputs, evaluation } = await pull.run();
    expect([code, statusOf(evaluation, "baseline"), outputs.recall]).toEqual([0, "warn", "0.9"]);
    expect(outputs).not.toHaveProperty("recall-delta");
    expect(log).toMatch(/^::warning .*No baseline/m);
    expect(pull.github.comments[0].body).toContain("No baseline");
    expect(pull.github.comments[0].body).not.toContain("✅");
  });

  test("follows a renamed file", async () => {
    const pull = await openPullRequest({ "old.csv": predictions(2) }, { "old.csv": null, [FILE]: predictions(5) });
    const { code, evaluation } = await pull.run();
    expect([code, evaluation.metrics.recall.base]).toEqual([1, 0.9]);
  });

  test("brings its own rules, which the PR cannot loosen", async () => {
    const config = (rule) => `evaluations:\n  spam:\n    predictions: ${FILE}\n    ${rule}\n`;
    const pull = await openPullRequest(
      { [FILE]: predictions(2), "predgate.yml": config("tolerance: 0") },
      { [FILE]: predictions(5), "predgate.yml": config("tolerance: 0.5") },
    );
    const { code, evaluation } = await pull.run({ predictions: "" });
    expect([code, statusOf(evaluation, "recall")]).toEqual([1, "fail"]);
    expect(evaluation.findings.map(({ code }) => code)).toContain("rules-changed");
  });
});

test("warns, even under on-change, of a model that changed while its predictions did not", async () => {
  const pull = await openPullRequest({ [FILE]: predictions(2), "src/model.py": "1" }, { "src/model.py": "2" });
  const { code, evaluation } = await pull.run({ sources: "lib/**\nsrc/**", comment: "on-change" });
  expect(code).toBe(0);
  expect(evaluation.findings.map(({ code }) => code)).toContain("stale-predictions");
  expect(pull.github.comments[0].body).toContain("src/model.py");
});

test("sets the scalar outputs only when one evaluation ran", async () => {
  const config = "evaluations:\n  a: { predictions: a.csv }\n  b: { predictions: b.csv }\n";
  const pull = await openPullRequest(
    { "a.csv": predictions(2), "b.csv": predictions(2), "predgate.yml": config },
    { "b.csv": predictions(5) },
  );
  const both = await pull.run({ predictions: "" });
  expect([both.code, both.result.evaluations.length]).toEqual([1, 2]);
  expect(Object.keys(both.outputs).sort()).toEqual(["html", "report", "result", "verdict"]);
  const one = await pull.run({ predictions: "", name: "a" });
  expect([one.code, one.outputs.recall]).toEqual([0, "0.9"]);
});

test("loads a third-party ESM plugin from the workspace's node_modules, fails on its metric, and does not wait for its timer", async () => {
  const pull = await openPullRequest({ [FILE]: predictions(2) }, { [FILE]: predictions(0) });
  const workspace = pull.checkout();
  workspace.write({
    "node_modules/review-cost/package.json":
      '{ "name": "review-cost", "type": "module", "exports": { "import": "./main.js" } }',
    "node_modules/review-cost/main.js": `setInterval(() => {}, 1000);
    export default ({ price }) => ({
      name: "review-cost",
      metrics: [{
        id: "review_cost", title: "Review cost", input: "labels", better: "lower", gated: true,
        fromCounts: (counts) => price * counts.predicted[counts.positive],
      }],
    });`,
  });
  const { code, evaluation } = await pull.run({ plugins: "review-cost: { price: 3 }" }, { workspace });
  expect(evaluation.metrics.review_cost).toMatchObject({ base: 54, head: 60 });
  expect([code, statusOf(evaluation, "review_cost"), statusOf(evaluation, "recall")]).toEqual([1, "fail", "pass"]);
  expect(pull.github.comments[0].body).toContain("Review cost");
});
