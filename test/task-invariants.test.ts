// What must hold for every metric of every task, from the file to the result.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { packageOfTask, SHIPPED_TASKS } from "../packages/runner/src/plugins/shipped.js";
import { expectRowsToBlame } from "./support/blame.js";
import { ROOT } from "./support/cli.js";
import { tempFolder } from "./support/repository.js";

const ROWS = 120;
const range = (length) => Array.from({ length }, (_, index) => index);
const one = (random, items) => items[Math.floor(random() * items.length)];
const some = (random, items) => items.filter(() => random() < 0.4);
const WORDS = ["red", "green", "blue", "cyan", "pink", "grey"];

function classScores(label, classes, random) {
  const raw = range(classes).map((each) => random() + 2 * Number(each === label));
  return raw.map((score) => score / raw.reduce((a, b) => a + b));
}

const sentence = (random) =>
  range(4 + Math.floor(6 * random()))
    .map(() => one(random, WORDS))
    .join(" ");

/** Some of the wrong outputs do not parse. */
const structuredRow = (expected, output, random) => ({
  expected,
  output: output !== expected && random() < 0.3 ? "Sorry." : output,
});

const toBoxes = (things) => ({
  boxes: things.map(({ at, size }) => [at, 0, at + size, size]),
  labels: things.map(({ label }) => label),
});

/** Each task draws a truth, and writes a row from a truth and an answer. A wrong answer is another draw. */
const TASKS = {
  binary: {
    draw: (random) => one(random, [0, 1]),
    row: (label, prediction, random) => ({ label, prediction, score: classScores(prediction, 2, random)[1] }),
  },
  multiclass: {
    draw: (random) => one(random, [0, 1, 2]),
    row: (label, prediction, random) => ({ label, prediction, score: classScores(prediction, 3, random) }),
  },
  regression: { draw: (random) => 1 + 9 * random(), row: (label, prediction) => ({ label, prediction }) },
  multilabel: { draw: (random) => some(random, WORDS), row: (label, prediction) => ({ label, prediction }) },
  spans: {
    draw: (random) => range(6).map(() => one(random, ["O", "O", "B-PER", "I-PER", "B-LOC"])),
    row: (label, prediction) => ({ label, prediction }),
  },
  retrieval: {
    draw: (random) => [one(random, ["a", "b", "c"]), ...some(random, WORDS)],
    row: (relevant, retrieved) => ({ relevant, retrieved }),
  },
  answers: {
    draw: (random) => (random() < 0.2 ? "" : ["one", ...some(random, WORDS)].join(" ")),
    row: (answer, prediction) => ({ answer, prediction }),
  },
  fields: {
    draw: (random) => ({ colour: one(random, WORDS), items: some(random, WORDS).map((name) => ({ name })) }),
    row: structuredRow,
  },
  "tool-calls": {
    draw: (random) => some(random, ["find", "book", "pay"]).map((name) => ({ name, args: { to: one(random, WORDS) } })),
    row: structuredRow,
  },
  transcripts: { draw: sentence, row: (reference, hypothesis) => ({ reference, hypothesis }) },
  translations: { draw: sentence, row: (reference, translation) => ({ reference, translation }) },
  detection: {
    draw: (random) => [20, 50, 120].map((size) => ({ label: one(random, ["cat", "dog"]), at: 200 * random(), size })),
    row: (truth, answer, random) => ({
      label: toBoxes(truth),
      prediction: { ...toBoxes(answer), scores: answer.map(() => (truth === answer ? 0.5 : 0.3) + 0.4 * random()) },
    }),
  },
  quantiles: {
    draw: (random) => 1 + 9 * random(),
    row(actual, q50) {
      const doubt = 0.1 + Math.abs(actual - q50) / 2;
      return { actual, q10: q50 - doubt, q50, q90: q50 + doubt };
    },
  },
  measures: {
    draw: (random) => random(),
    row: (truth, answer, random) => ({ passed: truth === answer, ms: random() + Math.abs(truth - answer) * 50 }),
    settings: {
      measures: {
        passed: { column: "passed" },
        ms: { column: "ms", better: "lower" },
        slow: { column: "ms", aggregate: "p80", better: "lower" },
      },
    },
  },
};

