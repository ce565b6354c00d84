import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { config, csv, findingOf, hasTick, project, statuses, table } from "./stories.js";

const RULES = "tolerance: 0.06, reference: v1, reference-tolerance: 0.11";

/** Tag v1 finds 18 of the 20 positive rows, and main finds `hits`. */
function drifted(hits, rules = RULES, atTag = { "p.csv": csv(18), "predgate.yml": config() }) {
  const story = project(atTag);
  story.repository.git("tag", "v1");
  const gone = Object.fromEntries(Object.keys(atTag).map((path) => [path, null]));
  story.repository.commit({ ...gone, "p.csv": csv(hits), "predgate.yml": config(rules) });
  return story;
}

const gateOf = ({ evaluations }, name) => evaluations[0].gates.find((gate) => gate.name === name);

test.each([
  ["within both tolerances", 17, 16, "warn", "tolerance"],
  ["past the reference's tolerance", 16, 15, "fail", undefined],
  ["where the base already misses it", 14, 13, "fail", undefined],
  ["that the PR partly mends", 13, 14, "warn", "base-misses-too"],
  ["where the base misses it, and the PR is far worse still", 14, 12, "fail", undefined],
])("a drop %s", async (_, base, head, status, excuse) => {
  const gate = gateOf(await drifted(base).propose({ "p.csv": csv(head) }), "recall@reference");
  expect(gate).toMatchObject({ kind: "reference", reference: "v1", status, base: 0.9, head: head / 20 });
  expect(gate.excuse).toBe(excuse);
});

test("each gate's own tolerance is the default, and bounds are not repeated", async () => {
  const rules = "reference: v1, tolerance: 0.5, gates: [{ metric: recall, tolerance: 0.06, min: 0.1 }]";
  const found = statuses(await drifted(17, rules).propose({ "p.csv": csv(16) }));
  expect(Object.entries(found).filter(([name]) => name.includes("@"))).toEqual([
    ["f1@reference", "warn"],
    ["recall@reference", "fail"],
  ]);
});

test("an accepted drift leaves main green", async () => {
  const { propose, accept, merge } = drifted(16);
  expect((await accept(await propose({ "p.csv": csv(15) }), config(RULES))).verdict).toBe("pass");
  expect((await merge()).verdict).toBe("pass");
  expect((await propose({ "notes.txt": "x" })).verdict).toBe("pass");
});

test.each([
  ["changing the setting", { "predgate.yml": config(RULES.replace("v1", "main")) }],
  ["removing the setting", { "predgate.yml": config("tolerance: 0.06") }],
  ["adding a file with the tag's name", { v1: csv(15) }],
])("a PR cannot escape by %s", async (_, changes) => {
  expect(statuses(await drifted(16).propose({ "p.csv": csv(15), ...changes }))["recall@reference"]).toBe("fail");
});

test("the reference is read with its own path, columns and threshold, on the rows that it shares", async () => {
  const old = {
    "old.csv": csv(0, "id,answer,score", (row) => row > 9),
    "predgate.yml": config("label-column: answer, threshold: 0.51", "before", "old.csv"),
  };
  const gate = gateOf(await drifted(16, RULES, old).propose({ "p.csv": csv(15) }), "recall@reference");
  expect(gate).toMatchObject({ base: 0.9, head: 0.5, status: "fail" });
});

test("a reference from before a slice column existed still guards the rest", async () => {
  const zoned = (hits) =>
    table({
      id: (row) => `r${row}`,
      label: (row) => Number(row < 20),
      prediction: (row) => Number(row < hits),
      zone: (row) => row % 2,
    });
  const { repository, propose } = drifted(16);
  repository.commit({
    "p.csv": zoned(16),
    "predgate.yml": config(`${RULES}, gates: [{ metric: recall, slice: zone, tolerance: 1 }]`),
  });
  const result = await propose({ "p.csv": zoned(15) });
  expect(statuses(result)["recall@reference"]).toBe("fail");
  expect(findingOf(result, "reference-partial").message).toMatch(/`v1` lacks the slice `zone`/);
});

test("a reference that shares few rows with the PR says so", async () => {
  const atTag = { "p.csv": csv(18, undefined, (row) => row % 10 === 0), "predgate.yml": config() };
  const result = await drifted(16, RULES, atTag).propose({ "p.csv": csv(17) });
  expect(findingOf(result, "reference-partial").message).toMatch(/`v1` shares only 4 rows/);
});

