import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, ROOT } from "./support/cli.js";
import { copyAction, FILE, openPullRequest, openRegression, statusOf } from "./support/github-runner.js";
import { tempFolder } from "./support/repository.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the example of a third party's task gates a pull request through the built Action", async () => {
  const path = "examples/transcripts/pr.csv";
  const base = {
    "predgate.yml": read("examples/word-error-rate.yml"),
    "examples/word-error-rate.js": read("examples/word-error-rate.js"),
    "package.json": '{ "type": "module" }',
    [path]: read("examples/transcripts/base.csv"),
  };
  const pull = await openPullRequest(base, { [path]: read(path) });
  const { code, evaluation } = await pull.run({ predictions: "" });
  expect([code, statusOf(evaluation, "wer"), evaluation.flips]).toEqual([1, "fail", { broken: 5, fixed: 1 }]);
  // Of 56 words, the base gets 2 wrong and the PR 8.
  expect(evaluation.metrics.wer).toMatchObject({
    base: 2 / 56,
    head: 8 / 56,
  });
  expect(pull.github.comments[0].body).toMatch(/❌ Word error rate rose.*`look`.*`the front`.*`or`/s);
});

test("that example imports nothing, and the guide quotes it whole", () => {
  expect(read("examples/word-error-rate.js")).not.toMatch(/\bimport\b|\brequire\b/);
  for (const name of ["word-error-rate.js", "word-error-rate.yml"])
    expect(read("docs/plugins.md")).toContain(read(`examples/${name}`));
});

const TASKS = ["multilabel", "spans", "retrieval", "answers", "detection", "loss/src/quantiles"];

/** Deletes every file of a bundle that holds code of a shipped task. Each task must be in a file of its own. */
function deleteTasks(dist) {
  const tasksIn = (file) =>
    TASKS.filter((task) => readFileSync(join(dist, file), "utf8").includes(`// packages/plugin-${task}/`));
  const chunks = readdirSync(dist).filter((file) => file.endsWith(".js") && tasksIn(file).length > 0);
  expect(chunks.map((file) => tasksIn(file).join()).sort()).toEqual([...TASKS].sort());
  for (const file of chunks) rmSync(join(dist, file));
}

test("a single-label check in the Action loads no shipped task", async () => {
  const action = copyAction();
  deleteTasks(join(action, "packages/action/dist"));
  const pull = await openRegression();
  expect((await pull.run({ predictions: FILE }, { action })).outputs.verdict).toBe("fail");
});

test("the command line loads a shipped task only when it is named", () => {
  const folder = tempFolder();
  cpSync(dirname(CLI), folder, { recursive: true });
  deleteTasks(folder);
  const run = (...flags) =>
    spawnSync(process.execPath, [join(folder, "predgate.js"), "compare", "base.csv", "pr.csv", ...flags], {
      cwd: join(ROOT, "examples/digits"),
      encoding: "utf8",
    });
  expect(run()).toMatchObject({ status: 1, stderr: "" });
  expect(run("--task", "spans")).toMatchObject({ status: 2, stderr: expect.stringContaining("failed to load") });
});

test("the recipe for measures shows the config of its example", () => {
  expect(read("docs/tasks/measures.md")).toContain(read("examples/support-bot.yml"));
});
