// These commands load when they are called, so that comparing two files does not wait for git's code or theirs.
import type { Result } from "@predgate/core";
import type { CheckOptions } from "./check/check.js";
import type { InitOptions } from "./init/init.js";
import type { ToleranceOptions } from "./tolerance/tolerance.js";

/** `predgate check`: the working tree against a base commit, under that commit's rules. Bad input is in the result. */
export async function check(options: CheckOptions = {}): Promise<Result> {
  return (await import("./check/check.js")).check(options);
}

/**
 * `predgate init`: tries the file with the given settings, adds it to `predgate.yml` and writes the workflow. It loses
 * nothing, and gives sentences that say what it found and did. It throws an `InputError` on bad input.
 */
export async function init(file: string | undefined, options: InitOptions = {}): Promise<string[]> {
  return (await import("./init/init.js")).init(file, options);
}

/**
 * `predgate tolerance`: from retrainings that differ only in their seed, the text of a config with a tolerance for each
 * gate, or with `write` what was put into the config. It throws an `InputError` on bad input.
 */
export async function suggestTolerances(files: string[], run: ToleranceOptions = {}): Promise<string> {
  return (await import("./tolerance/tolerance.js")).suggestTolerances(files, run);
}