describe.each(Object.entries(TASKS))("%s", (task, { draw, row, settings }) => {
  const random = seededRandom(11);
  const truth = range(ROWS).map(() => draw(random));
  const answering = (right) =>
    truth.map((label, id) => ({ id, ...row(label, random() < right ? label : draw(random), random) }));
  const [perfect, good, poor] = [1, 0.75, 0.2].map(answering);
  async function run(sides, more, config) {
    const directory = tempFolder();
    const [first, second] = sides.map((rows, side) => {
      writeFileSync(join(directory, `${side}.jsonl`), rows.map((each) => JSON.stringify(each)).join("\n"));
      return `${side}.jsonl`;
    });
    if (config) writeFileSync(join(directory, "rules.yml"), JSON.stringify(config));
    const options = { directory, ...(config && { config: "rules.yml" }), overrides: { task, ...settings, ...more } };
    const { errors, evaluations } = await (second
      ? compareFiles(first, second, options)
      : evaluateFile(first, options));
    expect(errors).toEqual([]);
    return evaluations[0];
  }
  const each = ({ metrics }, pick) =>
    Object.fromEntries(Object.entries(metrics).map(([id, metric]) => [id, pick(metric)]));
  const closeTo = (evaluation, pick) => each(evaluation, (metric) => expect.closeTo(pick(metric), 9));
  const idsWhere = ({ metrics }, test) => Object.keys(metrics).filter((id) => test(metrics[id]));
  const drop = ({ better, delta }) => (better === "higher" ? -delta : delta);
  const head = (metric) => metric.head;

  test("every metric has a value, falls for a worse model, and has an interval around its change", async () => {
    const worse = await run([good, poor]);
    expect(Object.keys(worse.metrics).length).toBeGreaterThan(1);
    expect(idsWhere(worse, (metric) => !(drop(metric) > 0))).toEqual([]);
    expect(idsWhere(worse, ({ interval, delta }) => !(interval && interval[0] < delta && delta < interval[1]))).toEqual(
      [],
    );
    expect(worse.acceptance).not.toBeNull();
  });

  test.runIf(SHIPPED_TASKS.has(task))(
    "the result is the same when it is loaded as a third party's plugin",
    async () => {
      const name = packageOfTask(task);
      const [, folder, entry = ""] = name.split("/");
      const plugins = { [name]: false, [join(ROOT, "packages", folder, "src", entry, "index.ts")]: {} };
      const measured = ({ metrics, classes, gates, flips, findings, rows }) => ({
        metrics,
        classes,
        gates,
        flips,
        findings,
        rows,
      });
      expect(measured(await run([good, poor], { plugins }))).toEqual(measured(await run([good, poor])));
    },
  );

  test("when a gate fails, the rows listed as worse are to blame: undoing them mends its metric", async () => {
    // Few rows differ, and in both directions, so that a list by any other metric would often miss.
    const other = answering(0.6);
    const mixed = good.map((each, id) => (id % 8 === 0 ? other[id] : each));
    await expectRowsToBlame((sides, config) => run(sides, {}, config), good, mixed);
  });

  test("no model beats a perfect one", async () => {
    expect(idsWhere(await run([perfect, good]), (metric) => !(drop(metric) >= 0))).toEqual([]);
  });

  test("the order of the rows changes no value and no digest", async () => {
    const worse = await run([good, poor]);
    const reversed = await run([good.toReversed(), poor]);
    expect([each(reversed, head), reversed.acceptance.digest]).toEqual([closeTo(worse, head), worse.acceptance.digest]);
  });

  test("a file against itself, in another order, changes nothing and passes", async () => {
    const same = await run([good, good.toReversed()]);
    expect([same.unchanged, same.acceptance, idsWhere(same, ({ delta }) => delta !== 0)]).toEqual([true, null, []]);
  });

  test("a count is that many rows, and scaling every weight changes nothing", async () => {
    const times = (id) => 1 + (id % 3);
    const repeated = await run([
      good.flatMap((each) => range(times(each.id)).map((copy) => ({ ...each, id: `${each.id}-${copy}` }))),
    ]);
    const counted = await run([good.map((each) => ({ ...each, n: times(each.id) }))], { "count-column": "n" });
    expect(each(counted, head)).toEqual(closeTo(repeated, head));
    const scaled = await run([poor.map((each) => ({ ...each, sample_weight: 0.25 }))]);
    expect(each(scaled, head)).toEqual(closeTo(await run([poor]), head));
  });

  test("a slice has the metrics of its rows alone", async () => {
    const { slices } = await run([good.map((each) => ({ ...each, half: each.id % 2 }))], { slice: "half" });
    const alone = await run([good.filter(({ id }) => id % 2 === 1)]);
    expect(
      each(
        slices.find(({ value }) => value === "1"),
        head,
      ),
    ).toEqual(closeTo(alone, head));
  });

  test("with groups every metric keeps its value and an interval", async () => {
    const grouped = await run(
      [good, poor].map((rows) => rows.map((each) => ({ ...each, store: each.id % 40 }))),
      { "group-column": "store" },
    );
    expect([each(grouped, head), idsWhere(grouped, ({ interval }) => !interval)]).toEqual([
      closeTo(await run([poor]), head),
      [],
    ]);
  });
});
