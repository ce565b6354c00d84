import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

/** Measures `p`, or compares it with `base`, against `truth`. A value that is not text is saved as JSON. */
export async function run(files, settings = {}) {
  const directory = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  const options = { directory, overrides: { task: "detection", truth: "truth", ...settings } };
  const result = await ("base" in files ? compareFiles("base", "p", options) : evaluateFile("p", options));
  return { ...result.evaluations[0], error: result.errors[0]?.message, result };
}

export const heads = ({ metrics, error }) =>
  error ?? Object.fromEntries(Object.entries(metrics).map(([id, { head }]) => [id, head]));

export const near = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([id, value]) => [id, value === null ? null : expect.closeTo(value, 11)]),
  );
