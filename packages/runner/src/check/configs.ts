import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type InputError, isInputError, quoteList } from "@predgate/core";
import { type Config, DEFAULT_NAMES, findConfigName, NO_CONFIG, readConfig } from "../settings/config.js";
import { basePath, type Context } from "../versions/locate.js";
import { locate, type Workspace } from "../workspace.js";
import { findKeptConfigs, findOldFolder, findRemovedConfigs } from "./moved-config.js";

export interface Configs {
  /** The PR's config file, whether or not it exists. */
  path: string;
  head: Config;
  base: Config;
  /** Changes whenever the base's config does. */
  baseId: string;
  /** Why the base's config cannot be used. */
  baseProblem?: string;
  /** The folder that the base's config takes its paths from, if the PR moved the working directory. */
  oldFolder?: string;
  /** Whether the base's config stays beside the PR's new one, and so goes on guarding its other evaluations. */
  baseStays?: boolean;
  /** What is wrong with a file of `.predgate/accept/` that the base has too. */
  acceptError?: InputError;
}

type HeadConfig = Pick<Configs, "path" | "head">;
type BaseConfig = Omit<Configs, keyof HeadConfig>;

export async function readHeadConfig(context: Workspace & Pick<Context, "config">): Promise<HeadConfig> {
  const { config, directory } = context;
  const path = config ?? findConfigName(directory);
  if (config === undefined && !existsSync(resolve(directory, path))) return { path, head: NO_CONFIG };
  return { path, head: await readConfig(await locate(context, path), path) };
}

/** The base's config: the same file, one that the PR moves or removes, or one for the same predictions. Several mean that it is unclear. */
async function findBaseConfigs(context: Context, { path, head }: HeadConfig): Promise<string[]> {
  const names = context.config === undefined ? new Set([path, ...DEFAULT_NAMES]) : [path];
  for (const name of names) {
    if (await context.base?.has(name)) return [name];
  }
  const renamed = await basePath(context, path);
  if (renamed !== null) return [renamed];
  const removed = await findRemovedConfigs(context, head);
  return removed.length > 0 || head === NO_CONFIG ? removed : findKeptConfigs(context, head);
}

async function readBaseConfig(context: Context, own: HeadConfig): Promise<BaseConfig> {
  const paths = await findBaseConfigs(context, own);
  if (paths.length > 1) {
    const baseProblem = `It is unclear which of ${quoteList(paths)} held these rules.`;
    return { base: NO_CONFIG, baseId: paths.join(), baseProblem };
  }
  const [path] = paths;
  const copy = path === undefined ? null : await context.base!.copy(path);
  if (!copy) return { base: NO_CONFIG, baseId: "" };
  let base: Config;
  try {
    base = await readConfig(copy.path, copy.name);
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { base: NO_CONFIG, baseId: copy.id, baseProblem: error.message };
  }
  const oldFolder = path === own.path ? undefined : await findOldFolder(context, path!, base);
  const baseStays = path !== own.path && existsSync(resolve(context.directory, path!));
  return { base, baseId: copy.id, oldFolder, baseStays };
}

/** The PR's config, which must be valid, and the base's, which the PR may be repairing. */
export async function readConfigs(context: Context): Promise<Configs> {
  const own = await readHeadConfig(context);
  return { ...own, ...(await readBaseConfig(context, own)) };
}

/** Makes the base's paths start from where the working directory then was. */
export function withOldFolder(context: Context, { oldFolder }: Configs): Context {
  return { ...context, base: context.base && { ...context.base, oldFolder } };
}
