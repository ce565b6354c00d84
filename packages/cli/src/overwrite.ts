import type { BigIntStats } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InputError, quote } from "@predgate/core";
import { SETTINGS } from "@predgate/runner";

/** What a run was told to read. It may stop on an error before it opens any of it, and still write a report. */
export interface Inputs {
  /** Files, and folders of parts. */
  paths: string[];
  /** Any other text that may name a file, such as a plugin and its options. */
  mentions: string[];
}

const LARGEST_CONFIG = 2 ** 20;

const statOrNull = (path: string): Promise<BigIntStats | null> => stat(path, { bigint: true }).catch(() => null);

/** Links and letter case give one file many names, so files are told apart by their number on the disk. */
function isSameFile(a: BigIntStats | null, b: BigIntStats | null): boolean {
  return a !== null && b !== null && a.ino === b.ino && a.dev === b.dev;
}

/** Every text in a config. One that is not valid counts too, since its error would be written over the file. */
async function inputsInConfig(path: string, pathSettings: string[]): Promise<Inputs> {
  const inputs: Inputs = { paths: [], mentions: [path] };
  const stats = await statOrNull(path);
  // A pipe can be read only once, and the run needs it.
  if (!stats?.isFile() || stats.size > LARGEST_CONFIG) return inputs;
  const { isScalar, parseDocument, visit } = (await import("yaml")).default;
  const text = await readFile(path, "utf8").catch(() => "");
  visit(parseDocument(text, { uniqueKeys: false }), {
    Scalar: (_, { value }) => void inputs.mentions.push(String(value)),
    Pair(_, { key, value }) {
      if (isScalar(key) && isScalar(value) && pathSettings.includes(String(key.value))) {
        inputs.paths.push(String(value.value));
      }
    },
  });
  return inputs;
}

/** The inputs of a command: those in its arguments, its flags, and the config that it may read. */
export async function listInputs(command: string, args: string[], flags: Record<string, unknown>): Promise<Inputs> {
  const pathSettings = SETTINGS.filter(({ kind }) => kind === "path").map(({ name }) => name);
  // To `check`, a reference is usually a git ref, which may share its name with a folder.
  const usesGit = command === "check" || command === "history";
  if (!usesGit) pathSettings.push("reference");
  const usualConfigs = usesGit ? ["predgate.yml", "predgate.yaml"] : [];
  const configs = flags.config === undefined ? usualConfigs : [String(flags.config)];

  // A JSON file among saved results would be read as one of them.
  if (/\.json$/i.test(String(flags.output))) pathSettings.push("results");
  const paths = Object.entries(flags).flatMap(([name, value]) => (pathSettings.includes(name) ? String(value) : []));
  const others = [flags.plugin ?? [], flags.reference ?? []].flat().map(String);
  const inConfigs = await Promise.all(configs.map((config) => inputsInConfig(config, pathSettings)));
  return {
    paths: [...args, ...paths, ...inConfigs.flatMap((config) => config.paths)],
    mentions: [...others, ...inConfigs.flatMap((config) => config.mentions)],
  };
}

/** Where a file is or would be, with every link followed. */
async function realLocation(path: string): Promise<string> {
  const real = await realpath(path).catch(() => null);
  if (real !== null || dirname(path) === path) return real ?? path;
  return join(await realLocation(dirname(path)), basename(path));
}

/** Whether `output` is a part of `folder`, or would become one. Names that start with `_` or `.` are not parts. */
async function isPart(output: string, folder: string): Promise<boolean> {
  const location = await realLocation(output);
  const realFolder = await realpath(folder);
  if (location.startsWith(join(realFolder, sep))) {
    const names = relative(realFolder, location).split(sep);
    return !names.some((name) => /^[_.]/.test(name));
  }
  const existing = await statOrNull(output);
  if (!existing?.isFile() || existing.nlink === 1n) return false;
  // A hard link to a part can lie anywhere.
  for (const part of await readdir(folder, { recursive: true })) {
    if (isSameFile(existing, await statOrNull(join(folder, part)))) return true;
  }
  return false;
}

/** Throws if a report at `output` would replace one of the inputs, or spoil a folder of parts. */
export async function refuseOverwrite(output: string, { paths, mentions }: Inputs): Promise<void> {
  const refuse = (problem: string): never => {
    throw new InputError(`\`--output\` is ${quote(output)}, which ${problem}. Write the report somewhere else.`);
  };
  const target = resolve(output);
  const existing = await statOrNull(target);
  for (const input of new Set(existing?.isFile() ? [...paths, ...mentions] : [])) {
    if (isSameFile(existing, await statOrNull(resolve(input)))) refuse(`would overwrite the input ${quote(input)}`);
  }
  for (const input of new Set(paths.filter(Boolean))) {
    const isFolder = (await statOrNull(resolve(input)))?.isDirectory();
    if (isFolder && (await isPart(target, resolve(input)))) refuse(`is among the parts of the input ${quote(input)}`);
  }
}
