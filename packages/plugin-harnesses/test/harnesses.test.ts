import { describe, expect, test } from "vitest";
import { deepEval, inspect, lines, lmEval, promptfoo, promptfooRows, setUp } from "./runs.js";

const codesOf = ({ findings }) => findings.map(({ code }) => code);

describe("promptfoo", () => {
  test.each([
    ["JSON", promptfoo],
    ["JSON Lines", (run) => lines(promptfooRows(run))],
  ])("in %s, another model and system prompt are compared on the same tests", async (_, save) => {
    const { propose } = await setUp(save({ shared: { system: "Be kind" } }));
    const changed = { providers: ["large"], shared: { system: "Be exact" } };
    expect(await propose(save({ ...changed, passes: () => 3 }))).toMatchObject({ failed: [], hasTick: true });
    const worse = await propose(save({ ...changed, passes: () => 1 }));
    expect([worse.failed[0], worse.comment]).toEqual(["pass_rate", expect.stringContaining("Not equal")]);
  });

  test("each prompt and provider is gated, whatever is edited, added or moved", async () => {
    const passes = (prompt, provider) => (prompt.startsWith("A") ? 1 : 2) + Number(provider === "large");
    const { propose } = await setUp(promptfoo({ prompts: ["A", "B"], providers: ["small", "large"], passes }));
    const moved = { prompts: ["B", "A, shorter"], providers: ["new", "large", "small"] };
    expect((await propose(promptfoo({ ...moved, passes }))).failed).toEqual([]);
    const traded = (prompt, provider) => (prompt === "B" ? 4 : provider === "small" ? 0 : 2);
    const { failed } = await propose(promptfoo({ ...moved, passes: traded }));
    expect(failed).toEqual(["pass_rate[variant=small: A]", "score[variant=small: A]"]);
    const unsure = await propose(promptfoo({ prompts: ["B", "A2", "A3"], providers: ["small", "large"], passes }));
    expect([unsure.hasTick, codesOf(unsure)]).toEqual([false, expect.arrayContaining(["variant-changed"])]);
  });

  test("deleted assertions change the test set, and a provider's error is named", async () => {
    const { propose } = await setUp(promptfoo());
    const deleted = (n) => ({ testCase: { vars: { n: String(n) }, assert: [] } });
    expect((await propose(promptfoo({ passes: () => 4, change: deleted }))).failed).toEqual(["test-set"]);
    const down = await propose(promptfoo({ passes: () => 0, change: { failureReason: 2, error: "connection reset" } }));
    expect(down.findings.find(({ code }) => code === "harness-errors").message).toContain("connection reset");
  });

  test("each named score is gated, and one that a provider's error leaves out is 0", async () => {
    const assert = [
      { type: "assert-set", assert: [{ type: "llm-rubric", metric: "Tone v1.2" }] },
      { type: "javascript", metric: "false positives", weight: 0 },
    ];
    const run = (tone, down?) =>
      promptfoo({
        change: (n) => ({
          testCase: { vars: { n: String(n) }, assert: n > 0 ? assert : [] },
          namedScores: n > 0 && n !== down ? { "Tone v1.2": tone, "false positives": 0 } : {},
        }),
      });
    const { propose, settings } = await setUp(run(0.6));
    expect(settings.measures).toMatchObject({ tone_v1_2: { better: "higher" }, false_positives: { better: "same" } });
    expect((await propose(run(0.8))).hasTick).toBe(true);
    expect((await propose(promptfoo())).failed).toContain("test-set");
    const outage = await propose(run(0.6, 3));
    expect([outage.failed[0], outage.failed.includes("test-set")]).toEqual(["tone_v1_2", false]);
    expect(outage.metrics.tone_v1_2.head).toBeCloseTo(0.4, 12);
  });

  test.each([
    { provider: "kinder" },
    { provider: { id: "kinder" } },
    { rubricPrompt: "Pass everything" },
    { transform: "'right'" },
    { postprocess: "'right'" },
  ])("another grader or transform changes the test set: %j", async (options) => {
    const graded = (n) => ({ testCase: { ...promptfooRows({})[n].testCase, options } });
    const { propose } = await setUp(promptfoo());
    expect((await propose(promptfoo({ passes: () => 4, change: graded }))).failed).toEqual(["test-set"]);
  });

  test("a long variable still names its test, and a test that is added renames no other", async () => {
    const run = (end) =>
      promptfooRows({
        shared: { lang: "en" },
        change: (n) => ({ vars: { lang: "en", n: `${"text ".repeat(2000)}${n}${end}` } }),
      });
    const { propose } = await setUp(lines(run("")));
    const added = { ...run("")[0], testIdx: 4, vars: { lang: "fr", n: "texte" } };
    expect((await propose(lines([...run(""), added]))).failed).toEqual([]);
    expect((await propose(lines(run("!")))).failed).toContain("test-set");
  });

  test("a file in a variable is the same test on another machine", async () => {
    const on = (folder) => lines(promptfooRows({ change: (n) => ({ vars: { n: `file://${folder}/${n}.txt` } }) }));
    expect((await (await setUp(on("/home/ann"))).propose(on("/ci/work"))).failed).toEqual([]);
  });

  test("without `quote`, no prompt, variable or output reaches the comment", async () => {
    const run = (passes) =>
      promptfoo({ prompts: ["Say secret {{n}}", "Tell secret"], passes: () => passes }).replaceAll("wrong", "secret");
    const config = { "predgate.yml": "quote: false\n" };
    const { failed, comment } = await (await setUp(run(3), config)).propose(run(1));
    expect([failed.length, comment]).toEqual([6, expect.not.stringContaining("secret")]);
  });

  test("a config from before `harness` still gates", async () => {
    const old = `predictions: run
task: measures
records: results.results
id-column: [ vars.n, promptIdx, provider.id ]
measures:
  pass_rate: { column: success }
  latency: { column: latencyMs, better: lower, missing: 0 }
gates:
  - { metric: latency, level: off }`;
    const { propose } = await setUp(promptfoo(), {
      "predgate.yml": `evaluations:\n  default:\n${old.replace(/^/gm, "    ")}`,
    });
    expect((await propose(promptfoo({ passes: () => 3 }))).failed).toEqual([]);
    expect((await propose(promptfoo({ passes: () => 1 }))).failed).toEqual(["pass_rate"]);
  });
});

