import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository } from "../../../test/support/repository.js";
import { toWebAddress } from "../src/git/address.js";
import { CONFIG, history, model, points, repository, trace } from "./repositories.js";

const scores = (name = "score") =>
  `id,label,${name}\n${Array.from({ length: 200 }, (_, row) => `r${row},${row % 2},${row % 2 ? (row + 0.5) / 200 : 0.01}\n`).join("")}`;

test("a step is a commit that changes the predictions, and has the tags of every commit that holds its version", async () => {
  const evaluation = await trace(
    repository(
      { "README.md": "No model yet" },
      { ...CONFIG, "p.csv": model(10) },
      { files: { "p.csv": model(6) }, subject: "Add a feature (#12)", tag: "v1" },
      { files: { "predgate.yml": "predictions: p.csv\ntolerance: 1%\n" }, tag: "v1.1" },
      { files: { "p.csv": model(19) }, subject: "Merge pull request #15 from acme/faster" },
      { files: { "p.csv": model(17) }, subject: 'Revert "Add a feature (#12)"' },
    ),
  );
  expect(points(evaluation)).toEqual([null, 4, -13, 2]);
  expect(evaluation.steps.map(({ pr, tags }) => [pr, ...tags])).toEqual([[null], [12, "v1", "v1.1"], [15], [null]]);
  expect([evaluation.costliest, evaluation.metric]).toEqual([2, "f1"]);
  expect(evaluation.chained.recall).toBeCloseTo(-0.07, 12);
  expect(JSON.stringify(evaluation)).not.toContain("example.invalid");
});

test("a merge is one step, whatever its branch went through", async () => {
  const repo = repository({ ...CONFIG, "p.csv": model(10) });
  repo.branch("topic").commit({ "p.csv": model(60) });
  repo.git("tag", "midway");
  repo.commit({ "p.csv": model(13) });
  repo.branch("main").commit({ "README.md": "Words" });
  repo.git("merge", "--no-ff", "-m", "Merge pull request #7 from acme/topic", "topic");
  const evaluation = await trace(repo);
  expect([points(evaluation), evaluation.steps[1].pr]).toEqual([[null, -3], 7]);
  expect(points(await trace(repo, { since: "midway" }))).toEqual([null, 47]);
});

test("`since` is a ref or a date, and starts at the version that it holds", async () => {
  const on = (day, files, tag) => ({ date: new Date(Date.UTC(2026, 9, day, 12)), files, tag });
  const repo = repository(
    on(1, { ...CONFIG, "p.csv": model(10) }),
    on(2, { "p.csv": model(6) }),
    on(3, { "README.md": "Words" }, "v1"),
    on(4, { "p.csv": model(9) }),
  );
  for (const since of ["v1", "HEAD~1", "2026-10-04"]) expect(points(await trace(repo, { since }))).toEqual([null, -3]);
  expect(points(await trace(repo, { since: "2020-01-01" }))).toEqual([null, 4, -3]);
  expect(points(await trace(repo, { since: "2999-01-01" }))).toEqual([null]);
  await expect(history(repo, { since: "nowhere" })).rejects.toThrow(/`nowhere`/);
  await expect(history(repo, { since: "--all" })).rejects.toThrow(/not in this clone/);
});

test("a shallow clone is an error that says how to deepen it, unless `since` lies within it", async () => {
  const origin = repository({ ...CONFIG, "p.csv": model(10) }, { "p.csv": model(6) }, { "p.csv": model(9) });
  const clone = origin.clone("main", { depth: 2 });
  await expect(history(clone)).rejects.toThrow(/git fetch --unshallow/);
  await expect(history(clone, { since: "HEAD~2" })).rejects.toThrow(/git fetch --unshallow/);
  expect(points(await trace(clone, { since: "HEAD~1" }))).toEqual([null, -3]);
  expect(points(await trace(origin.clone("main", { depth: 0, filter: "blob:none" })))).toEqual([null, 4, -3]);
});

const renamed = { header: "id,label,said" };

