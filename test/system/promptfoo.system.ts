// Needs promptfoo: on the PATH, or the program that PREDGATE_PROMPTFOO names, with the Node of PREDGATE_PROMPTFOO_NODE.
// It runs against a local mock, in a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { predgate } from "../support/cli.js";
import { createRepository, tempFolder } from "../support/repository.js";

const { PREDGATE_PROMPTFOO: program = "promptfoo", PREDGATE_PROMPTFOO_NODE: node } = process.env;
const FILES = ["out.json", "out.jsonl"];

/** It can double the numbers below `config.knows`, and fails on `config.down`. It states its latency, so no clock counts. */
const MOCK = `module.exports = class {
  constructor(options) { this.options = options; }
  id() { return this.options.id; }
  async callApi(prompt) {
    const number = Number(/\\d+/.exec(prompt)[0]);
    const { knows, down } = this.options.config;
    const latencyMs = 100 * knows + number;
    if (number === down) return { error: "connection reset", latencyMs };
    return { output: number < knows ? String(2 * number) : "no idea", latencyMs };
  }
};`;

function configure({
  label = "small",
  knows = 3,
  down = -1,
  system = "Be kind.",
  prompt = "Double",
  asserts = true,
  transform,
}) {
  const tests = [0, 1, 2, 3, 4, 5].map((n) => ({
    vars: { n },
    assert: asserts ? [{ type: "equals", value: String(2 * n), metric: "Exact sum" }] : [],
  }));
  return JSON.stringify({
    prompts: [`{{system}} ${prompt} {{n}}`, "Twice {{n}}"],
    providers: [{ id: "file://mock.js", label, config: { knows, down } }],
    defaultTest: { vars: { system }, options: { transform } },
    tests,
  });
}

test("real runs of promptfoo pair, give its own pass rate, and fail for the right reasons", () => {
  const repository = createRepository({ "mock.js": MOCK });
  const { root } = repository;
  const env = {
    ...process.env,
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
    PROMPTFOO_FAILED_TEST_EXIT_CODE: "0",
    PROMPTFOO_CONFIG_DIR: tempFolder(),
  };
  function evaluate(change) {
    repository.write({ "promptfooconfig.json": configure(change) });
    for (const file of FILES) rmSync(join(root, file), { force: true });
    const command = [...(node ? [node] : []), program, "eval", "--no-cache", "--no-table", "--output", ...FILES];
    const isolated = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command];
    const { status, stderr } = spawnSync("unshare", isolated, { cwd: root, env, encoding: "utf8" });
    expect(status, stderr).toBe(0);
  }
  function propose(change) {
    evaluate(change);
    const { evaluations } = JSON.parse(predgate(root, "check", "--base-ref", "main", "--format", "json").stdout);
    expect(evaluations).toHaveLength(FILES.length);
    const failed = evaluations.map(({ gates }) =>
      gates.filter(({ status }) => status === "fail").map(({ name }) => name),
    );
    expect(failed[1]).toEqual(failed[0]);
    return { ...evaluations[0], failed: failed[0], comment: predgate(root, "check", "--format", "markdown").stdout };
  }

  evaluate({});
  for (const file of FILES) expect(predgate(root, "init", file).status).toBe(0);
  repository.commit();

  const better = propose({ label: "large", knows: 4, system: "Be exact.", prompt: "Please double" });
  const { successes, failures } = JSON.parse(readFileSync(join(root, "out.json"), "utf8")).results.stats;
  expect(better.metrics.pass_rate.head).toBeCloseTo(successes / (successes + failures), 12);
  expect(better.metrics.exact_sum).toMatchObject({ base: 3 / 6, head: 4 / 6 });
  expect(better.metrics.latency).toMatchObject({ base: 302.5, head: 402.5 });
  expect([better.failed, better.comment]).toEqual([[], expect.stringMatching(/^### ✅/)]);

  expect(propose({ asserts: false }).failed).toContain("test-set");
  expect(propose({ transform: "String(2 * context.vars.n)" }).failed).toEqual(["test-set"]);

  const outage = propose({ down: 1 });
  expect(outage.failed).toContain("pass_rate");
  expect(outage.failed).not.toContain("test-set");
  expect(outage.comment).toContain("connection reset");
});
