// Small runs in each harness's own shape, and a repository that `init` has set up for one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { renderMarkdown } from "@predgate/report";
import { check, init } from "@predgate/runner";
import { parse } from "yaml";
import { createRepository } from "../../../test/support/repository.js";

export const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const FOUR = [0, 1, 2, 3];
let runs = 0;

/** `propose` checks another run against the first, which is on main. */
export async function setUp(run, others = {}) {
  const repository = createRepository({ run, ...others });
  const said = (await init("run", { directory: repository.root })).join("\n");
  repository.commit();
  const settings = parse(readFileSync(join(repository.root, "predgate.yml"), "utf8")).evaluations.default;
  async function propose(changed, files = {}) {
    repository.write({ run: changed, ...files });
    const result = await check({ directory: repository.root, base: "main" });
    const [evaluation] = result.evaluations;
    const comment = renderMarkdown(result);
    const failed = evaluation?.gates.filter(({ status }) => status === "fail").map(({ name }) => name);
    return { ...evaluation, errors: result.errors, comment, failed, hasTick: comment.split("\n")[0].includes("✅") };
  }
  return { said, settings, propose };
}

/** `passes(prompt, provider)` is how many of the four tests that pair passes. */
export function promptfooRows({
  prompts = ["A {{n}}"],
  providers = ["small"],
  passes = () => 2,
  shared = {},
  change = {},
}) {
  const pairs = providers.flatMap((provider) => prompts.map((prompt) => [prompt, provider]));
  return pairs.flatMap(([prompt, provider], promptIdx) =>
    FOUR.map((testIdx) => {
      const success = testIdx < passes(prompt, provider);
      const vars = { ...shared, n: String(testIdx) };
      const testCase = { vars, assert: [{ type: "equals", value: "right" }] };
      return {
        ...{
          id: `run-${runs++}`,
          promptIdx,
          testIdx,
          vars,
          testCase,
          success,
          score: Number(success),
          latencyMs: runs,
        },
        ...{ prompt: { label: prompt }, promptId: `hash-${runs}`, provider: { id: provider, label: "" } },
        ...{
          response: { output: success ? "right" : "wrong" },
          gradingResult: { reason: success ? "Passed" : "Not equal" },
        },
        ...(typeof change === "function" ? change(testIdx) : change),
      };
    }),
  );
}

export function promptfoo(run = {}) {
  const config = { defaultTest: { vars: run.shared } };
  return JSON.stringify({ evalId: "e", results: { version: 3, results: promptfooRows(run) }, config });
}

/** `grades` has a text for each sample, with a grade for each epoch, or `!` where that epoch erred. */
export function inspect(grades, { reducer = "mean", target = "t", scorer = "match" } = {}) {
  const samples = grades.flatMap((epochs, id) =>
    [...epochs].map((value, epoch) => ({
      ...{ id, epoch: epoch + 1, target, input: [{ id: `message-${runs++}`, role: "user", content: `q${id}` }] },
      ...(value === "!" ? { scores: {}, error: { message: "timeout" } } : { scores: { [scorer]: { value } } }),
    })),
  );
  const best = grades.map((epochs, id) => ({ sample_id: id, value: Number(epochs.includes("C")) }));
  const config = { epochs: grades[0].length, epochs_reducer: [reducer] };
  return JSON.stringify({ version: 2, eval: { config }, samples, reductions: [{ scorer, reducer, samples: best }] });
}

export function lmEval(metrics, more = {}) {
  const sample = (doc_id) => ({
    doc_id,
    doc: { doc_id },
    target: "x",
    filtered_resps: [`said ${runs++}`],
    doc_hash: `d${doc_id}`,
  });
  return lines(FOUR.map((doc) => ({ ...sample(doc), ...metrics(doc), ...more })));
}

export function deepEval(faithfulness, bias, threshold = 0.5) {
  const testCases = FOUR.map((order) => {
    const metricsData = [
      { name: "Faithfulness", threshold, score: faithfulness, success: faithfulness >= threshold },
      { name: "Bias", threshold: 0.5, score: bias, success: bias <= 0.5 },
    ];
    const success = metricsData.every((metric) => metric.success);
    return { name: `test_case_${order}`, input: `Q${order}`, actualOutput: `${runs++}`, success, metricsData, order };
  });
  return { testCases };
}