test("a file is a reference too, and the PR cannot edit it", async () => {
  const settings = config(RULES.replace("v1", "v1.csv"));
  const { propose } = project({ "p.csv": csv(16), "v1.csv": csv(18), "predgate.yml": settings });
  expect(statuses(await propose({ "p.csv": csv(15), "v1.csv": csv(15) }))["recall@reference"]).toBe("fail");
});

test("a reference that is gone fails each PR that changes the model, and no other", async () => {
  const { repository, propose, accept, merge } = drifted(16);
  repository.git("tag", "--delete", "v1");
  expect(hasTick(await propose({ "notes.txt": "x" }))).toBe(true);
  const failed = await propose({ "p.csv": csv(17) });
  expect(statuses(failed).reference).toBe("fail");
  expect((await accept(failed, config(RULES))).verdict).toBe("pass");
  await merge();
  expect(statuses(await propose({ "p.csv": csv(18) })).reference).toBe("fail");
});

test.each([
  ["v9", /reference `v9` cannot be used/],
  ["other.csv", /another test set/],
])("the PR that sets the reference %s must be able to use it", async (name, message) => {
  const result = await project({ "p.csv": csv(16), "predgate.yml": config() }).propose({
    "other.csv": csv(16).replaceAll(/^r/gm, "x"),
    "predgate.yml": config(`reference: ${name}`),
  });
  expect(result.errors[0].message).toMatch(message);
});

test("a regression has a reference, and so does `compare`", async () => {
  const values = (error) => table({ id: (row) => row, y: (row) => row + 0.5, pred: (row) => row + 0.5 + error });
  const { repository } = project({ "v1.csv": values(1), "a.csv": values(1.25), "b.csv": values(1.5) });
  const run = (reference) =>
    compareFiles("a.csv", "b.csv", { directory: repository.root, overrides: { tolerance: 0.3, reference } });
  const result = await run("v1.csv");
  expect([statuses(result).rmse, gateOf(result, "rmse@reference")]).toMatchObject([
    "warn",
    { status: "fail", base: 1, head: 1.5 },
  ]);
  expect((await run("v1")).errors[0].message).toMatch(/no such file.*git ref/);
});

test("a measure whose column was renamed since the reference is read there by its old name", async () => {
  const scores = (column, passes) =>
    table({ id: (row) => row, success: () => false, [column]: (row) => row < passes, ms: () => 5 });
  const measuring = (column, rules = "") =>
    config(`measures: { ok: { column: ${column} }, ms: { better: lower } }, ${rules}`);
  const { repository, propose } = project({ "p.csv": scores("passed", 36), "predgate.yml": measuring("passed") });
  repository.git("tag", "v1");
  repository.commit({ "p.csv": scores("success", 32), "predgate.yml": measuring("success", RULES) });
  const gate = gateOf(await propose({ "p.csv": scores("success", 30) }), "ok@reference");
  expect(gate).toMatchObject({ status: "fail", base: 0.9, head: 0.75 });
});

test("a PR is told if its rules would make the reference fail every later PR", async () => {
  const [header, ...rows] = csv(18).trim().split("\n");
  const seeds = [`${header},seed`, ...[1, 2, 3].flatMap((seed) => rows.map((row) => `${row},${seed}`))].join("\n");
  const { propose } = drifted(18);
  const adopting = (rules) => propose({ "p.csv": seeds, "predgate.yml": config(`run-column: seed, ${rules}`) });
  const warningFor = async (rules) => findingOf(await adopting(rules), "breaks-later-prs")?.message;
  expect(await warningFor(`noise: runs, ${RULES}`)).toMatch(/the reference `v1` cannot be used.*holds 1 run/);
  expect(await warningFor("noise: runs")).toBeUndefined();
  expect(await warningFor(RULES.replace("0.06", "0.05"))).toBeUndefined();
});

const labelsOf = (rows) => `id,label\n${Array.from({ length: rows }, (_, row) => `${row},${row % 2}\n`).join("")}`;
const predictionsOf = (rows) => labelsOf(rows).replace("label", "prediction");

const GROWN = { "t.csv": labelsOf(50), "p.csv": predictionsOf(50) };
const besideTruth = (key, more = "") => config(`truth: t.csv, ${key}: old.csv, ${more}`);
const keeping = (key, files = { "old.csv": predictionsOf(40) }) =>
  project({ "t.csv": labelsOf(40), "p.csv": predictionsOf(40), "predgate.yml": besideTruth(key), ...files });