test.each([
  [
    "a move and a renamed column in the config",
    [
      { ...CONFIG, "p.csv": model(10) },
      {
        "p.csv": null,
        "a/q.csv": model(13, renamed),
        "predgate.yml": "predictions: a/q.csv\nprediction-column: said\n",
      },
    ],
  ],
  [
    "a move before the config, which is no step",
    [{ "old.csv": model(10) }, { "old.csv": null, "p.csv": model(10) }, { "p.csv": model(13) }, CONFIG],
  ],
  [
    "a first config that names a new column",
    [
      { "p.csv": model(10) },
      { "p.csv": model(13, renamed), "predgate.yml": "predictions: p.csv\nprediction-column: said\n" },
    ],
  ],
  [
    "another format under a flag",
    [{ "p.tsv": model(10).replaceAll(",", "\t") }, { "p.tsv": null, "eval/p.csv": model(13) }],
    { overrides: { predictions: "eval/p.csv" } },
  ],
  [
    "a config with a new ending, and a renamed evaluation",
    [
      { "predgate.yaml": "predictions: p.csv\nprediction-column: said\n", "p.csv": model(10, renamed) },
      { "predgate.yaml": null, "predgate.yml": "evaluations:\n  spam:\n    predictions: p.csv\n", "p.csv": model(13) },
    ],
  ],
  [
    "a working directory that moved",
    [
      { "a/predgate.yml": "predictions: p.csv\nprediction-column: said\n", "a/p.csv": model(10, renamed) },
      { "a/p.csv": model(13, renamed) },
      { a: null, "b/c/predgate.yml": "predictions: p.csv\nprediction-column: said\n", "b/c/p.csv": model(13, renamed) },
    ],
    { folder: "b/c" },
  ],
  [
    "a folder of parts",
    [
      {
        "predgate.yml": "predictions: out\n",
        "out/part-0.csv": model(10, { to: 100 }),
        "out/part-1.csv": model(0, { from: 100 }),
      },
      { "out/part-0.csv": model(13, { to: 100 }) },
    ],
  ],
])("a version is found after %s", async (_, commits, { folder = ".", ...options } = {}) => {
  const repo = repository(...commits);
  expect(points(await trace({ root: join(repo.root, folder) }, options))).toEqual([null, -3]);
});

test("a file behind a symlink changes with the link and with its target", async () => {
  const repo = createRepository({ ...CONFIG, "runs/1.csv": model(10), "p.csv": { symlink: "runs/1.csv" } });
  repo.commit({ "runs/1.csv": model(12) });
  repo.commit({ "runs/2.csv": model(5) });
  repo.commit({ "p.csv": { symlink: "runs/2.csv" } });
  expect(points(await trace(repo))).toEqual([null, -2, 7]);
});

test("a threshold is each commit's own, and so is the column that is read", async () => {
  const config = (lines) => ({ "predgate.yml": `predictions: p.csv\n${lines}\n` });
  const byThreshold = repository({ "p.csv": scores() }, config("threshold: 0.4"), config("threshold: 0.6"));
  expect(points(await trace(byThreshold))).toEqual([null, -20]);

  const both = "id,label,old,new\na,1,1,0\nb,1,1,1\nc,0,0,0\n";
  const columns = ["prediction-column: old", "prediction-column: old\nid-column: id", "prediction-column: new"];
  expect(points(await trace(repository({ "p.csv": both, ...config(columns[0]) }, ...columns.map(config))))).toEqual([
    null,
    -50,
  ]);
});

test("a model that is new does not take the past of another that shares its file", async () => {
  const first = "evaluations:\n  a: { predictions: p.csv, prediction-column: a }\n";
  const repo = repository(
    { "predgate.yml": first, "p.csv": "id,label,a\nx,1,1\ny,0,0\n" },
    {
      "predgate.yml": `${first}  b: { predictions: p.csv, prediction-column: b }\n`,
      "p.csv": "id,label,a,b\nx,1,1,0\ny,0,0,0\n",
    },
  );
  const { evaluations } = await history(repo);
  expect(evaluations.map((each) => points(each))).toEqual([
    [null, 0],
    ["error", null],
  ]);
});

