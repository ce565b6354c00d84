import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../packages/cli/package.json";
import { CLI, predgate, ROOT } from "./support/cli.js";
import { runInProcess } from "./support/cli-in-process.js";
import { createRepository, tempFolder } from "./support/repository.js";

const [BASE, PR] = ["base", "pr"].map((side) => join(ROOT, `examples/breast-cancer/${side}.csv`));
const run = (...args) => predgate(ROOT, ...args);

test("the exit code is 0 for a pass, 1 for a failed gate and 2 for bad input", () => {
  const outcomes = [
    [PR, BASE],
    [BASE, PR],
    [BASE, "gone.csv"],
  ].map((files) => run("compare", ...files, "--positive", "malignant"));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 2]);
  expect(outcomes[1]).toMatchObject({
    stdout: expect.stringMatching(/^FAIL Recall dropped from 0.958 to 0.868/),
    stderr: "",
  });
  expect(outcomes[1].stdout).not.toContain("\x1b");
  expect(outcomes[2]).toMatchObject({
    stdout: "",
    stderr: expect.stringMatching(/^error: `gone.csv`: there is no such file. Check the path.\n$/),
  });
});

test.each([
  [[]],
  [["compare", BASE]],
  [["evaluat"]],
  [["evaluate", BASE, "--tolerence", "1"]],
  [["evaluate", BASE, "--format", "pdf"]],
])("a usage mistake exits 2: %j", async (args) => {
  expect(await runInProcess(ROOT, args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/error|Usage/),
  });
});

test("an error still writes a result", () => {
  const { status, stdout } = run("evaluate", BASE, "--beta", "0", "--format", "json");
  expect([status, JSON.parse(stdout)]).toEqual([
    2,
    {
      schemaVersion: 1,
      verdict: "error",
      errors: [{ message: "`beta` is `0`, but must be above 0." }],
      evaluations: [],
    },
  ]);
});

test("the same files give the same bytes", () => {
  const [first, second] = [0, 1].map(() => run("compare", BASE, PR, "--format", "json").stdout);
  expect([JSON.parse(first).evaluations[0].metrics.f1.interval.length, second]).toEqual([2, first]);
});

test.each([
  ["markdown", /^### ❌/],
  ["html", /^<!doctype html>/i],
])("--output writes the %s report, and the verdict stands", (format, start) => {
  const output = join(tempFolder(), "new/report");
  expect(run("compare", BASE, PR, "--format", format, "--output", output)).toMatchObject({ status: 1, stdout: "" });
  expect(readFileSync(output, "utf8")).toMatch(start);
  expect(run("evaluate", BASE, "--output", join(output, "x"))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Cannot write/),
  });
});

test("--slice repeats", async () => {
  const flags = ["--slice", "label", "--slice", "prediction", "--format", "json"];
  const { stdout } = await runInProcess(ROOT, ["evaluate", BASE, ...flags]);
  expect(JSON.parse(stdout).evaluations[0].slices.map(({ column }) => column)).toEqual([
    "label",
    "label",
    "prediction",
    "prediction",
  ]);
});

test("--version, and --help with examples", async () => {
  expect(run("--version").stdout).toBe(`${manifest.version}\n`);
  for (const command of ["evaluate", "compare", "check", "diagnose", "init"]) {
    expect(await runInProcess(ROOT, [command, "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`Examples:\n  predgate ${command}`),
    });
  }
});

test("a closed pipe leaves the verdict, and no stack trace", async () => {
  const child = spawn(process.execPath, [CLI, "compare", BASE, PR, "--format", "json"]);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, stderr]).toEqual([1, []]);
});

test.each([
  "process.exit(0)",
  "new Promise(() => {})",
  "new Promise(() => setTimeout(() => { throw new Error('late'); }))",
])("a plugin that never returns is an error: %s", (body) => {
  const repository = createRepository({ "x.mjs": `export default { name: "x", diagnose: () => ${body} };` });
  const { status, stderr } = predgate(repository.root, "compare", BASE, PR, "--plugin", "./x.mjs");
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*plugin/)]);
});

test("the demo expects its regression", () => {
  const { status, stdout } = spawnSync(process.execPath, ["--import", "tsx", "scripts/demo.ts"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining("Recall dropped from 0.958 to 0.868")]);
});

describe("init", () => {
  test("sets a repository up, so that a drop fails and the printed entry accepts it", () => {
    const repository = createRepository({ "ml/eval/predictions.csv": readFileSync(BASE) });
    const folder = join(repository.root, "ml");
    expect(predgate(folder, "init", "--positive", "malignant").stdout).toMatch(/569 rows of a binary task/);
    const { steps } = parse(readFileSync(join(repository.root, ".github/workflows/predgate.yml"), "utf8")).jobs
      .predgate;
    expect(steps[1].with).toEqual({ "working-directory": "ml" });
    repository.commit();
    expect(predgate(folder, "check")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("The base is this commit"),
    });

    repository.branch("retrain").write({ "ml/eval/predictions.csv": readFileSync(PR) });
    const failed = predgate(folder, "check", "--format", "markdown");
    const entry = /```yaml\n(.*?)```/s.exec(failed.stdout)[1];
    repository.write({ "ml/predgate.yml": readFileSync(join(folder, "predgate.yml"), "utf8") + entry });
    expect([failed.status, predgate(folder, "check").status]).toEqual([1, 0]);
  });

  test("keeps what a config holds", async () => {
    const { root } = createRepository({ "p.csv": readFileSync(BASE), "predgate.yml": "# mine" });
    expect((await runInProcess(root, ["init", "p.csv"])).stdout).toMatch(/^Added .*\nWrote `.github/);
    expect(readFileSync(join(root, "predgate.yml"), "utf8")).toMatch(/^# mine\n.*predictions: p.csv/s);
  });

  test("writes nothing for a file that cannot be read, or when it cannot tell which", async () => {
    const repository = createRepository({ "preds-a.csv": "a,b\n1,2\n", "preds-b.csv": "" });
    expect(await runInProcess(repository.root, ["init", "preds-a.csv"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("label-column"),
    });
    expect(await runInProcess(repository.root, ["init"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("`preds-a.csv` and `preds-b.csv`"),
    });
    expect(repository.git("status", "--short")).toBe("");
  });
});
