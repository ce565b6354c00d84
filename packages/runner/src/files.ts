import { existsSync } from "node:fs";
import { evaluate, InputError, isInputError, type PluginOptions, quote, type Result } from "@predgate/core";
import { emptyEvaluation, findingsOf, type Judgement, settle } from "@predgate/core/internal";
import { orError } from "./failure.js";
import { judge } from "./judge/judge.js";
import { judgeReference } from "./judge/reference.js";
import { loadPlugin, pluginOptions } from "./plugins/load.js";
import { DIAGNOSTICS } from "./plugins/shipped.js";
import type { RunOptions } from "./run-options.js";
import { setUp } from "./set-up.js";
import { holdsBothSides } from "./settings/roles.js";
import type { Source } from "./sides.js";
import { loadAlone, loadBoth, loadReference, type Version } from "./versions/load.js";
import { setUpRules } from "./versions/rules.js";

/** `predgate evaluate`: one file's metrics and bounds. Like the others, it reports bad input in the result. */
export function evaluateFile(file: string, run: RunOptions = {}): Promise<Result> {
  return orError(async () => {
    const { workspace, options, toSource, finish } = await setUp(run);
    const { side, rules } = await loadAlone(toSource(file), { ...options, workspace });
    return finish(await evaluate(side, rules.options));
  });
}

/** Here `reference` can only be a file. */
async function addReference(judgement: Judgement, source: Source, base: Version, head: Version): Promise<Judgement> {
  const { path, name } = source.predictions;
  if (!existsSync(path)) {
    throw new InputError(
      `\`reference\` is ${quote(name)}, and there is no such file. Only \`predgate check\` reads a git ref: ` +
        "name a file with `--reference`.",
    );
  }
  try {
    return await judgeReference(judgement, { base, ...(await loadReference(source, head)) });
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(`The reference ${quote(name)} cannot be used. ${error.message}`, error);
  }
}

/**
 * `predgate compare`: `await compareFiles("base.csv", "pr.csv", { overrides: { tolerance: 0.01 } })`. With
 * `base-prediction-column`, the first file holds both sides.
 */
export function compareFiles(baseFile: string, headFile: string | undefined, run: RunOptions = {}): Promise<Result> {
  return orError(async () => {
    const { workspace, settings, options, toSource, finish } = await setUp(run);
    if (headFile === undefined && !holdsBothSides(settings))
      throw new InputError("Name two files to compare, or set `base-prediction-column` for one that holds both sides.");
    const rules = await setUpRules(settings, { ...options, workspace, explore: true });
    const both = await loadBoth(toSource(baseFile), toSource(headFile ?? baseFile), rules);
    if ("fault" in both) throw both.error;
    let judgement = await judge(both.base, both.head);
    if (settings.reference)
      judgement = await addReference(judgement, toSource(settings.reference), both.base, both.head);
    return finish(settle(judgement, options.accept));
  });
}

/** `predgate diagnose`: findings on one curve. `curve` holds options of the diagnostics plugin, such as `x`. */
export function diagnoseFile(
  file: string,
  curve: PluginOptions = {},
  run: Omit<RunOptions, "overrides"> = {},
): Promise<Result> {
  return orError(async () => {
    const { workspace, settings, options, finish } = await setUp(run);
    const given = Object.fromEntries(Object.entries(curve).filter(([, value]) => value !== undefined));
    const plugin = await loadPlugin(
      DIAGNOSTICS,
      { ...pluginOptions(settings, DIAGNOSTICS), ...given, curves: [file] },
      workspace,
    );
    const nothing = {
      head: null,
      base: null,
      paired: false,
      runs: { base: 0, head: 0 },
      splits: {},
      metrics: {},
      gates: [],
    };
    const findings = await findingsOf([plugin], { ...nothing, readTable: options.readTable });
    return finish({ ...emptyEvaluation(options.name, "diagnosis"), findings });
  });
}
