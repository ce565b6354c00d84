import { resolve } from "node:path";
import { InputError, quote } from "@predgate/core";
import type { RunOptions } from "../run-options.js";
import { setUp } from "../set-up.js";
import { findConfigName } from "../settings/config.js";
import { tolerantRules } from "./gates.js";
import { describeWritten, printTolerances } from "./print.js";
import { readSeeds } from "./seeds.js";
import { measureSpreads, withScoreGate } from "./spread.js";
import { writeTolerances } from "./write.js";

export interface ToleranceOptions extends RunOptions {
  /** Put the gates into the config, which is `predgate.yml` by default, and say what was written. */
  write?: boolean;
}

export async function suggestTolerances(files: string[], { write, ...run }: ToleranceOptions = {}): Promise<string> {
  const config = run.config ?? (write ? findConfigName(run.directory ?? ".") : undefined);
  const { workspace, settings, options, isNamed, toSource } = await setUp({ ...run, config });
  const sources = files.map((file) => toSource(file));
  const paths = sources.map(({ predictions }) => predictions.path);
  const repeated = files.find((_, at) => paths.indexOf(paths[at]!) < at);
  if (repeated) throw new InputError(`${quote(repeated)} is named twice. Name each seed's file once.`);
  const { seeds, options: rules, copies } = await readSeeds(sources, { ...options, workspace });
  const spreads = measureSpreads(seeds, withScoreGate(seeds, rules));
  if (spreads.length === 0)
    throw new InputError("No gate on a change has a value in these files, so none needs a tolerance. Check `gates`.");
  const tolerances = {
    name: isNamed ? options.name : undefined,
    settings,
    rules: tolerantRules(settings, spreads),
    seeds: seeds.length,
    copies,
  };
  if (!write) return printTolerances(tolerances);
  return describeWritten(
    tolerances,
    config!,
    await writeTolerances(tolerances, resolve(workspace.directory, config!), config!),
  );
}