test.each(["baseline", "reference"])("a PR is told if later PRs could not read the %s file", async (key) => {
  const { propose } = keeping(key);
  const warningFor = async (changes) => {
    const result = await propose(changes);
    const message = findingOf(result, "breaks-later-prs")?.message;
    expect([result.verdict, message && hasTick(result)]).toEqual(["pass", message && false]);
    return message ?? "none";
  };
  expect(await warningFor(GROWN)).toMatch(key === "baseline" ? /no prediction for 10 rows/ : "none");
  expect(await warningFor({ ...GROWN, "old.csv": predictionsOf(50) })).toBe("none");
  expect(await warningFor({ "old.csv": null })).toMatch(/no such file/);
});

test("a PR that renames the prediction column is told to rename it in the reference file too", async () => {
  const { propose } = keeping("reference");
  const v2 = predictionsOf(40).replace("prediction", "v2");
  const renamed = { "p.csv": v2, "predgate.yml": besideTruth("reference", "prediction-column: v2") };
  expect(findingOf(await propose(renamed), "breaks-later-prs").message).toMatch(/no such column/);
  expect(findingOf(await propose({ ...renamed, "old.csv": v2 }), "breaks-later-prs")).toBeUndefined();
});

test("a baseline that is made in CI lets the test set grow", async () => {
  const { repository, propose } = keeping("baseline", { ".gitignore": "old.csv\n" });
  repository.write({ "old.csv": predictionsOf(40) });
  expect(hasTick(await propose(GROWN))).toBe(true);
});

test("a reference file still guards the rows that it shares with a test set that has rolled", async () => {
  const rolled = (text) => text.replace(/^[0-3],.\n/gm, "");
  const [truth, predictions] = [rolled(labelsOf(50)), rolled(predictionsOf(50))];
  const { propose } = keeping("reference", { "old.csv": predictionsOf(40), "t.csv": truth, "p.csv": predictions });
  const gate = gateOf(await propose({ "p.csv": predictions.replace("\n5,1", "\n5,0") }), "recall@reference");
  expect(gate).toMatchObject({ status: "fail", base: 1, head: 17 / 18 });
});

test("a new evaluation needs no reference yet", async () => {
  const two = `${config()}  other: { predictions: q.csv }\n`;
  const { propose } = project({ "p.csv": csv(18), "predgate.yml": config() });
  const result = await propose({ "q.csv": csv(18), "predgate.yml": two }, { overrides: { reference: "main" } });
  expect([result.verdict, result.errors]).toEqual(["pass", []]);
});

test("a reference from before the ids says so once the rows change", async () => {
  const bare = csv(18).replace(/^\w+,/gm, "");
  const { propose } = drifted(18, RULES, { "p.csv": bare, "predgate.yml": config() });
  const reordered = csv(18).replace(/(r0,.*\n)(.*)/s, "$2new,0,0\n$1");
  expect(findingOf(await propose({ "p.csv": reordered }), "reference-expired").message).toMatch(/It has no ids/);
});

test("a PR is told if the reference would no longer guard a measure or a slice", async () => {
  const rows = (more) => table({ id: (row) => row, label: (row) => row % 2, prediction: (row) => row % 2, ...more });
  const [cost, zone] = [(row) => row, (row) => row % 3];
  const rules = (slice, reference = "ref.csv") =>
    config(`reference: ${reference}, measures: { cost: { better: lower } }, gates: [{ metric: f1, slice: ${slice} }]`);
  const whole = rows({ cost, zone });
  const { propose } = project({ "p.csv": whole, "ref.csv": whole, "predgate.yml": rules("zone") });
  const warningFor = async (changes) => findingOf(await propose(changes), "breaks-later-prs")?.message ?? "none";
  expect(await warningFor({ "ref.csv": rows({ zone }) })).toMatch(/the measure `cost`/);
  expect(await warningFor({ "new.csv": rows({ cost }), "predgate.yml": rules("zone", "new.csv") })).toMatch(
    /slice `zone`/,
  );
  expect(await warningFor({ "p.csv": rows({ cost, area: zone }), "predgate.yml": rules("area") })).toMatch(
    /slice `area`/,
  );
  expect(await warningFor({ "new.csv": whole, "predgate.yml": rules("zone", "new.csv") })).toBe("none");
});

