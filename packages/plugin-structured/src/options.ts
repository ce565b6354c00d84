import { InputError, quote, type TaskSettings } from "@predgate/core";

export const OPTIONS = ["ordered", "ignore-case", "skip"];

export interface Options {
  ordered: boolean;
  ignoreCase: boolean;
  /** Paths without positions, such as `items[].note`. */
  skip: Set<string>;
}

function badOption(name: string, value: unknown, fix: string): InputError {
  return new InputError(`The option ${quote(name)} is ${quote(JSON.stringify(value))}. ${fix}`);
}

function readFlag(name: string, value: unknown = false): boolean {
  if (!/^(?:true|false)$/i.test(String(value))) throw badOption(name, value, "It must be true or false.");
  return String(value).toLowerCase() === "true";
}

function readPaths(value: unknown = []): Set<string> {
  const paths: unknown = typeof value === "string" ? value.split(",").map((path) => path.trim()) : value;
  const isPath = (path: unknown): boolean => typeof path === "string" && path !== "" && !/\[[\d*]+\]/.test(path);
  if (Array.isArray(paths) && paths.every(isPath)) return new Set(paths);
  throw badOption("skip", value, "It must list paths with no positions, such as `reasoning` or `items[].note`.");
}

/** Every cell asks for the options, so they are read once. */
const known = new WeakMap<object, Options>();

export function readOptions({ options }: Pick<TaskSettings, "options">): Options {
  const read = known.get(options) ?? {
    ordered: readFlag("ordered", options.ordered),
    ignoreCase: readFlag("ignore-case", options["ignore-case"]),
    skip: readPaths(options.skip),
  };
  known.set(options, read);
  return read;
}
