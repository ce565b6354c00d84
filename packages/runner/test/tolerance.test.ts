import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, suggestTolerances } from "@predgate/runner";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { TestRepository } from "../../../test/support/repository.js";
import { csv, statuses, table } from "./stories.js";

async function suggest(files, options = {}) {
  const folder = new TestRepository();
  folder.write(files);
  const seeds = Object.keys(files).filter((name) => name.startsWith("seed"));
  const text = await suggestTolerances(seeds, { directory: folder.root, ...options });
  const compare = (base, head) => {
    folder.write({ "out.yml": text, "base.csv": base, "pr.csv": head });
    return compareFiles("base.csv", "pr.csv", { directory: folder.root, config: "out.yml" });
  };
  return { text, config: parse(text), compare };
}

const seedFiles = (values, make = csv) =>
  Object.fromEntries(values.map((value, seed) => [`seed${seed}.csv`, make(value)]));
const HITS = [14, 15, 16, 15, 15];

test("the tolerance is t · s · √2, and the config works as printed", async () => {
  const { text, config, compare } = await suggest(seedFiles(HITS));
  // Recall's s is 0.05 / √2, and t(0.975, 4) is 2.776.
  expect(config.gates).toContainEqual({ metric: "recall", tolerance: 0.139 });
  expect(text).toMatch(/worse by up to 0.139.*# reference:/s);
  expect((await compare(csv(16), csv(14))).verdict).toBe("pass");
  expect((await compare(csv(16), csv(13))).verdict).toBe("fail");
});

test("one file of runs gives what a file for each does", async () => {
  const lines = HITS.flatMap((hits, seed) =>
    csv(hits)
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => `${line},${seed}`),
  );
  const file = `id,label,prediction,seed\n${lines.join("\n")}\n`;
  const { config } = await suggest({ "seeds.csv": file }, { overrides: { "run-column": "seed", noise: "runs" } });
  expect(config).toEqual((await suggest(seedFiles(HITS))).config);
});

test("each run of one file keeps its own inputs, in whatever order its rows are", async () => {
  const lines = HITS.flatMap((hits, seed) => {
    const rows = csv(hits)
      .trim()
      .split("\n")
      .slice(1)
      .map((line, row) => `${line},${seed},question ${row}`);
    return seed % 2 ? rows.reverse() : rows;
  });
  const file = `id,label,prediction,seed,prompt\n${lines.join("\n")}\n`;
  const overrides = { "run-column": "seed", "input-column": "prompt" };
  const { config } = await suggest({ "seeds.csv": file }, { overrides });
  expect(config.gates).toEqual((await suggest(seedFiles(HITS))).config.gates);
});

test("classes and slices get wider tolerances, and bounds and levels stay", async () => {
  const make = (misses) =>
    table({
      id: (row) => row,
      label: (row) => "abc"[row % 3],
      prediction: (row) => "abc"[(row + Number(row < misses)) % 3],
      side: (row) => row % 2,
      size: (row) => row,
    });
  const gates = `
    - { metric: recall, class: "*", level: warn }
    - { metric: f1, slice: [side, label] }
    - { metric: accuracy, slice: { column: size, bins: 2 } }
    - { metric: f1, min: 0.5 }`;
  const files = { ...seedFiles([1, 2, 5, 4], make), "c.yml": `evaluations:\n  mine:\n    gates:${gates}` };
  const { config, compare } = await suggest(files, { config: "c.yml" });
  const rules = config.evaluations.mine.gates;
  expect(rules).toContainEqual({ metric: "f1", min: 0.5 });
  // Class `a` misses 1, 1, 2 and 2 of its 14 rows. Alone, it would get 3.182 · 0.0412 · √2 = 0.186.
  expect(rules.find((rule) => rule.class === "a")).toMatchObject({ level: "warn" });
  expect(rules.find((rule) => rule.class === "a").tolerance).toBeGreaterThan(0.4);
  const result = await compare(make(1), make(5));
  expect(result.verdict).toBe("pass");
  const limit = result.evaluations[0].gates.find(({ name }) => name === "recall[class=a]").limit;
  expect(limit).toBe(rules.find((rule) => rule.class === "a").tolerance);
});

test("it works for measures", async () => {
  const make = (ms) => table({ id: (row) => row, ms: () => ms });
  const { config, compare } = await suggest(seedFiles([99, 100, 101], make), { overrides: { measures: "ms:lower" } });
  // s is 1, and t(0.975, 2) is 4.303.
  expect(config.gates).toEqual([{ metric: "ms", tolerance: 6.09 }]);
  expect(statuses(await compare(make(100), make(107))).ms).toBe("fail");
});

