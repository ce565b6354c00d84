// A program that follows the release's docs must keep working. Only the names that those docs show are pinned.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS } from "@predgate/runner";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { run } from "../packages/cli/src/program.js";
import names from "./fixtures/released/names.json";
import output from "./fixtures/released/program/output.json";
import { main } from "./fixtures/released/program/program.js";
import { ROOT } from "./support/cli.js";
import { withCloseNumbers } from "./support/numbers.js";

const FOLDER = join(ROOT, "test/fixtures/released");
const readYaml = (path) => parse(readFileSync(join(ROOT, path), "utf8"));

test.each(Object.entries(names.exports))("%s exports every documented value", async (name, released) => {
  const exported = await import(join(ROOT, name.replace("@predgate", "packages"), "src/index.ts"));
  expect(released.filter((value) => exported[value] === undefined)).toEqual([]);
});

test.each(Object.entries(names.flags))("predgate %s has every released flag", async (command, released) => {
  let help = "";
  const stream = { write: (text) => (help += text) };
  await run([command, "--help"], { stdout: stream, stderr: stream, env: {} });
  expect(help.match(/(?<=^ {2})--[\w-]+/gm)).toEqual(expect.arrayContaining(released));
});

test("every released setting takes its released values", () => {
  for (const [name, released] of Object.entries(names.settings)) {
    const setting = SETTINGS.find((each) => each.name === name);
    expect(setting, name).toBeDefined();
    if (setting.choices) expect(setting.choices, name).toEqual(expect.arrayContaining(released));
  }
});

test.each([
  ["the Action", names.action, readYaml("action.yml")],
  ["the reusable workflow", names.workflow, readYaml(".github/workflows/gate.yml").on.workflow_call],
])("%s keeps its inputs, their defaults and its outputs", (_, released, { inputs, outputs }) => {
  const defaults = Object.entries(inputs).map(([name, input]) => [name, input.default ?? null]);
  expect(Object.fromEntries(defaults)).toMatchObject(released.inputs);
  expect(Object.keys(inputs).filter((name) => inputs[name].required)).toEqual([]);
  expect(Object.keys(outputs)).toEqual(expect.arrayContaining(released.outputs));
});

test("a strict program, a plugin and every documented type compile", () => {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", join(FOLDER, "program")], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});

test("the program and the plugin give what they gave with the release", async () => {
  const given = JSON.parse(JSON.stringify(await main(join(FOLDER, "files"))));
  expect(given).toMatchObject(withCloseNumbers(output));
});
