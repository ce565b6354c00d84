import { createRequire, syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { renderMarkdown } from "@predgate/report";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { config, csv, findingOf, hasTick, project, statuses, table } from "./stories.js";

const NOTES = { "notes.txt": "x" };
const rows = (hits, more = {}) =>
  table({ id: (row) => `r${row}`, label: (row) => Number(row < 20), prediction: (row) => Number(row < hits), ...more });
const seeds = (count) =>
  `seed,${csv(15).split("\n")[0]}\n${[1, 2, 3]
    .slice(0, count)
    .map((seed) =>
      csv(14 + seed)
        .replace(/.*\n/, "")
        .replace(/^r/gm, `${seed},r`),
    )
    .join("")}`;
const isUntouched = ({ evaluations }) => evaluations[0]?.untouched === true;

test.each([
  ["a raised baseline", "baseline: bar.csv", { "bar.csv": csv(19) }],
  ["a baseline that is gone", "baseline: gone.csv", {}],
  ["a reference that is missed", "reference: bar.csv", { "bar.csv": csv(19) }],
  ["a bound that is missed", "gates: [{ metric: recall, min: 0.99 }]", {}],
  ["a gate on an undefined metric", "gates: [{ metric: roc_auc }]", {}],
  ["a slice with no column", "slice: zone", {}],
  ["too few runs", "noise: runs", {}],
  ["a tolerance over 1", "tolerance: 5", {}],
  ["a cost with no direction", "measures: { latency: {} }", { "p.csv": rows(15, { latency: (row) => row }) }],
  ["a malformed entry", "", { ".predgate/accept/old.yml": "worst: [" }],
])("after %s, a PR that touches no model gets its tick and its metrics", async (_, rule, files) => {
  const result = await project({ "p.csv": csv(15), "predgate.yml": config(rule), ...files }).propose(NOTES);
  expect([result.errors, isUntouched(result), hasTick(result)]).toEqual([[], true, true]);
  expect(result.evaluations[0].metrics.recall.head).toBe(0.75);
  expect(renderMarkdown(result).trim()).not.toContain("\n");
});

test("a file that was merged unreadable stops only the PRs that change it, and a faulty flag is still an error", async () => {
  const broken = "id,label,prediction\nr1,1,\n";
  const { propose, run } = project({ "p.csv": broken, "predgate.yml": config() });
  expect((await run()).verdict).toBe("error");
  expect(hasTick(await propose(NOTES))).toBe(true);
  expect((await propose({ "p.csv": `${broken}r2,1,\n` })).verdict).toBe("error");
  const sound = project({ "p.csv": csv(15), "predgate.yml": config() });
  for (const overrides of [{ tolerance: 5 }, { slice: "zone" }, { "label-column": "answer" }])
    expect((await sound.propose(NOTES, { overrides })).verdict).toBe("error");
});

describe("under a baseline that main misses", () => {
  const plugin = "import './lib/a.mjs'; export default { name: 'own', diagnose: () => [] }";
  const settings = config("baseline: bar.csv, sources: [model.py], plugins: { ./own.mjs: {} }");
  const zone = { zone: (row) => row % 2 };
  const helpers = { "lib/a.mjs": "import './b.mjs'", "lib/b.mjs": "" };
  const files = {
    ...helpers,
    "p.csv": rows(15, zone),
    "bar.csv": rows(19, zone),
    "own.mjs": plugin,
    "predgate.yml": settings,
  };
  const [header, ...lines] = files["p.csv"].trim().split("\n");
  const entry = "evaluation: spam\ndigest: v1-00\nreason: Meant\n";

  test.each([
    ["saves the same rows in another order", { "p.csv": [header, ...lines.toReversed()].join("\r\n") }, true],
    ["changes a row", { "p.csv": rows(16, zone) }, false],
    ["changes a column that is not read", { "p.csv": rows(15, { zone: (row) => row % 3 }) }, false],
    ["changes the baseline", { "bar.csv": rows(15, zone) }, false],
    ["changes a local plugin", { "own.mjs": `${plugin};` }, false],
    ["changes a file that the plugin imports", { "lib/b.mjs": ";" }, false],
    ["adds a script beside those", { "lib/c.mjs": ";" }, true],
    ["changes a setting", { "predgate.yml": settings.replace("model.py", "other.py") }, false],
    ["adds an entry", { ".predgate/accept/a.yml": entry }, false],
    ["adds another model's entry", { ".predgate/accept/a.yml": entry.replace("spam", "ham") }, true],
  ])("a PR that %s", async (_, changes, untouched) => {
    const result = await project(files).propose(changes);
    expect([isUntouched(result), result.verdict]).toEqual([untouched, untouched ? "pass" : "fail"]);
  });

  test("stale predictions still withhold the tick", async () => {
    const result = await project(files).propose({ "model.py": "2" });
    expect([result.verdict, isUntouched(result), hasTick(result)]).toEqual(["pass", true, false]);
  });

  test.each([
    ["in an input", (file) => `with:\n  predictions: ${file}\n`],
    ["in a matrix", (file) => `matrix:\n  file: [${file}]\nwith:\n  predictions: \${{ matrix.file }}\n`],
  ])("a workflow that names other predictions %s has touched the model", async (_, naming) => {
    const workflow = (file, action = "v1") => ({
      ".github/workflows/gate.yml": `uses: actions/checkout@${action}\n${naming(file)}  baseline: bar.csv\n`,
    });
    const { propose } = project({
      "good.csv": csv(19),
      "bad.csv": csv(10),
      "bar.csv": csv(19),
      ...workflow("good.csv"),
    });
    const overrides = { predictions: "bad.csv", baseline: "bar.csv" };
    expect((await propose(workflow("bad.csv"), { overrides })).verdict).toBe("fail");
    const bumped = await propose(workflow("good.csv", "v2"), { overrides: { ...overrides, predictions: "good.csv" } });
    expect(isUntouched(bumped)).toBe(true);
  });
});

test("a PR that only mends a rule passes, and one that also gets worse does not", async () => {
  const { propose } = project({ "p.csv": csv(15), "predgate.yml": config("tolerance: 5") });
  const mended = { "predgate.yml": config("tolerance: 50%") };
  expect((await propose(mended)).verdict).toBe("pass");
  expect(statuses(await propose({ ...mended, "p.csv": csv(13) })).recall).toBe("fail");
});

test.each([
  ["a cost with no direction", "measures: { latency: {} }"],
  ["a reference's tolerance over 1", "reference: main, reference-tolerance: 10"],
])("a PR cannot add %s, and one that mends it passes", async (_, rule) => {
  const [sound, faulty] = [config("reference: main"), config(rule)].map((text) => ({ "predgate.yml": text }));
  const predictions = { "p.csv": rows(15, { latency: (row) => row }) };
  expect((await project({ ...predictions, ...sound }).propose(faulty)).verdict).toBe("error");
  expect((await project({ ...predictions, ...faulty }).propose(sound)).verdict).toBe("pass");
});

test("a PR is stopped if the next one could not be checked", async () => {
  const noisy = project({ "p.csv": seeds(3), "predgate.yml": config("run-column: seed, noise: runs, tolerance: 0.5") });
  expect((await noisy.propose({ "p.csv": seeds(2) })).errors[0].message).toMatch(/Once this is merged.*3 runs/);

  const { repository, propose, run } = project({ "p.csv": csv(15), "predgate.yml": config() });
  await propose({ ".gitignore": "p.csv", "p.csv": null });
  repository.write({ "p.csv": csv(16) });
  expect((await run({ base: "main" })).errors[0].message).toMatch(/git does not track/);
});

test("a new config beside the old one is judged by the old one's rules for the same predictions", async () => {
  const old = `${config("gates: [{ metric: recall, max: 0.8 }]")}  other: { predictions: o.csv }\n`;
  for (const path of ["predgate.yml", "ci/old.yml"]) {
    const { propose } = project({ "p.csv": csv(15), "o.csv": csv(15), [path]: old });
    const result = await propose({ "p.csv": csv(20), "ci/new.yml": "predictions: p.csv" }, { config: "ci/new.yml" });
    expect([result.evaluations.length, statuses(result)["recall.max"]]).toEqual([1, "fail"]);
  }
});

test("outside CI, an absent file that git ignores skips its evaluation, if another runs", async () => {
  const both = `${config()}  big: { predictions: ci/pr.csv, baseline: ci/base.csv }\n`;
  const { propose, run } = project({ "p.csv": csv(15), "predgate.yml": both, ".gitignore": "ci/" });
  vi.stubEnv("CI", "");
  const result = await propose({ "p.csv": csv(16) });
  expect([result.verdict, hasTick(result), result.evaluations[1].findings[0].code]).toEqual([
    "pass",
    false,
    "predictions-absent",
  ]);
  expect((await run({ name: "big" })).verdict).toBe("error");
  vi.stubEnv("CI", "true");
  expect((await run()).verdict).toBe("error");
  vi.stubEnv("CI", "");
  expect((await propose({ ".gitignore": "" })).verdict).toBe("error");
});

test("with slices, measures, a reference and a dropped column, the PR's file is opened twice and plugins load once", async () => {
  // Long names make the file too large to be a Git LFS pointer, which would be looked into once more.
  const columns = { zone: (row) => "zone".repeat(8) + (row % 2), cost: (row) => row, shop: (row) => row % 3 };
  const rules = (slices) =>
    config(`slice: [${slices}], measures: { cost: { better: lower } }, reference: v1, plugins: { ./own.mjs: {} }`);
  const { repository, propose } = project({
    "p.csv": rows(15, columns),
    "predgate.yml": rules("zone, shop"),
    "own.mjs": "export default () => { globalThis.pluginLoads++; return { name: 'own', diagnose: () => [] } }",
  });
  repository.git("tag", "v1");
  const open = vi.spyOn(createRequire(import.meta.url)("node:fs"), "readFileSync");
  syncBuiltinESMExports();
  onTestFinished(() => {
    open.mockRestore();
    syncBuiltinESMExports();
  });
  vi.stubGlobal("pluginLoads", 0);
  const { shop: _, ...kept } = columns;
  const result = await propose({ "p.csv": rows(16, kept), "predgate.yml": rules("zone") });
  expect([statuses(result)["cost@reference"], findingOf(result, "column-lost").severity]).toEqual(["pass", "warning"]);
  const opens = open.mock.calls.filter(([path]) => path === join(repository.root, "p.csv"));
  expect([opens.length, globalThis.pluginLoads]).toEqual([2, 1]);
});

test.each([
  ["tolerance: 6", "tolerance: 0.9"],
  ["gates: [{ metric: f1, tolerance: 6 }, { metric: recall, tolerance: 6 }]", "tolerance: 0.9"],
])("a retraining that also mends `%s` is held to six points, whatever it sets", async (before, after) => {
  const { propose } = project({ "p.csv": csv(15), "predgate.yml": config(before) });
  const retrain = async (hits) => (await propose({ "p.csv": csv(hits), "predgate.yml": config(after) })).verdict;
  expect([await retrain(14), await retrain(13)]).toEqual(["pass", "fail"]);
});
