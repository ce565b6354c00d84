import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";
import { CONFIG, history, model, points, repository, trace } from "./repositories.js";

/** Checks each commit after the first against its parent. The files' names run against the order of the commits. */
async function saveResults(repo, overrides = {}) {
  const folder = tempFolder();
  const commits = repo.git("rev-list", "main").split("\n").slice(0, -1);
  for (const [index, commit] of commits.entries()) {
    repo.git("switch", "--quiet", "--detach", commit);
    writeFileSync(
      join(folder, `${index}.json`),
      JSON.stringify(await check({ directory: repo.root, base: "HEAD^", overrides })),
    );
  }
  repo.git("switch", "--quiet", "main");
  return folder;
}

const inOneSecond = (...commits) =>
  commits.map((each) => ({ date: new Date(2e12), ...("files" in each ? each : { files: each }) }));

test("saved results give the steps that git gives, with or without a repository", async () => {
  const repo = repository(
    ...inOneSecond(
      { "predgate.yml": "predictions: p.csv\nmax-dropped: 50%\n", "p.csv": model(3) },
      { "p.csv": model(10) },
      { files: { "p.csv": model(20) }, subject: "Shrink it (#4)", tag: "v1" },
      { "README.md": "Words" },
      { "p.csv": model(15, { from: 10, to: 260 }) },
      { "p.csv": model(15, { from: 10, to: 260 }).replace("r100,0", "r100,1") },
      { "p.csv": "oops\n" },
    ),
  );
  const results = await saveResults(repo);
  const [saved, ofGit] = [await trace(repo, { results }), await trace(repo, { since: "HEAD~5" })];
  const facts = ({ steps }) =>
    steps.map(({ commit, date, pr, tags, values, testSet, rows }) => ({
      commit,
      date,
      pr,
      tags,
      values,
      testSet,
      rows,
    }));
  expect(facts(saved)).toEqual(facts(ofGit));
  expect([points(saved), saved.costliest, saved.chained]).toEqual([points(ofGit), 1, ofGit.chained]);
  expect(saved.unstable.map(({ id }) => id).sort()).toEqual(ofGit.unstable.map(({ id }) => id).sort());
  expect(points(await trace({ root: results }, { results: "." }))).toEqual(points(ofGit));
  expect(points(await trace(repo, { results, since: "v1" }))).toEqual([null, 5, 0, "error"]);
});

test("results against a fixed baseline do not count a drop again and again", async () => {
  const repo = repository(
    { ...CONFIG, "p.csv": model(5), "best.csv": model(5) },
    { "p.csv": model(10) },
    { "p.csv": model(12) },
    { "README.md": "Words" },
    { "p.csv": model(5) },
  );
  const results = await saveResults(repo, { baseline: "best.csv" });
  expect(points(await trace(repo, { results }))).toEqual([null, -2, 7]);
});

test("a file that is no result, or names no commit, is named and left out", async () => {
  const repo = repository({ ...CONFIG, "p.csv": model(5) }, { "p.csv": model(10) });
  const results = await saveResults(repo);
  const { commit, ...old } = await check({ directory: repo.root, base: "HEAD^" });
  const strays = {
    "cut.json": "{",
    "old.json": JSON.stringify(old),
    "odd.json": JSON.stringify({ ...old, commit, evaluations: [1] }),
    "other.json": "null",
  };
  const unusable = tempFolder();
  for (const [name, text] of Object.entries(strays)) {
    for (const folder of [results, unusable]) writeFileSync(join(folder, name), text);
  }
  expect((await history(repo, { results })).leftOut.map(({ name }) => name)).toEqual(Object.keys(strays).sort());
  await expect(history(repo, { results: unusable })).rejects.toThrow(/holds no results/);
  await expect(history(repo, { results: "nowhere" })).rejects.toThrow(/not a folder/);
  await expect(history(repo, { results, row: "r1" })).rejects.toThrow(/`row`/);
});

test("a raised baseline counts no gain twice, and a missing result is named", async () => {
  const repo = repository(
    { ...CONFIG, "p.csv": model(10), "best.csv": model(10) },
    { "p.csv": model(8) },
    { "p.csv": model(4), "best.csv": model(8) },
    { "p.csv": model(3) },
  );
  expect(points(await trace(repo, { results: await saveResults(repo, { baseline: "best.csv" }) }))).toEqual([
    null,
    4,
    1,
  ]);

  const results = await saveResults(repo);
  expect((await history(repo, { results })).leftOut).toEqual([]);
  rmSync(join(results, "1.json"));
  const { evaluations, leftOut } = await history(repo, { results });
  expect([points(evaluations[0]), leftOut.map(({ name }) => name)]).toEqual([
    [null, 1],
    [repo.git("rev-parse", "--short=7", "HEAD^")],
  ]);
});
