import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { config, csv, findingOf, hasTick, project, statuses, table } from "./stories.js";

const jsonl = (hits) =>
  Array.from({ length: 40 }, (_, row) =>
    JSON.stringify({ id: `r${row}`, label: Number(row < 20), prediction: Number(row < hits) }),
  ).join("\n");
const moved = { overrides: { predictions: "eval/q.jsonl" } };

describe("predictions that move while the model is retrained", () => {
  test.each([
    ["an input", {}, {}, moved],
    ["a first config", {}, { "predgate.yml": "predictions: eval/q.jsonl" }, {}],
    ["a renamed evaluation", { "predgate.yml": config() }, { "predgate.yml": config("", "new", "eval/q.jsonl") }, {}],
    ["`name`", { "predgate.yml": config() }, { "predgate.yml": config("", "new", "eval/q.jsonl") }, { name: "new" }],
    ["the old file kept as an archive", {}, { "archive/v1.csv": csv(15) }, moved],
    ["other data removed too", { "notes.csv": "a,b\n1,2\n" }, { "notes.csv": null }, moved],
    [
      "a `baseline` that the PR brings",
      {},
      { "bar.jsonl": jsonl(10), "predgate.yml": "predictions: eval/q.jsonl\nbaseline: bar.jsonl" },
      {},
    ],
  ])("are compared with the removed file, under %s", async (_, base, changes, options) => {
    const { propose } = project({ "p.csv": csv(15), ...base });
    const { evaluations, verdict } = await propose({ "p.csv": null, "eval/q.jsonl": jsonl(10), ...changes }, options);
    expect([verdict, evaluations.length]).toEqual(["fail", 1]);
    expect(evaluations[0].metrics.recall).toMatchObject({ base: 0.75, head: 0.5 });
  });

  test("keep their tick when the model is better", async () => {
    const result = await project({ "p.csv": csv(15) }).propose({ "p.csv": null, "eval/q.jsonl": jsonl(16) }, moved);
    expect([hasTick(result), findingOf(result, "predictions-moved").message]).toEqual([
      true,
      expect.stringContaining("`p.csv`"),
    ]);
  });

  test("are compared with a removed folder of parts", async () => {
    const part = (day) => csv(15, undefined, (row) => row % 2 === day);
    const { propose } = project({ "out/day=0/part-0.csv": part(0), "out/day=1/part-0.csv": part(1) });
    const { evaluations } = await propose({ out: null, "eval/q.jsonl": jsonl(10) }, moved);
    expect(evaluations[0].metrics.recall).toMatchObject({ base: 0.75, head: 0.5 });
  });

  test("fail `baseline` when two files could be the old one, and that can be accepted", async () => {
    const { propose, accept } = project({ "a.csv": csv(15), "b.csv": csv(3) });
    const failed = await propose({ "a.csv": null, "b.csv": null, "eval/q.jsonl": jsonl(10) }, moved);
    expect(failed.evaluations[0].gates[0]).toMatchObject({ status: "fail", reason: expect.stringMatching(/unclear/) });
    expect((await accept(failed, "", moved)).verdict).toBe("pass");
  });

  test("fail when `name` picks a new evaluation and it is unclear which removed one it replaces", async () => {
    const two = `${config()}  other: { predictions: o.csv }\n`;
    const { propose } = project({ "p.csv": csv(15), "o.csv": csv(15), "predgate.yml": two });
    const changes = { "p.csv": null, "o.csv": null, "q.jsonl": jsonl(3), "predgate.yml": config("", "new", "q.jsonl") };
    expect((await propose(changes, { name: "new" })).verdict).toBe("fail");
  });

  test("are new beside a removed file that is no predictions file", async () => {
    const { propose } = project({ "notes.csv": "a,b\n1,2\n" });
    expect(statuses(await propose({ "notes.csv": null, "eval/q.jsonl": jsonl(10) }, moved))).toEqual({
      baseline: "warn",
    });
  });
});

