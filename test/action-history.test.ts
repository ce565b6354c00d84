import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { predgate } from "./support/cli.js";
import { serveGitHub } from "./support/github.js";
import { copyAction, FILE, openRegression, predictions, runAction, runFromSource } from "./support/github-runner.js";
import { createRepository } from "./support/repository.js";

runFromSource();

/** Main at depth 1, with no credentials of its own, after three versions and a tag. */
async function pushToMain() {
  const { github, close } = await serveGitHub();
  onTestFinished(close);
  const origin = createRepository({
    "predgate.yml": `predictions: ${FILE}\n`,
    [FILE]: predictions(2),
    "weights.bin": "old",
  });
  origin.commit({ [FILE]: predictions(6), "weights.bin": "new" });
  origin.git("tag", "--annotate", "--message", "Release", "v1");
  const before = origin.commit({ "README.md": "Words" });
  origin.commit({ [FILE]: predictions(3) });
  github.origin = origin.root;
  github.readOnly = true;
  const workspace = origin.clone("main");
  workspace.git("remote", "set-url", "origin", `${github.serverUrl}/acme/model`);
  const payload = { before, ref: "refs/heads/main", repository: { default_branch: "main" } };
  const run = (inputs = {}, step = {}) =>
    runAction({ github, workspace, event: "push", payload, inputs: { history: "true", ...inputs }, ...step });
  return { github, origin, workspace, payload, run };
}

test("from a depth-1 clone, the built Action fetches the history and writes the summary, the page and a badge", async () => {
  const { github, origin, workspace, run } = await pushToMain();
  const { code, outputs, summary } = await run({}, { action: copyAction() });
  const [{ steps, costliest }] = JSON.parse(readFileSync(outputs["history-json"], "utf8")).evaluations;
  expect([code, costliest, steps.map(({ values }) => values.recall), steps[1].tags]).toEqual([
    0,
    1,
    [0.9, 0.7, 0.85],
    ["v1"],
  ]);
  const link = `${github.serverUrl}/acme/model/commit/${steps[1].commit}`;
  expect(summary).toContain(link);
  expect(readFileSync(outputs["history-html"], "utf8")).toContain(link);
  expect(readdirSync(outputs["history-site"]).sort()).toEqual(["default.svg", "index.html"]);
  expect(github.requests.filter(({ line }) => !line.includes(" /acme/model/"))).toEqual([]);
  const missing = workspace.git("rev-list", "--objects", "--missing=print", "HEAD");
  expect(missing).toContain(`?${origin.git("rev-parse", "v1~1:weights.bin")}`);
  expect(workspace.git("status", "--short")).toBe("");

  const { status, stdout } = predgate(workspace.root, "history", "--format", "json");
  expect([status, JSON.parse(stdout).evaluations[0].steps]).toEqual([0, steps]);
});

test("`history-since` starts it later, and an unknown one is an error", async () => {
  const { run } = await pushToMain();
  const { outputs } = await run({ "history-since": "v1" });
  expect(JSON.parse(readFileSync(outputs["history-json"], "utf8")).evaluations[0].steps).toHaveLength(2);
  const { code, log } = await run({ "history-since": "nowhere" });
  expect([code, log]).toEqual([2, expect.stringMatching(/::error.*`nowhere`/)]);
});

test("a pull request and a push to another branch write no history", async () => {
  const { payload, run } = await pushToMain();
  const runs = [
    await run({}, { payload: { ...payload, ref: "refs/heads/topic" } }),
    await (await openRegression()).run({ history: "true" }),
  ];
  expect(runs.map(({ code, outputs }) => [code, outputs["history-html"]])).toEqual([
    [0, undefined],
    [1, undefined],
  ]);
});
