import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { fromJSONSchema } from "zod";
import schema from "../../../schemas/history.schema.json" with { type: "json" };
import { ROOT } from "../../../test/support/cli.js";
import { renderHistoryHtml, renderHistoryMarkdown, renderHistoryText } from "../src/index.js";
import { CONFIG, history, model, points, repository, trace } from "./repositories.js";

const example = (path) => readFileSync(join(ROOT, "examples", path), "utf8");
const numbers = (metrics) =>
  Object.fromEntries(
    Object.entries(metrics).map(([id, { base, head, delta, interval }]) => [id, { base, head, delta, interval }]),
  );
const versions = (...rows) =>
  rows.map((each, at) => ({
    ...(at === 0 && CONFIG),
    "p.csv": `id,label,prediction\n${each.split(" ").join("\n")}\n`,
  }));

test.each([
  ["breast-cancer", "csv", { positive: "malignant" }],
  ["overlaid-digits", "jsonl", { task: "multilabel" }],
  ["entities", "conll", { task: "spans" }],
  ["doc-search", "run", { task: "retrieval", truth: "qrels.txt" }],
  ["shelves", "json", { task: "detection", truth: "truth.json" }],
  ["demand", "csv", { task: "quantiles" }],
  ["order-questions", "jsonl", { task: "answers" }],
])("a step of %s has the numbers of a comparison", async (name, ending, settings) => {
  const file = `p.${ending}`;
  const [base, head] = ["base", "pr"].map((side) => example(`${name}/${side}.${ending}`));
  const truth = settings.truth && { [settings.truth]: example(`${name}/${settings.truth}`) };
  const traced = await history(repository({ [file]: base, ...truth }, { [file]: head }), {
    overrides: { ...settings, predictions: file },
  });
  const options = { directory: join(ROOT, "examples", name), overrides: settings };
  const [{ metrics, gates }] = (await compareFiles(`base.${ending}`, `pr.${ending}`, options)).evaluations;
  const [{ steps, metric }] = traced.evaluations;
  expect(numbers(steps[1].metrics)).toEqual(numbers(metrics));
  expect(metric).toBe(gates[0].metric);
  expect(fromJSONSchema(schema).safeParse(traced).error).toBeUndefined();
});

test("a version that has no value for a metric hides no drop from its chained change", async () => {
  const [right, none, half] = ["a,1,1 b,1,1 c,0,0 d,0,0", "a,1,0 b,1,0 c,0,0 d,0,0", "a,1,1 b,1,1 c,0,1 d,0,1"];
  expect((await trace(repository(...versions(right, none, half)))).chained.precision).toBe(-0.5);
  expect((await trace(repository(...versions(right, none, half, right)))).chained.precision).toBe(0);
});

test("a harder test set is not a worse model, and `values` are those of the whole set", async () => {
  const repo = repository({ ...CONFIG, "p.csv": model(0, { from: 100 }) }, { "p.csv": model(50, { to: 180 }) });
  const { steps, costliest, chained } = await trace(repo);
  const [{ metrics }] = (await evaluateFile("p.csv", { directory: repo.root })).evaluations;
  expect(steps[1]).toMatchObject({ testSet: "changed", rows: 180, metrics: { recall: { delta: 0 } } });
  expect(steps[1].values).toEqual(Object.fromEntries(Object.entries(metrics).map(([id, { head }]) => [id, head])));
  expect([costliest, chained.recall]).toEqual([null, 0]);
});

test("versions that share no rows have no change, and the next pairs with the newer", async () => {
  const evaluation = await trace(
    repository(
      { ...CONFIG, "p.csv": model(0, { from: 200, to: 300 }) },
      { "p.csv": model(50) },
      { "p.csv": model(52) },
    ),
  );
  expect(points(evaluation)).toEqual([null, null, -2]);
  expect(evaluation.steps[1]).toMatchObject({ unpaired: expect.any(String), values: { recall: 0.5 } });
});