test("seeds in which a judge skips different rows are of one test set", async () => {
  const make = (seed) => table({ id: (row) => row, judge: (row) => (row === seed ? "" : +(row > 10 + seed)) });
  const files = { ...seedFiles([1, 2, 3], make), "in.yml": "measures: { judge: { missing: skip } }\n" };
  const { config } = await suggest(files, { config: "in.yml" });
  expect(config.gates[0].tolerance).toBeGreaterThan(0.1);
});

test("a copy among the seeds is pointed out", async () => {
  expect((await suggest(seedFiles([15, 15, 14]))).text).toMatch(/repeated in `seed1.csv`/);
});

test.each([
  [seedFiles([14, 15]), /at least 3 retrainings, and these files hold 2 runs/],
  [
    { ...seedFiles([14, 15]), "seed2.csv": csv(15, undefined, (row) => row > 0) },
    /`seed2.csv` does not hold the same test set/,
  ],
  [{ ...seedFiles([14, 15]), "seed2.csv": `${csv(15)}new,1,1\n` }, /`seed2.csv` does not hold the same test set/],
])("files that are not seeds of one model are refused", async (files, message) => {
  await expect(suggest(files)).rejects.toThrow(message);
});

const scored = (seed, scale = 1, shift = 0) =>
  table({
    id: (row) => row,
    label: (row) => row % 2,
    score: (row) => shift + scale * (0.2 + 0.3 * (row % 2) + ((row * (seed + 2)) % 11) / 25),
  });

test.each([
  ["probabilities", "", scored, ["f1", "recall", "brier"]],
  ["logits", "logits: true", (seed) => scored(seed, 8, -4), ["f1", "recall", "roc_auc"]],
  ["a gate on the scores", "gates: [{ metric: roc_auc }]", scored, ["f1", "recall", "roc_auc"]],
  ["one that is off", "gates: [{ metric: brier, level: off }]", scored, ["f1", "recall", "brier"]],
])("the scores are gated once, with %s", async (_, settings, make, metrics) => {
  const { config } = await suggest({ ...seedFiles([1, 2, 3], make), "c.yml": settings }, { config: "c.yml" });
  expect(config.gates.map(({ metric }) => metric)).toEqual(metrics);
});

async function write(config, options = {}, file = "predgate.yml") {
  const folder = new TestRepository();
  const seeds = seedFiles(HITS);
  folder.write({ ...seeds, [file]: config });
  const run = () => suggestTolerances(Object.keys(seeds), { directory: folder.root, write: true, ...options });
  const read = () => readFileSync(join(folder.root, file), "utf8");
  return { run, read };
}

test("`write` keeps comments, bounds and other evaluations, and changes nothing the second time", async () => {
  const config = `# Our gates
evaluations:
  other:
    predictions: 007.csv
  spam:
    predictions: p.csv # made by train.py
    gates:
      # Legal asked for this
      - { metric: precision, min: 0.5 }
      - metric: recall
        tolerance: 1% # too tight
`;
  const { run, read } = await write(config, { name: "spam" });
  await run();
  const once = read();
  expect(once).toContain(config.replace("1%", "0.139"));
  expect(parse(once).evaluations.spam.gates.map(({ metric }) => metric)).toEqual(["precision", "recall", "f1"]);
  await run();
  expect(read()).toBe(once);
});

test("`write` leaves gates that evaluations share to the others", async () => {
  const inherited = await write("gates: [{ metric: f1, min: 0.5 }]\nevaluations:\n  a: {}\n  b: {}\n", { name: "a" });
  await inherited.run();
  const { gates, evaluations } = parse(inherited.read());
  expect([gates.length, evaluations.a.gates.length, evaluations.b]).toEqual([1, 3, {}]);

  const config = "evaluations:\n  a: { gates: &all [{ metric: f1 }] }\n  b: { gates: *all }\n";
  const anchored = await write(config, { name: "a" });
  await expect(anchored.run()).rejects.toThrow("--write");
  expect(anchored.read()).toBe(config);
});

test.each([
  "gates:\n      - metric: recall\n        tolerance: # One\n          # Two\n          0.01",
  "# One\n    gates: *all # Two",
  "gates:\n      - metric: f1\n      # One\n      - *recall # Two",
  "positive: 0 # One\n    gates: [] # Two",
])("`write` keeps the comments of a value that it replaces, in `predgate.yaml` too: %j", async (own) => {
  const config = `gates: &all [&recall { metric: recall }]\nevaluations:\n  a:\n    ${own}\n`;
  const { run, read } = await write(config, { name: "a", overrides: { positive: "1" } }, "predgate.yaml");
  await run();
  expect(read().match(/# \w+/g)).toEqual(["# One", "# Two"]);
  const { gates, evaluations } = parse(read());
  expect(gates).toEqual([{ metric: "recall" }]);
  expect(evaluations.a.gates).toContainEqual({ metric: "recall", tolerance: 0.139 });
});
