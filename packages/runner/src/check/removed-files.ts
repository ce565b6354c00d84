// A PR that moves or converts its predictions and retrains leaves git no rename to see.
import { existsSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isInputError } from "@predgate/core";
import type { Removal } from "../git/index.js";
import { DESCRIBING, without } from "../settings/roles.js";
import { listNamedFiles } from "../settings/select.js";
import type { Source } from "../sides.js";
import { loadAlone } from "../versions/load.js";
import { type Context, liesIn } from "../versions/locate.js";
import type { Run } from "../versions/rules.js";
import { fromFolder } from "../versions/tree.js";
import type { Configs } from "./configs.js";

const DATA_FILE = /\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|pq|npy|conll\w*|trec|run)(\.gz)?$/i;
const PART_FILE = /^part[-_.]?\d|\d+-of-\d+|\d{6}/i;
/** Each one is read in full. Those past the limit are assumed to be predictions. */
const MOST_TRIED = 50;

function stem(path: string): string {
  return posix.basename(path).replace(/\..*/, "").toLowerCase();
}

/** The folder of parts that a removed file was in, or else the file itself. */
function findWhole({ directory }: Context, path: string, headIsFolder: boolean): string {
  const folder = posix.dirname(path.replace(/\/[^/=]+=.*(?=\/)/, ""));
  const isPart = headIsFolder || PART_FILE.test(posix.basename(path)) || folder !== posix.dirname(path);
  return isPart && !existsSync(resolve(directory, folder)) ? folder : path;
}

/** The removed data files that no evaluation of either config accounts for. */
async function listUnclaimed(context: Context, configs: Configs, headPath: string): Promise<Removal[]> {
  const ofBase = listNamedFiles(configs.base, context.overrides).map((path) => fromFolder(configs.oldFolder, path));
  const ofHead = listNamedFiles(configs.head, context.overrides).filter((path) => path !== headPath);
  const isIn = (places: string[], path?: string): boolean =>
    path !== undefined && places.some((place) => liesIn(context, place, path));

  const headIsFolder =
    statSync(resolve(context.directory, headPath), { throwIfNoEntry: false })?.isDirectory() ?? false;
  const wholes = new Map<string, Removal>();
  for (const { path, movedTo } of (await context.base?.removals()) ?? []) {
    const isData = DATA_FILE.test(path) || stem(path) === stem(headPath) || PART_FILE.test(posix.basename(path));
    const sameKind = posix.extname(path) !== "" && posix.extname(path) === posix.extname(headPath);
    if (!(isData || sameKind) || isIn(ofBase, path) || isIn(ofHead, movedTo)) continue;
    const whole = findWhole(context, path, headIsFolder);
    wholes.set(whole, { path: whole, movedTo });
  }
  return [...wholes.values()];
}

async function readsAsPredictions(context: Context, path: string, like: Source, run: Run): Promise<boolean> {
  const { settings, truth } = like;
  // The PR may have renamed columns too.
  for (const reading of [{ settings, truth }, { settings: without(settings, DESCRIBING) }]) {
    try {
      const predictions = await context.base!.copy(path);
      const version = predictions && (await loadAlone({ ...reading, predictions, mayLack: true }, run));
      if (version && !version.gaps.some(({ kind }) => kind === "measure")) return true;
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return false;
}

/**
 * The predictions files that the PR removes, and that `like` may have replaced. `like` has the PR's file with the
 * base's truth and settings. A file with a telling name counts even if it cannot be read.
 */
export async function findRemovedPredictions(
  context: Context,
  configs: Configs,
  like: Source,
  run: Run,
): Promise<string[]> {
  const headPath = like.predictions.name;
  const unclaimed = await listUnclaimed(context, configs, headPath);
  const hasTellingName = (path: string): boolean =>
    (DATA_FILE.test(path) || posix.extname(path) === "") && (stem(path) === stem(headPath) || /pred/.test(stem(path)));
  const deleted = unclaimed.filter(({ movedTo }) => movedTo === undefined);
  // A PR can also keep the old file under another name, as an archive.
  const renamed = unclaimed.filter(({ movedTo }) => movedTo !== undefined);
  for (const removals of [deleted, renamed]) {
    const found: string[] = [];
    for (const [index, { path }] of removals.entries()) {
      const untried = index >= MOST_TRIED;
      if (untried && removals === renamed) break;
      if (untried || hasTellingName(path) || (await readsAsPredictions(context, path, like, run))) found.push(path);
    }
    if (found.length > 0) return found;
  }
  return [];
}

/** The one removed file that has the same name before its ending, as after a change of format. */
export async function findConverted({ base }: Context, name: string): Promise<string | null> {
  const removed = ((await base?.removals()) ?? []).map(({ path }) => path);
  const found = removed.filter((path) => DATA_FILE.test(path) && stem(path) === stem(name));
  return found.length === 1 ? found[0]! : null;
}