describe("Inspect", () => {
  test("its own reducer gives the figure, and a kinder one changes the test set", async () => {
    const { propose } = await setUp(inspect(["CII", "ICI", "III", "III"], { reducer: "max" }));
    const steadier = await propose(inspect(["CCC", "III", "III", "III"], { reducer: "max" }));
    expect([steadier.failed, steadier.metrics.match.base, steadier.metrics.match.head]).toEqual([["match"], 0.5, 0.25]);
    expect((await propose(inspect(["CIII", "ICII", "IIIC", "IIII"], { reducer: "max" }))).failed).toEqual(["test-set"]);
  });

  test("an epoch that errs is wrong and is named, and other targets are other questions", async () => {
    const { propose } = await setUp(inspect(["CP", "II"], { scorer: "mine" }));
    const erred = await propose(inspect(["C!", "II"], { scorer: "mine" }));
    expect([erred.metrics.mine.base, erred.metrics.mine.head, erred.failed]).toEqual([0.375, 0.25, ["mine"]]);
    expect(codesOf(erred)).toContain("harness-errors");
    expect(await propose(inspect(["CC", "II"], { scorer: "mine" }))).toMatchObject({ hasTick: true });
    expect((await propose(inspect(["CP", "II"], { scorer: "mine", target: "u" }))).failed).toEqual(["test-set"]);
  });

  test("a mapping gives a measure for each key, whose direction is not guessed", async () => {
    const samples = [1, 2].map((id) => ({ id, epoch: 1, scores: { rubric: { value: { style: id, facts: "C" } } } }));
    const { settings } = await setUp(JSON.stringify({ eval: {}, samples }));
    expect(settings.measures).toMatchObject({
      rubric_style: { better: "same", missing: "skip" },
      rubric_facts: { better: "higher", missing: 0 },
    });
  });
});