test("one version that saved scores as labels does not make the later ones a regression", async () => {
  const slip = model(0).replace(/,(\d)\n/g, ",0.$11\n");
  const evaluation = await trace(
    repository({ ...CONFIG, "p.csv": model(5) }, { "p.csv": slip }, { "p.csv": model(6) }, { "p.csv": model(9) }),
  );
  expect([evaluation.metric, points(evaluation).at(-1)]).toEqual(["f1", -3]);
});

test("the costliest step of a loss is its largest rise, and a gate that is off is passed over", async () => {
  const regression = await trace(
    repository(...versions("a,1.5,1.6 b,2.5,2.2", "a,1.5,3.6 b,2.5,2.2", "a,1.5,1.5 b,2.5,2.4")),
  );
  expect([regression.costliest, regression.alwaysWrong, regression.unstable]).toEqual([1, [], []]);
  const config = { "predgate.yml": "predictions: p.csv\ngates:\n  - { metric: f1, level: off }\n" };
  expect((await trace(repository({ ...config, "p.csv": model(1) }))).metric).toBe("recall");
});

test("today's measures and slices cost an old version only what it lacks", async () => {
  const config = "predictions: p.csv\nslice: country\nmeasures: { ms: { better: lower } }\n";
  const timed = (missed, ms) =>
    model(missed, { header: "id,label,prediction,ms,country" }).replace(/(\d)\n/g, `$1,${ms},BR\n`);
  const evaluation = await trace(
    repository(
      { ...CONFIG, "p.csv": model(10) },
      { "predgate.yml": config, "p.csv": timed(12, 5) },
      { "p.csv": timed(12, 8) },
    ),
  );
  expect(points(evaluation)).toEqual([null, -2, 0]);
  expect([evaluation.steps.map(({ values }) => values.ms), evaluation.chained.ms]).toEqual([[undefined, 5, 8], 3]);
});

test("rows are followed by id, through new orders, absences and corrected labels", async () => {
  const repo = repository(
    ...versions(
      "ok,0,0 never,1,0 shaky,1,1 away,1,1 relabelled,1,1 once,1,1",
      "shaky,1,0 ok,0,0 never,1,0 relabelled,0,1 once,1,1 later,1,0",
      "never,1,0 away,1,0 shaky,1,1 ok,0,0 relabelled,1,1 once,1,0 later,1,0",
      "never,1,0 away,1,0 shaky,1,0 ok,0,0 relabelled,0,1 once,1,0 later,1,0 new,1,0",
    ),
  );
  const { alwaysWrong, unstable } = await trace(repo);
  expect(alwaysWrong.map(({ id, versions }) => [id, versions])).toEqual([
    ["never", 4],
    ["later", 3],
  ]);
  expect(unstable).toEqual([{ id: "shaky", truth: "1", output: "0", flips: 3 }]);

  const told = async (row) =>
    (await trace(repo, { row })).row.map(({ step, output, change }) => [step, output, change]);
  expect(await told("shaky")).toEqual([
    [0, "1", null],
    [1, "0", "broken"],
    [2, "1", "fixed"],
    [3, "0", "broken"],
  ]);
  expect((await told("away")).map(([step]) => step)).toEqual([0, 2, 3]);
  expect((await told("relabelled")).map(([, , change]) => change)).toEqual([null, null, null, null]);
  await expect(told("nobody")).rejects.toThrow(/`nobody`/);
});

test("a corrected label changes the test set, and is not the model's doing", async () => {
  const { steps, costliest } = await trace(
    repository(...versions("a,1,1 b,1,1 c,0,0 d,0,0", "a,1,1 b,1,1 c,0,0 d,1,0")),
  );
  expect([steps[1].testSet, steps[1].metrics.recall.delta, steps[1].values.recall, costliest]).toEqual([
    "changed",
    0,
    2 / 3,
    null,
  ]);
});

test("without ids a row is its number, also after rows are appended", async () => {
  const labels = [..."1101001101011010011101001011"];
  const file = (length, ...wrong) => ({
    "p.csv": `label,prediction\n${labels
      .slice(0, length)
      .map((label, at) => `${label},${wrong.includes(at + 1) ? 1 - label : label}\n`)
      .join("")}`,
  });
  const repo = repository({ ...CONFIG, ...file(25, 2) }, file(25, 2, 3), file(28, 2, 28));
  const { alwaysWrong, unstable, row } = await trace(repo, { row: "3" });
  expect([alwaysWrong, unstable].map((rows) => rows.map(({ id }) => id))).toEqual([["row 2"], ["row 3"]]);
  expect(row.map(({ change }) => change)).toEqual([null, "broken", "fixed"]);
});

