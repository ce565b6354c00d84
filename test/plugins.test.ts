import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRepository, tempFolder } from "./support/repository.js";

const root = join(import.meta.dirname, "..");
const cancer = ["examples/breast-cancer/base.csv", "examples/breast-cancer/pr.csv"];

function predgate(cwd, ...args) {
  const cli = join(root, "packages/cli/dist/predgate.js");
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args, "--format", "json"], {
    cwd,
    encoding: "utf8",
  });
  const [evaluation] = JSON.parse(stdout).evaluations;
  return { status, stderr, ...evaluation, finding: (code) => evaluation.findings.find((each) => each.code === code) };
}

function diagnose(name, content, ...args) {
  const folder = tempFolder();
  writeFileSync(join(folder, name), content);
  return predgate(folder, "diagnose", name, ...args);
}

describe("the examples", () => {
  it("gate on the expected cost through a plugin", () => {
    const { status, metrics, gates } = predgate(root, "compare", ...cancer, "--config", "examples/expected-cost.yml");
    expect(status).toBe(1);
    // The base has 3 false alarms and 9 misses, and the PR has 1 and 28.
    expect(metrics.expected_cost).toMatchObject({ base: (3 + 20 * 9) / 569, head: (1 + 20 * 28) / 569 });
    expect(metrics.expected_cost.interval[0]).toBeGreaterThan(0);
    expect(gates.find(({ name }) => name === "expected_cost").status).toBe("fail");
  });

  it("get a threshold that brings the base's recall back when it is used", () => {
    const { metrics, finding } = predgate(root, "compare", ...cancer, "--positive", "malignant");
    const { threshold, precision } = finding("threshold-shift").data;
    const moved = predgate(root, "evaluate", cancer[1], "--positive", "malignant", "--threshold", String(threshold));
    expect(moved.metrics.recall.head).toBeGreaterThanOrEqual(metrics.recall.base);
    expect(moved.metrics.precision.head).toBeCloseTo(precision, 12);
  });

  it("find the cubic behind the ridge data, and each fault around it", () => {
    const output = execFileSync(process.execPath, ["--import", "tsx", "examples/ridge/sweeps.ts"], {
      cwd: root,
      encoding: "utf8",
    });
    const [degree, lambda, line, cubic, wiggly] = output.trim().split("\n\n");
    expect(degree).toMatch(/lowest at `degree` 3.*underfits at `1` and `2`.*overfits at `6`/);
    expect(lambda).toMatch(/lowest at `lambda` 0.01.*underfits at `1` and `100`/);
    expect(line).toMatch(/high-bias.*\n.*more-data-wont-help/);
    expect(cubic).toContain("good-fit");
    expect(wiggly).toMatch(/high-variance.*\n.*more-data-helps/);
  });
});

describe("predgate diagnose", () => {
  it("reads a Hugging Face trainer state", () => {
    const history = [0.6, 0.4, 0.5, 0.7].flatMap((loss, index) => [
      { epoch: index + 0.9, step: 100 * index + 90, loss: 0.5 / (index + 1), learning_rate: 1e-5 / (index + 1) },
      { epoch: index + 1, step: 100 * index + 100, eval_loss: loss, eval_accuracy: 0.8, eval_steps_per_second: 9 },
    ]);
    const state = { global_step: 400, log_history: [...history, { epoch: 4, step: 400, train_loss: 0.26 }] };
    const { status, finding } = diagnose("trainer_state.json", JSON.stringify(state));
    expect([status, finding("best-setting").data.value]).toEqual([0, 2]);
    expect(finding("high-variance").data).toMatchObject({ train: 0.125, validation: 0.7 });
  });

  it("says that a Keras run diverged, and nothing else", () => {
    const { findings } = diagnose("training.log", "epoch,loss,val_loss\n0,1,1\n1,0.8,NA\n2,0.7,0.9\n3,nan,nan\n");
    expect(findings).toMatchObject([{ code: "diverged", data: { from: 3 } }]);
  });

  it("exits 2 on columns that cannot be told apart, and reads them once they are named", () => {
    const curve = "k,a,b\n1,3,3\n2,2,2\n3,1,4\n";
    expect(diagnose("c.csv", curve)).toMatchObject({ status: 2, stderr: expect.stringContaining("validation-column") });
    const named = ["--train-column", "a", "--validation-column", "b", "--better", "lower", "--kind", "capacity"];
    expect(diagnose("c.csv", curve, ...named).finding("best-setting").data).toMatchObject({ value: 2, simplest: 2 });
  });
});

it("a check compares a curve with the base commit's, and passes whatever the curves hold", () => {
  const repository = createRepository({
    "p.csv": "label,prediction\n1,1\n0,0\n",
    "log.csv": "epoch,loss,val_loss\n0,1,1\n1,0.5,0.5\n2,0.4,0.4\n3,0.3,0.3\n",
    "predgate.yml":
      'predictions: p.csv\nplugins:\n  "@predgate/plugin-diagnostics": { curves: [log.csv, absent.csv] }\n',
  });
  repository.write({ "log.csv": "epoch,loss,val_loss\n0,1,1\n1,0.5,0.5\n2,0.2,0.7\n3,0.1,0.9\n" });
  const { status, finding } = predgate(repository.root, "check", "--base-ref", "HEAD");
  expect(status).toBe(0);
  expect(finding("curve-changed").data).toMatchObject({
    base: { best: 3 },
    head: { best: 1, verdict: ["high-variance"] },
  });
  expect(finding("unusable-curve").message).toContain("absent.csv");
});