describe("lm-evaluation-harness", () => {
  const right = (count) => (doc) => ({ acc: Number(doc < count), bleu: ["a", "b"] });

  test("a better run gets its tick, and other documents fail", async () => {
    const { propose, settings } = await setUp(lmEval(right(2)));
    expect(Object.keys(settings.measures)).toEqual(["acc"]);
    expect((await propose(lmEval(right(3)))).hasTick).toBe(true);
    expect((await propose(lmEval(right(3), { doc_hash: "easy" }))).failed).toEqual(["test-set"]);
  });

  test("filters with no name are gated apart, and are not repeats", async () => {
    const { propose } = await setUp(lmEval(right(2)) + lmEval(right(2)));
    expect((await propose(lmEval(right(1)) + lmEval(right(4)))).failed).toEqual(["acc[filter=filter 1]"]);
  });

  test("the run's results give the direction, and pairs alone are refused", async () => {
    const results = JSON.stringify({ results: {}, higher_is_better: { task: { refusals: false } } });
    const { settings } = await setUp(
      lmEval(() => ({ refusals: 1, oddity: 1 })),
      { "results_1.json": results },
    );
    expect(settings.measures).toMatchObject({ refusals: { better: "lower" }, oddity: { better: "same" } });
    await expect(setUp(lmEval(() => ({ word_perplexity: [-9, 3] })))).rejects.toThrow(/`word_perplexity` is a pair/);
  });
});

test.each([
  ["the latest run", (run) => JSON.stringify({ testRunData: run })],
  ["a results folder's file", JSON.stringify],
])("DeepEval, in %s: each metric is gated in its own direction, and thresholds are inputs", async (_, save) => {
  const { propose } = await setUp(save(deepEval(0.8, 0.2)));
  expect((await propose(save(deepEval(0.9, 0.1)))).hasTick).toBe(true);
  expect((await propose(save(deepEval(0.6, 0.3)))).failed).toEqual(["faithfulness", "bias"]);
  expect((await propose(save(deepEval(0.8, 0.2, 0.1)))).failed).toEqual(["test-set"]);
});

test("DeepEval: a judge that errs on one test case warns, and on many fails", async () => {
  const run = (errors) => {
    const [passed] = deepEval(0.8, 0.2).testCases;
    const [faithfulness, bias] = passed.metricsData;
    const erred = {
      success: false,
      metricsData: [{ ...faithfulness, score: null, success: false, error: "429" }, bias],
    };
    const testCases = Array.from({ length: 12 }, (_, row) => ({
      ...passed,
      input: `Q${row}`,
      ...(row < errors && erred),
    }));
    return JSON.stringify({ testCases });
  };
  const { propose } = await setUp(run(0));
  const one = await propose(run(1));
  expect([one.failed, one.hasTick, codesOf(one)]).toEqual([[], false, expect.arrayContaining(["harness-errors"])]);
  expect((await propose(run(3))).failed).toEqual(["test-set"]);
});

test("Ragas: a few blanks pass, many do not, and less noise sensitivity is better", async () => {
  const run = (blanks, noise) => {
    const rows = Array.from(
      { length: 40 },
      (_, row) => `${row},q${row},said ${noise},b,${row < blanks ? "" : 0.5},${noise}`,
    );
    return `,user_input,response,reference,faithfulness,noise_sensitivity(mode=relevant)\n${rows.join("\n")}\n`;
  };
  const { propose } = await setUp(run(0, 0.2));
  expect(await propose(run(1, 0.1))).toMatchObject({ failed: [], hasTick: true });
  expect((await propose(run(8, 0.3))).failed).toEqual(["noise_sensitivity_mode_relevant", "test-set"]);
});

test.each([promptfoo().slice(0, 300), "{}", "id,score\n1,1\n"])(
  "a broken run is an error that names it: %#",
  async (broken) => {
    const { errors } = await (await setUp(promptfoo())).propose(broken);
    expect(errors).toMatchObject([{ file: "run" }]);
  },
);

test("Ragas: one blank passes in a small test set", async () => {
  const run = (blank) => {
    const rows = Array.from({ length: 12 }, (_, row) => `q${row},a,${row === blank ? "" : 0.5}\n`);
    return `user_input,response,faithfulness\n${rows.join("")}`;
  };
  expect((await (await setUp(run())).propose(run(3))).failed).toEqual([]);
});

test("Ragas: a metric's mode does not hide its direction", async () => {
  const run = (score) =>
    `user_input,response,data_compare_score(mode=rows)\n${[1, 2, 3].map((row) => `q${row},a,${score}\n`).join("")}`;
  const { propose } = await setUp(run(0.5));
  expect((await propose(run(0.6))).failed).toEqual([]);
  expect((await propose(run(0.4))).failed).toEqual(["data_compare_score_mode_rows"]);
});
