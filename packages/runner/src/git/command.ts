import { spawn } from "node:child_process";
import { open } from "node:fs/promises";
import { InputError, quote } from "@predgate/core";

export type Environment = Record<string, string | undefined>;

/** Where git runs, and with which environment. */
export interface GitPlace {
  root: string;
  environment: Environment;
  /** Holds other credentials, for a command that fails with those of the clone. */
  retryEnvironment?: Environment;
}

export interface GitOutcome {
  ok: boolean;
  stdout: string;
  /** What git gave as the cause of a failure, quoted for a message. */
  cause: string;
}

interface Options {
  input?: string;
  /** A file that takes the output in place of `stdout`. */
  output?: string;
  /** Adds to the environment. */
  extend?(environment: Environment): Environment;
}

type Exit = { ok: boolean; stdout: string; stderr: string };

async function run(root: string, environment: Environment, args: string[], options: Options): Promise<Exit> {
  const { input, output, extend } = options;
  const file = output === undefined ? undefined : await open(output, "w");
  const exit = new Promise<Exit>((resolve, reject) => {
    const child = spawn("git", args, {
      cwd: root,
      env: extend?.(environment) ?? environment,
      stdio: [input === undefined ? "ignore" : "pipe", file?.fd ?? "pipe", "pipe"],
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout?.on("data", (chunk) => stdout.push(chunk));
    child.stderr?.on("data", (chunk) => stderr.push(chunk));
    // A command that exits before it reads its input reports that through its exit code.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", (error) => {
      reject(new InputError(`Cannot run git: ${quote(error.message)}. Install git 2.32 or later and put it on PATH.`));
    });
    child.on("close", (code) => {
      resolve({ ok: code === 0, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() });
    });
  });
  return exit.finally(() => file?.close());
}

/** Runs git without a shell. It rejects only when git cannot be started. */
export async function tryGit(place: GitPlace, args: string[], options: Options = {}): Promise<GitOutcome> {
  let exit = await run(place.root, place.environment, args, options);
  // In a partial clone almost any command can reach the server. One that fails in silence has only answered "no".
  if (!exit.ok && exit.stderr !== "" && place.retryEnvironment) {
    exit = await run(place.root, place.retryEnvironment, args, options);
  }
  return { ok: exit.ok, stdout: exit.stdout, cause: findCause(exit.stderr) };
}

/** The output of a git command that must succeed. */
export async function git(place: GitPlace, args: string[], options?: Options): Promise<string> {
  const { ok, stdout, cause } = await tryGit(place, args, options);
  if (ok) return stdout;
  throw new InputError(
    `\`git ${args[0]}\` failed: ${cause}. If the clone is partial or damaged, check out the repository in full.`,
  );
}

/** The records of a command that was run with `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function lines(output: string): string[] {
  return output.split("\n").filter(Boolean);
}

/** Adds git settings through the environment, which keeps them off the command line and the disk. */
export function withSettings(environment: Environment, settings: Record<string, string>): Environment {
  const extended = { ...environment };
  let count = Number(environment.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of Object.entries(settings)) {
    extended[`GIT_CONFIG_KEY_${count}`] = key;
    extended[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...extended, GIT_CONFIG_COUNT: String(count) };
}

function findCause(stderr: string): string {
  const said = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const line = said.find((each) => /^(fatal|error)\b/i.test(each)) ?? said[0] ?? "no message";
  // A remote's address can hold a password.
  return quote(line.replace(/(:\/\/)[^/\s]*@/g, "$1"), 400);
}
