// A PR that moves its config and edits it, or starts a new one, leaves git no rename to see. The base's rules must apply all the same.
import { posix } from "node:path";
import { isInputError } from "@predgate/core";
import { findYamlWith, isTracked, type Removal } from "../git/index.js";
import { type Config, DEFAULT_NAMES, NO_CONFIG, readConfig } from "../settings/config.js";
import { DESCRIBING, without } from "../settings/roles.js";
import { declaredEvaluations, listNamedFiles } from "../settings/select.js";
import { basePath, type Context, samePath } from "../versions/locate.js";
import { fromFolder } from "../versions/tree.js";

interface OldConfig {
  path: string;
  config: Config;
  /** Whether git sees it as renamed, which makes it some other check's config. */
  renamed: boolean;
  /** The predictions that it names, from today's working directory. */
  predictions: string[];
}

function listPredictions(config: Config): string[] {
  return [...declaredEvaluations(config).values()].flatMap(({ predictions }) => predictions ?? []);
}

function listOwnFiles({ overrides }: Context, head: Config): string[] {
  return overrides.predictions === undefined ? listPredictions(head) : [overrides.predictions];
}

const hasDefaultName = (path: string): boolean => DEFAULT_NAMES.includes(posix.basename(path));

/** The config's own folder and those above it, up to the top of the repository. */
function foldersAbove({ repo }: Context, configPath: string): string[] {
  const steps = posix.dirname(posix.join("/", repo.prefix, configPath)).split("/");
  const folders = steps.map((_, index) => steps.slice(0, index + 1).join("/") || "/").reverse();
  return folders.map((folder) => posix.relative(`/${repo.prefix}`, folder));
}

/** The working directory that a config of the base was used from: the likeliest folder that has its files. */
export async function findOldFolder(context: Context, path: string, config: Config): Promise<string | undefined> {
  const files = listNamedFiles(config, context.overrides);
  const above = foldersAbove(context, path);
  for (const folder of hasDefaultName(path) ? [above[0]!, "", ...above] : ["", ...above]) {
    for (const file of files) {
      if (await context.base?.has(fromFolder(folder, file))) return folder || undefined;
    }
  }
  return undefined;
}

/** Another tool's YAML is seldom a valid config, but a lone `threshold` or `task` could be. */
function looksLikeConfig(path: string, config: Config): boolean {
  if (hasDefaultName(path) || config.evaluations.size > 0 || config.shared.predictions !== undefined) return true;
  return Object.keys(without(config.shared, [...DESCRIBING, "task", "split", "beta"])).length > 0;
}

async function listOldConfigs(context: Context, files: Removal[]): Promise<OldConfig[]> {
  const found: OldConfig[] = [];
  for (const { path, movedTo } of files) {
    const renamed = movedTo !== undefined;
    if (!/\.ya?ml$/i.test(path) || (renamed && !hasDefaultName(path))) continue;
    try {
      const copy = await context.base!.copy(path);
      const config = copy && (await readConfig(copy.path, copy.name));
      if (!config || !looksLikeConfig(path, config)) continue;
      const folder = await findOldFolder(context, path, config);
      found.push({
        path,
        config,
        renamed,
        predictions: listPredictions(config).map((file) => fromFolder(folder, file)),
      });
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return found;
}

/** The removed configs that may have held this check's rules. In a monorepo, most belong to other checks. */
export async function findRemovedConfigs(context: Context, head: Config): Promise<string[]> {
  const removed = await listOldConfigs(context, (await context.base?.removals()) ?? []);
  if (removed.length === 0) return [];
  const files = listOwnFiles(context, head);
  const before: string[] = [];
  let filesMayHaveMoved = false;
  for (const file of files) {
    const old = await basePath(context, file);
    before.push(old ?? file);
    // A file that git does not track is missing from every commit, so its absence shows nothing.
    if (old !== file) filesMayHaveMoved ||= head !== NO_CONFIG || (await isTracked(context.repo, file));
  }
  const namesOurFile = ({ predictions }: OldConfig): boolean =>
    predictions.some((named) => before.some((file) => samePath(context, named, file)));
  const couldBeOurs = ({ path, renamed, predictions }: OldConfig): boolean => {
    if (DEFAULT_NAMES.includes(path)) return true;
    if (renamed) return false;
    if (filesMayHaveMoved) return true;
    // With no predictions of its own, it went with the flags or inputs of some check.
    return predictions.length === 0 && (head !== NO_CONFIG || !(hasDefaultName(path) || path.startsWith("../")));
  };
  const certain = removed.filter(namesOurFile);
  return (certain.length > 0 ? certain : removed.filter(couldBeOurs)).map(({ path }) => path);
}

/** The base's configs for the same predictions, where the PR leaves them in place. One with the usual name comes first. */
export async function findKeptConfigs(context: Context, head: Config): Promise<string[]> {
  if (!context.base) return [];
  const files = listOwnFiles(context, head);
  const ours = [...files, ...(await Promise.all(files.map((file) => basePath(context, file))))];
  const paths = [
    ...DEFAULT_NAMES,
    ...(await findYamlWith(context.repo, "predictions")),
    ...(await context.base.changes()),
  ];
  const kept = await listOldConfigs(
    context,
    [...new Set(paths)].map((path) => ({ path })),
  );
  const isOurs = ({ path, predictions }: OldConfig): boolean =>
    predictions.length === 0
      ? DEFAULT_NAMES.includes(path) && context.overrides.predictions !== undefined
      : predictions.some((named) => ours.some((file) => file !== null && samePath(context, named, file)));
  const found = kept.filter(isOurs).map(({ path }) => path);
  return DEFAULT_NAMES.includes(found[0] ?? "") ? found.slice(0, 1) : found;
}