test("a reference file expires once the truth has none of its ids, and a tag with no config is read as the base is", async () => {
  const later = (text) => text.replace(/^\d/gm, "x$&");
  const { propose } = keeping("reference", { "old.csv": later(predictionsOf(40)) });
  const result = await propose(GROWN);
  expect([result.verdict, findingOf(result, "reference-expired").severity]).toEqual(["pass", "warning"]);

  const scored = csv(0, "id,label,score");
  const story = drifted(16, "", { "p.csv": scored });
  story.repository.commit({ "p.csv": scored, "predgate.yml": config("threshold: 0.8, reference: v1") });
  const gate = gateOf(await story.propose({ "p.csv": scored.replace("0.97", "0.1") }), "recall@reference");
  expect(gate).toMatchObject({ status: "fail", base: 0.35, head: 0.3 });
});

test("a PR that only replaces a reference that is gone needs no entry", async () => {
  const { propose } = drifted(16, "reference: v0");
  const mended = { "predgate.yml": config("reference: v1") };
  expect((await propose(mended)).verdict).toBe("pass");
  expect(statuses(await propose({ ...mended, "p.csv": csv(17) })).reference).toBe("fail");
});

test.each([
  ["ref.csv", false],
  ["v1", true],
])("a new threshold would move the reference %s with it, unless that has its own", async (reference, keepsTick) => {
  const scores = csv(0, "id,label,score");
  const at = (threshold) => ({
    "predgate.yml": config(`tolerance: 0.2, reference: ${reference}, threshold: ${threshold}`),
  });
  const { repository, propose } = project({ "p.csv": scores, "ref.csv": scores, ...at(0.5) });
  repository.git("tag", "v1");
  const result = await propose(at(0.55));
  expect([hasTick(result), findingOf(result, "breaks-later-prs") === undefined]).toEqual([keepsTick, keepsTick]);
});

test("an accepted drift outlasts a new name for its evaluation", async () => {
  const { propose, accept, merge, repository } = drifted(16);
  await accept(await propose({ "p.csv": csv(15) }), config(RULES));
  await merge();
  repository.commit({ "predgate.yml": repository.git("show", "HEAD:predgate.yml").replace("spam:", "junk:") });
  expect(gateOf(await propose({ "p.csv": csv(14) }), "recall@reference")).toMatchObject({ base: 0.75, status: "warn" });
});

test("where only the reference fails, the listed rows follow that failure", async () => {
  const scores = (judge, cost) => table({ id: (row) => row, judge: (row) => judge - row / 100, cost: () => cost });
  const rules = "measures: { judge: {}, cost: { better: lower } }, tolerance: 10%, reference: v1";
  const { repository, propose } = project({ "p.csv": scores(0.9, 2), "predgate.yml": config(rules) });
  repository.git("tag", "v1");
  repository.commit({ "p.csv": scores(0.84, 2) });
  const result = await propose({ "p.csv": scores(0.82, 2.18) });
  expect([statuses(result)["judge@reference"], result.evaluations[0].rowsFollow.metric]).toEqual(["fail", "judge"]);
});

test("where only the reference fails, the rows that earlier PRs broke are listed too", async () => {
  const result = await drifted(16).propose({ "p.csv": csv(15) });
  const [{ rowsFollow, changedRows, flips }] = result.evaluations;
  expect(rowsFollow).toMatchObject({ reference: "v1", worse: 3 });
  expect([changedRows.length, flips.broken]).toEqual([3, 1]);
  expect(renderMarkdown(result)).toMatch(/Since `v1`, 3 rows.*\| Reference \|/s);
});

test("the PR that rolls the test set is told how little the reference covers, and luck on those rows fails no PR", async () => {
  const window = (from, isWrong) => {
    const rows = Array.from({ length: 400 }, (_, at) => from + at);
    return `id,label,prediction\n${rows.map((row) => [row, row % 2, (row + isWrong(row)) % 2]).join("\n")}\n`;
  };
  const rules = config("tolerance: 0.06, reference: v1, max-dropped: 95%");
  const { repository, propose, merge } = project({ "p.csv": window(0, () => 0), "predgate.yml": rules });
  repository.git("tag", "v1");
  expect(findingOf(await propose({ "p.csv": window(380, () => 0) }), "reference-partial").severity).toBe("warning");
  await merge();
  const missing = (count) => ({ "p.csv": window(380, (row) => row % 2 === 1 && row < 380 + 2 * count) });
  expect(statuses(await propose(missing(1)))["recall@reference"]).toBe("warn");
  expect(statuses(await propose(missing(10)))["recall@reference"]).toBe("fail");
});