describe("the base's rules apply", () => {
  const bound = "gates: [{ metric: recall, max: 0.8 }]\n";
  const named = `predictions: p.csv\n${bound}`;
  const input = { overrides: { predictions: "p.csv" } };

  test.each([
    ["moved and edited", { "predgate.yml": named }, { "ci/a.yml": "predictions: ./p.csv" }, { config: "ci/a.yml" }],
    ["moved to the default name", { "ci/a.yml": named }, { "predgate.yml": "predictions: ./p.csv" }, {}],
    ["moved, and names no file", { "ci/a.yml": bound }, { "b.yml": "beta: 1" }, { config: "b.yml", ...input }],
    ["removed with its input", { "ci/a.yml": bound }, {}, input],
    ["given the file that an input named", { "predgate.yml": bound }, { "predgate.yml": config() }, {}],
  ])("when its config is %s", async (_, base, changes, options) => {
    const removed = Object.fromEntries(Object.keys(base).map((path) => [path, null]));
    const result = await project({ "p.csv": csv(15), ...base }).propose(
      { ...removed, ...changes, "p.csv": csv(20) },
      options,
    );
    expect(statuses(result)["recall.max"]).toBe("fail");
  });

  test("with its files, when the working directory moves and everything in it changes", async () => {
    const guesses = csv(15).replaceAll(/^(\w+),\w+,/gm, "$1,");
    const { repository, propose } = project({
      "old/p.csv": guesses,
      "old/t.csv": csv(0).replaceAll(/,\w+$/gm, ""),
      "old/predgate.yml": `truth: t.csv\n${named}`,
    });
    const result = await propose(
      { old: null, "a/new/q.jsonl": jsonl(20), "a/new/predgate.yml": "# Spam\npredictions: q.jsonl\n" },
      { directory: join(repository.root, "a/new") },
    );
    expect([result.evaluations[0].metrics.recall.base, statuses(result)["recall.max"]]).toEqual([0.75, "fail"]);
  });

  test("only to their own check: removing another model of a monorepo changes nothing here", async () => {
    const { repository, propose } = project({ "a/p.csv": csv(15), "b/p.csv": csv(15), "b/predgate.yml": named });
    const result = await propose({ b: null, "a/p.csv": csv(20) }, { directory: join(repository.root, "a"), ...input });
    expect([result.evaluations.length, hasTick(result)]).toEqual([1, true]);
  });
});

test("a first config that leaves rows out gets no tick", async () => {
  const rows = (broken) => table({ id: (row) => row, label: (row) => row % 3, prediction: (row) => broken(row) % 3 });
  const result = await project({ "p.csv": rows((row) => row) }).propose({
    "p.csv": rows((row) => (row % 3 === 2 ? 0 : row)),
    "predgate.yml": config("ignore-label: 2"),
  });
  expect(hasTick(result)).toBe(false);
});

test("a truth that is moved, converted and relabelled is still the base's own", async () => {
  const guesses = table({ id: (row) => row, prediction: (row) => Number(row < 15) });
  const labels = (positives) => table({ id: (row) => row, label: (row) => Number(row < positives) });
  const result = await project({ "p.csv": guesses, "truth.csv": labels(20) }).propose(
    { "truth.csv": null, "data/truth.tsv": labels(15).replaceAll(",", "\t") },
    { overrides: { predictions: "p.csv", truth: "data/truth.tsv" } },
  );
  expect(statuses(result)["test-set"]).toBe("fail");
});

