import { resolve } from "node:path";
import type { Evaluation, EvaluationOptions, Result } from "@predgate/core";
import { resultOf } from "@predgate/core/internal";
import { readTable } from "@predgate/readers";
import type { RunOptions } from "./run-options.js";
import { NO_CONFIG, readConfig } from "./settings/config.js";
import { listOverrides, parseOverrides, withOverrides } from "./settings/overrides.js";
import type { Settings } from "./settings/schema.js";
import { oneEvaluation } from "./settings/select.js";
import type { Source } from "./sides.js";
import type { NamedFile, Workspace } from "./workspace.js";

interface Setup {
  workspace: Workspace;
  settings: Settings;
  options: Required<Pick<EvaluationOptions, "name" | "accept" | "readTable">>;
  /** Whether the evaluation has a name of its own. */
  isNamed: boolean;
  toSource(path: string, settings?: Settings): Source;
  finish(evaluation: Evaluation): Result;
}

export async function setUp({ directory = ".", config: configPath, onProgress, ...run }: RunOptions): Promise<Setup> {
  const overrides = await parseOverrides(run.overrides);
  const named = (name: string): NamedFile => ({ path: resolve(directory, name), name });
  const config = configPath === undefined ? NO_CONFIG : await readConfig(named(configPath).path, configPath);
  const [name, own] = oneEvaluation(config, run.name);
  const settings = withOverrides(own, overrides);
  const { truth } = settings;
  const assumed = { ...(truth && { truth }), ...(configPath && { config: configPath }), ...listOverrides(overrides) };
  return {
    workspace: { directory: resolve(directory), onProgress },
    settings,
    isNamed: config.evaluations.size > 0 || run.name !== undefined,
    options: {
      name,
      accept: config.accept,
      readTable: async (path, side) => (side === "head" ? readTable(named(path)) : null),
    },
    toSource: (path, own = settings) => ({
      predictions: named(path),
      truth: own.truth === undefined ? undefined : named(own.truth),
      settings: own,
    }),
    finish: (evaluation) => resultOf([{ ...evaluation, assumed: { ...evaluation.assumed, ...assumed } }]),
  };
}
