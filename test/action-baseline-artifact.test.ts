import { expect, test } from "vitest";
import { FORK_ID } from "./support/github.js";
import {
  copyAction,
  FILE,
  openPullRequest,
  predictions,
  pullRequestPayload,
  runFromSource,
  statusOf,
} from "./support/github-runner.js";

runFromSource();

const artifact = (missed) => ({ "predictions.csv": predictions(missed) });

/** A PR whose job made predictions with recall 0.75, which git does not track. */
async function madeInCi() {
  const pull = await openPullRequest({ "train.py": "1" }, { "train.py": "2" });
  const workspace = pull.checkout();
  workspace.write({ [FILE]: predictions(5) });
  const run = (inputs = { "baseline-artifact": "predictions" }, step = {}) => pull.run(inputs, { workspace, ...step });
  return { ...pull, run };
}

test("the base commit's own artifact is the baseline, among those of other commits, forks and pull requests", async () => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", artifact(2), { commit: base });
  github.addArtifact("predictions", artifact(10), { commit: base, from: FORK_ID });
  github.addArtifact("predictions", artifact(11), { commit: base, event: "pull_request" });
  github.addArtifact("predictions", artifact(12), { commit: base, expired: true });
  github.addArtifact("other", artifact(13), { commit: base });
  for (let i = 0; i < 120; i++) github.addArtifact("predictions", artifact(14), { commit: "f".repeat(40) });
  const { code, evaluation } = await run(undefined, { action: copyAction() });
  expect([code, evaluation.metrics.recall.base, evaluation.metrics.recall.head]).toEqual([1, 0.9, 0.75]);
});

test.each([
  ["workflow_dispatch", 0.9],
  ["schedule", 0.9],
  ["merge_group", 0.9],
  ["workflow_run", 0.5],
  ["issue_comment", 0.5],
])("after a push with recall 0.5, a run on %s with recall 0.9 makes the baseline %d", async (event, recall) => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", artifact(10), { commit: base });
  github.addArtifact("predictions", artifact(2), { commit: base, event });
  expect((await run()).evaluation.metrics.recall.base).toBe(recall);
});

test("the baseline is found with few requests, however many runs and artifacts the repository has", async () => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", artifact(2), { commit: base });
  for (let i = 0; i < 1100; i++) {
    github.addArtifact("predictions", new Uint8Array(), { commit: "f".repeat(40) });
    github.addRun({ commit: base, event: "workflow_run", workflow: 2 });
    if (i < 250) github.addRun({ commit: base, event: "schedule", workflow: 3 });
  }
  expect((await run()).evaluation.metrics.recall.base).toBe(0.9);
  expect(github.requests.filter(({ line }) => line.includes("/actions/")).length).toBeLessThan(20);
});

test("an artifact may keep the file's folders", async () => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", { "eval/": "", [FILE]: predictions(10), "model.txt": "" }, { commit: base });
  const { code, evaluation } = await run();
  expect([code, evaluation.metrics.recall.base]).toEqual([0, 0.5]);
});

test.each([
  ["missing", () => {}, /has no artifact `predictions`/],
  [
    "expired",
    (github, commit) => github.addArtifact("predictions", artifact(9), { commit, expired: true }),
    /has expired/,
  ],
  [
    "gone since it was listed",
    (github, commit) => {
      github.addArtifact("predictions", artifact(9), { commit });
      github.faults.push({ match: /zip$/, status: 410 });
    },
    /has expired/,
  ],
])("an artifact that is %s fails gate baseline, and says what to run", async (_, prepare, cause) => {
  const { github, base, run } = await madeInCi();
  prepare(github, base);
  const { code, evaluation } = await run();
  expect([code, statusOf(evaluation, "baseline")]).toEqual([1, "fail"]);
  expect(github.comments[0].body).toMatch(cause);
  expect(github.comments[0].body).toContain("Run the workflow that uploads it");
});

test("a download that was cut short is made again", async () => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", artifact(2), { commit: base });
  github.faults.push({ match: /storage/, cut: true });
  expect((await run()).evaluation.metrics.recall.base).toBe(0.9);
});