test("a measure has wrong rows only if it is all passes and failures", async () => {
  const scored = (...cells) => ({ "p.csv": `id,passed\n${cells.map((cell, at) => `r${at},${cell}\n`).join("")}` });
  const config = { "predgate.yml": "predictions: p.csv\nmeasures: { passed: {} }\n" };
  const lists = async (...commits) => {
    const { alwaysWrong, unstable } = await trace(repository(config, ...commits));
    return [alwaysWrong, unstable].map((rows) => rows.map(({ id }) => id));
  };
  expect(await lists(scored(1, 0, 1), scored(1, 0, 0), scored(1, 0, 1))).toEqual([["r1"], ["r2"]]);
  expect(await lists(scored(5, 2, 4), scored(5, 2, 3), scored(5, 2, 4))).toEqual([[], []]);
});

test("at most 1,000 rows are listed", async () => {
  const repo = repository({ ...CONFIG, "p.csv": model(1200, { to: 3000 }) }, { "p.csv": model(1100, { to: 3000 }) });
  expect((await trace(repo)).alwaysWrong).toHaveLength(1000);
});

const answers = (answer) =>
  ["Where does SECRET live?", "Who is SECRET?"]
    .map((id) => `${JSON.stringify({ id, label: "SECRET St", prediction: answer.replace(" ", "_") })}\n`)
    .join("");

test("under `quote: false` no format has a row's text, nor one from an error", async () => {
  const config = { "predgate.yml": "predictions: p.jsonl\ntask: answers\n" };
  const repo = repository(
    { ...config, "p.jsonl": answers("SECRET one") },
    { "p.jsonl": answers("SECRET two") + answers("SECRET two") },
    { "p.jsonl": answers("SECRET three") },
  );
  expect(JSON.stringify(await history(repo))).toMatch(/SECRET_three/);
  const hidden = await history(repo, { overrides: { quote: false } });
  expect([hidden.evaluations[0].alwaysWrong.length, points(hidden.evaluations[0])[1]]).toEqual([2, "error"]);
  for (const render of [JSON.stringify, renderHistoryText, renderHistoryMarkdown, renderHistoryHtml]) {
    expect(await render(hidden)).not.toMatch(/secret/i);
  }
});

test("a truth that git does not track serves every version, and is not quoted", async () => {
  const predictions = (...cells) => ({
    "p.csv": `id,prediction\n${cells.map((cell, row) => `r${row},${cell}\n`).join("")}`,
  });
  const config = { "predgate.yml": "predictions: p.csv\ntruth: t.csv\n" };
  const repo = repository({ ...config, ...predictions(1, 1, 0) }, predictions(1, 0, 0));
  repo.write({ "t.csv": "id,label\nr0,1\nr1,1\nr2,0\n" });
  const evaluation = await trace(repo);
  expect([points(evaluation), evaluation.quoted]).toEqual([[null, -50], false]);
});

test.each([
  ["one class", { a: "x" }],
  ["every class", { a: "x", b: "y", c: "z" }],
])("renaming %s is neither a gain nor a loss", async (_, names) => {
  const file = (rename) => {
    const rows = Array.from({ length: 90 }, (_, row) => [row, row % 3, (row + Number(row < 9)) % 3]);
    const cells = rows.map(([row, ...labels]) => [`r${row}`, ...labels.map((label) => rename("abc"[label]))]);
    return { "p.csv": `id,label,prediction\n${cells.join("\n")}\n` };
  };
  const { steps } = await trace(
    repository(
      { ...CONFIG, ...file(String) },
      file((label) => names[label] ?? label),
    ),
  );
  expect([steps[1].metrics.f1.delta ?? 0, steps[1].testSet]).toEqual([0, "changed"]);
  expect(steps[1].values.f1).toBeCloseTo(0.9);
});
