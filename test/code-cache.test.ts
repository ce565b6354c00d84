import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, ROOT } from "./support/cli.js";
import { tempFolder } from "./support/repository.js";

const REPORT = `
  const { scripts } = require(process.argv[1]);
  process.on("exit", () => console.error(scripts.get(path.join(process.argv[1], "../main.js")).cachedDataRejected));`;

function compare(cli, ...nodeFlags) {
  const command = [...nodeFlags, "--eval", REPORT, cli, "compare", "base.csv", "pr.csv", "--format", "json"];
  const cwd = join(ROOT, "examples/digits");
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: "utf8" });
  return { status, stdout, isRejected: stderr.trim() };
}

test("the command gives the same result with its code cache, with one that V8 turns down, and with none", () => {
  const cached = compare(CLI);
  expect(cached).toMatchObject({ status: 1, isRejected: "false" });
  // A cache holds for one version of V8 under the same flags.
  expect(compare(CLI, "--no-opt")).toEqual({ ...cached, isRejected: "true" });

  const copy = tempFolder();
  cpSync(dirname(CLI), copy, { recursive: true });
  for (const file of readdirSync(copy)) if (file.endsWith(".cache")) rmSync(join(copy, file));
  expect(compare(join(copy, "predgate.js"))).toEqual({ ...cached, isRejected: "undefined" });
});

test("a user's plugin may await at its top level", () => {
  const plugin = join(tempFolder(), "late.mjs");
  const finding = '{ code: "late", severity: "info", message: "Loaded." }';
  writeFileSync(plugin, `export default await Promise.resolve({ name: "late", diagnose: () => [${finding}] });`);
  const command = [CLI, "evaluate", "examples/digits/pr.csv", "--plugin", plugin, "--format", "json"];
  const { findings } = JSON.parse(spawnSync(process.execPath, command, { cwd: ROOT }).stdout).evaluations[0];
  expect(findings).toContainEqual(expect.objectContaining({ code: "late" }));
});