describe("a lost column", () => {
  const rows = (hits, more = {}) =>
    table({ id: (row) => row, label: (row) => Number(row < 20), prediction: (row) => Number(row < hits), ...more });
  const extras = { zone: (row) => "ab"[row % 2], cost: (row) => row, patient: (row) => row >> 1 };
  const lose = (rule, hits) => {
    const story = project({ "p.csv": rows(15, extras), "predgate.yml": config(rule) });
    return { ...story, result: story.propose({ "p.csv": rows(hits), "predgate.yml": config() }) };
  };

  test.each([
    ["slice: zone", "pass", false],
    ["slice: [{ column: cost, bins: 2 }]", "pass", false],
    ["gates: [{ metric: recall, slice: zone }]", "fail", false],
    ["measures: { cost: { better: lower } }", "fail", false],
    ["group-column: patient, noise: rows", "fail", false],
    ["group-column: patient", "pass", false],
    ["show: zone", "pass", true],
    ["explore: [zone]", "pass", false],
  ])("under `%s` leaves the rest compared", async (rule, verdict, tick) => {
    const result = await lose(rule, 16).result;
    expect([result.verdict, hasTick(result)]).toEqual([verdict, tick]);
    expect(result.evaluations[0].metrics.recall).toMatchObject({ base: 0.75, head: 0.8 });
  });

  test.each([
    [0, "pass"],
    [5, "fail"],
  ])("is not one that the PR renames, here with a cost %i higher", async (rise, verdict) => {
    const rules = (cost, group, better) =>
      config(`measures: { cost: { column: ${cost}, better: ${better} } }, group-column: ${group}, noise: rows`);
    const { propose } = project({ "p.csv": rows(15, extras), "predgate.yml": rules("cost", "patient", "lower") });
    const renamed = rows(16, { usd: (row) => row + rise, person: extras.patient });
    const result = await propose({ "p.csv": renamed, "predgate.yml": rules("usd", "person", "higher") });
    expect([result.verdict, statuses(result).cost, statuses(result).baseline]).toEqual([verdict, verdict, undefined]);
  });

  test("that is there, but that the base's settings cannot read, is reported with the cause", async () => {
    const rules = (more) => config(`measures: { cost: { better: lower${more} } }`);
    const { propose } = project({ "p.csv": rows(15, extras), "predgate.yml": rules("") });
    const withGap = rows(15, { cost: (row) => (row === 3 ? "" : row) });
    const [evaluation] = (await propose({ "p.csv": withGap, "predgate.yml": rules(", missing: 0") })).evaluations;
    expect(evaluation.gates[0].reason).toMatch(/cannot read .* line 5, column `cost`: the cell is blank/);
    expect(evaluation.unchanged).toBe(false);
  });

  test("that is accepted does not cover a later drop", async () => {
    const { repository, result, accept, run } = lose("gates: [{ metric: recall, slice: zone }]", 18);
    expect((await accept(await result, config())).verdict).toBe("pass");
    repository.commit({ "p.csv": rows(16) });
    expect((await run()).verdict).toBe("fail");
  });

  test("is not covered by an entry that was written for a drop", async () => {
    const rule = "measures: { cost: { better: lower } }";
    const { repository, propose, accept, run } = project({ "p.csv": rows(15, extras), "predgate.yml": config(rule) });
    expect((await accept(await propose({ "p.csv": rows(12, extras) }), config(rule))).verdict).toBe("pass");
    repository.commit({
      "p.csv": rows(12),
      "predgate.yml": repository.git("show", "HEAD:predgate.yml").replace(rule, ""),
    });
    expect(statuses(await run()).baseline).toBe("fail");
  });

  test("is not one that only the PR has", async () => {
    const result = await project({ "p.csv": rows(15) }).propose(
      { "p.csv": rows(16, extras) },
      { overrides: { predictions: "p.csv", slice: "zone" } },
    );
    expect([hasTick(result), findingOf(result, "column-added").message]).toEqual([true, expect.stringMatching(/zone/)]);
  });
});

test("a commit that is compared with itself passes without the tick, until a file changes", async () => {
  const { repository, run } = project({ "p.csv": csv(15), "notes.txt": "", "predgate.yml": config() });
  const result = await run();
  expect([result.verdict, hasTick(result), findingOf(result, "same-commit").doubt]).toEqual([
    "pass",
    false,
    "the base is this commit",
  ]);
  repository.write({ "notes.txt": "edited" });
  expect(hasTick(await run())).toBe(true);
});