test("a broken version never stops the walk, and the next pairs with the last good one", async () => {
  const evaluation = await trace(
    repository(
      { ...CONFIG, "p.csv": "oops\n" },
      { "p.csv": model(10) },
      { "p.csv": null },
      { "p.csv": "id,label,prediction\n" },
      { "p.csv": model(15) },
      { "predgate.yml": "predictions: [" },
      CONFIG,
      { "predgate.yml": "predictions: [", "p.csv": model(16) },
      CONFIG,
    ),
  );
  expect(points(evaluation)).toEqual(["error", null, "error", "error", -5, "error", -1]);
});

test("no old plugin runs, and neither the working tree's rows nor its files are touched", async () => {
  const plugin = 'import { writeFileSync } from "node:fs"; writeFileSync(new URL("ran", import.meta.url), "");';
  const repo = repository(
    { "predgate.yml": "predictions: p.csv\nplugins: { ./old.mjs: true }\n", "old.mjs": plugin, "p.csv": model(10) },
    { ...CONFIG, "p.csv": model(11) },
  );
  repo.write({ "p.csv": model(90) });
  expect(points(await trace(repo))).toEqual([null, -1]);
  expect([existsSync(join(repo.root, "ran")), repo.git("status", "--short")]).toEqual([false, "M p.csv"]);
});

test("an evaluation that git does not hold is named, and is an error if there is no other", async () => {
  const repo = repository({
    "predgate.yml": "evaluations:\n  kept: { predictions: p.csv }\n  made: { predictions: ci.csv }\n",
    "p.csv": model(10),
  });
  const { evaluations, leftOut } = await history(repo);
  expect([evaluations[0].name, leftOut[0].name]).toEqual(["kept", "made"]);
  await expect(history(repo, { name: "made" })).rejects.toThrow(/--results/);
  await expect(history(repo, { name: "kept", overrides: { "label-column": "nope" } })).rejects.toThrow(/`nope`/);
});

test("the log has each entry once, at the commit that added it to the config or as a file", async () => {
  const entry = (name, digit, reason) =>
    `{ evaluation: ${name}, digest: v1-${digit.repeat(12)}, worst: { recall: 0.5 }, reason: ${reason} }`;
  const config = "evaluations:\n  a: { predictions: p.csv }\n  b: { predictions: q.csv }\n";
  const repo = repository(
    { "predgate.yml": config, "p.csv": model(10), "q.csv": model(1) },
    { "predgate.yml": `${config}accept:\n  - ${entry("a", "1", "Smaller")}\n`, "p.csv": model(20) },
    { files: { ".predgate/accept/two.yml": entry("a", "2", "Faster"), "p.csv": model(30) }, tag: "v1" },
    { "predgate.yml": config, ".predgate/accept/one.yml": entry("a", "1", "Smaller") },
    { "q.csv": model(9), ".predgate/accept/bad.yml": "[", ".predgate/accept/README.md": "Words" },
    { ".predgate/accept/late.yml": entry("b", "3", "Late"), ".predgate/accept/bad.yml": null },
  );
  const [a, b] = (await history(repo)).evaluations;
  expect(a.steps.map(({ accepted }) => accepted)).toEqual([null, "Smaller", "Faster"]);
  expect([a, b].map(({ acceptances }) => acceptances.map(({ step, reason }) => [step, reason]))).toEqual([
    [
      [1, "Smaller"],
      [2, "Faster"],
    ],
    [[1, "Late"]],
  ]);
  expect((await trace(repo, { since: "v1" })).acceptances).toEqual([]);
});

test.each([
  ["git@github.com:acme/model.git", "https://github.com/acme/model"],
  ["ssh://git@git.acme.example:2222/acme/model.git", "https://git.acme.example/acme/model"],
  ["https://someone:secret@github.com/acme/model.git/", "https://github.com/acme/model"],
  ["/srv/model.git", null],
  ["file:///srv/model", null],
  ["javascript:alert(1)", null],
])("the remote %s has the address %s", (remote, address) => {
  expect(toWebAddress(remote)).toBe(address);
});