test.each([
  ["a token without the permission", artifact(2), [{ match: /actions\//, status: 403 }], /Add `actions: read`/],
  ["a file that is no zip", new TextEncoder().encode(predictions(2)), [], /not a zip archive/],
  ["a path that leaves the archive", { "../predictions.csv": predictions(2) }, [], /leads outside it/],
])("%s is an error", async (_, content, faults, message) => {
  const { github, base, run } = await madeInCi();
  github.addArtifact("predictions", content, { commit: base });
  github.faults = faults;
  const { code, result } = await run();
  expect(code).toBe(2);
  expect(result.errors[0].message).toMatch(message);
});

test("untracked predictions with no baseline are an error, not a first PR", async () => {
  const { code, result } = await (await madeInCi()).run({});
  expect(code).toBe(2);
  expect(result.errors[0].message).toContain("baseline");
});

/** Main has a run with recall 0.9, and then commits that started none. The PR's job made predictions with recall 0.75. */
async function afterCommitsOfABot(config, ...commits) {
  const pull = await openPullRequest({ "train.py": "1", "predgate.yml": config }, { "tune.py": "2" });
  pull.github.addArtifact("predictions", artifact(2), { commit: pull.base });
  for (const files of commits) pull.origin.commit(files);
  const workspace = pull.checkout();
  workspace.write({ [FILE]: predictions(5) });
  return { ...(await pull.run({ "baseline-artifact": "predictions" }, { workspace })), github: pull.github };
}

test("after a bot's commits, the nearest earlier artifact serves while `sources` are unchanged", async () => {
  const { evaluation, github } = await afterCommitsOfABot("sources: '*.py'\n", { VERSION: "1" }, { VERSION: "2" });
  expect(evaluation.metrics.recall.base).toBe(0.9);
  expect(evaluation.findings.map(({ code }) => code)).toContain("earlier-artifact");
  expect(github.comments[0].body).toContain("earlier commit");
});

test.each([
  ["a source changed since", "sources: '*.py'\n", { "train.py": "3" }],
  ["`sources` is not set", "tolerance: 0\n", { VERSION: "1" }],
])("after a bot's commit, gate baseline fails and names that cause if %s", async (_, config, files) => {
  const { evaluation, github } = await afterCommitsOfABot(config, files, { VERSION: "2" });
  expect(statusOf(evaluation, "baseline")).toBe("fail");
  expect(github.comments[0].body).toContain("GITHUB_TOKEN");
});

test.each([
  ["names", { base: { ref: "main" } }],
  ["does not name", undefined],
])("a layer of a stack that the event %s is compared with the stack's base, and says so", async (_, stack) => {
  const pull = await openPullRequest({ "train.py": "1" }, { "train.py": "2" });
  const { github, origin, base, head: lower } = pull;
  github.addArtifact("predictions", artifact(2), { commit: base });
  const below = origin.mergeCommit("feature");
  const upper = origin.branch("feature").branch("upper").commit({ "tune.py": "3" });
  origin.git("switch", "--quiet", "--detach", below);
  origin.git("merge", "--quiet", "--no-ff", "--no-edit", "upper");
  origin.git("update-ref", "refs/pull/2/merge", "HEAD");
  origin.branch("main").commit({ "train.py": "main has moved on" });
  const workspace = origin.clone("refs/pull/2/merge");
  workspace.write({ [FILE]: predictions(1) });
  const payload = pullRequestPayload(upper, lower);
  payload.pull_request.base.ref = "feature";
  payload.pull_request.stack = stack;
  github.pulls[0].head.sha = upper;

  const { code, evaluation } = await pull.run({ "baseline-artifact": "predictions" }, { workspace, payload });
  expect([code, evaluation.assumed.baseCommit, evaluation.metrics.recall.base]).toEqual([0, base, 0.9]);
  expect(github.comments[0].body).toContain("every layer below");
});

test("a pull request into a release branch is compared with that branch, not with main", async () => {
  const pull = await openPullRequest({ "train.py": "1" }, { "tune.py": "2" });
  const { github, origin, base, head } = pull;
  const release = origin.branch("release").commit({ "train.py": "3" });
  github.addArtifact("predictions", artifact(10), { commit: base });
  github.addArtifact("predictions", artifact(2), { commit: release });
  origin.git("switch", "--quiet", "--detach");
  origin.git("merge", "--quiet", "--no-ff", "--no-edit", "feature");
  const workspace = origin.clone("HEAD");
  workspace.write({ [FILE]: predictions(5) });
  const payload = pullRequestPayload(head, release);
  payload.pull_request.base.ref = "release";
  const { evaluation } = await pull.run({ "baseline-artifact": "predictions" }, { workspace, payload });
  expect(evaluation.metrics.recall.base).toBe(0.9);
});
