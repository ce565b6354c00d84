import { InputError, quote, quoteList, suggestion } from "@predgate/core";
import type { Config } from "./config.js";
import { DESCRIBING, only } from "./roles.js";
import type { Settings } from "./schema.js";

/** A config's evaluations. Without any, its top level is the one evaluation, called `name` or `default`. */
export function declaredEvaluations({ evaluations, shared }: Config, name = "default"): Map<string, Settings> {
  return evaluations.size > 0 ? evaluations : new Map([[name, shared]]);
}

/** The files of rows that a config names, and then those that the flags or inputs do. */
export function listNamedFiles(config: Config, overrides: Settings): string[] {
  return [...declaredEvaluations(config).values(), overrides]
    .flatMap(({ predictions, truth, baseline }) => [predictions, truth, baseline])
    .filter((path) => path !== undefined);
}

export function unknownName(name: string, known: string[]): InputError {
  return new InputError(
    `\`name\` is ${quote(name)}, but the config's evaluations are ${quoteList(known)}.${suggestion(name, known)}`,
  );
}

function severalEvaluations(what: string, known: string[]): InputError {
  return new InputError(
    `${what}, and the config has several evaluations. Pick one of ${quoteList(known)} with \`name\`.`,
  );
}

/** With several evaluations, a flag or input that describes a file could mean any of them. */
export function checkOverridesFit(names: string[], overrides: Settings): void {
  const [describing] = Object.keys(only(overrides, [...DESCRIBING, "baseline"]));
  if (describing && names.length > 1) throw severalEvaluations(`${quote(describing)} describes one file`, names);
}

/** The evaluation that `name` picks, or the only one. */
export function oneEvaluation(config: Config, name?: string): [name: string, settings: Settings] {
  const all = [...declaredEvaluations(config, name)];
  const names = all.map(([key]) => key);
  if (name === undefined && all.length > 1)
    throw severalEvaluations("This command takes one evaluation's files", names);
  const found = all.find(([key]) => name === undefined || key === name);
  if (!found) throw unknownName(name!, names);
  return found;
}
