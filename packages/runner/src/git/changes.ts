import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { git, records, tryGit, withSettings } from "./command.js";
import { fromTreePath, type Repository, toTreePath } from "./repository.js";

/** Whether the index holds this file, or a file in this folder. A symlink counts only if what it leads to does. */
export async function isTracked(repo: Repository, path: string): Promise<boolean> {
  const treePath = toTreePath(repo, await realpath(resolve(repo.directory, path)).catch(() => path));
  return treePath !== null && (await git(repo, ["ls-files", "-z", "--recurse-submodules", "--", treePath])) !== "";
}

/** Whether git tracks all that lies at these paths, so that anyone who can read the repository can read that too. */
export async function areTracked(repo: Repository, paths: string[]): Promise<boolean> {
  for (const path of paths) {
    const real = await realpath(resolve(repo.directory, path)).catch(() => null);
    if (real === null) continue;
    const treePath = toTreePath(repo, real);
    if (treePath === null || !(await isTracked(repo, path))) return false;
    if (!(await stat(real)).isDirectory()) continue;
    // A folder may hold a tracked `.gitkeep` beside parts that CI makes.
    if ((await git(repo, ["ls-files", "-z", "--others", "--exclude=[._]*", "--", treePath])) !== "") return false;
  }
  return true;
}

/** A commit, and a later one in place of the working tree. */
type Range = [commit: string] | [commit: string, later: string];

/** A file that a commit has and the working tree lacks. Paths are from the directory. */
export interface Removal {
  path: string;
  /** Where it is now, if git sees it as renamed. */
  movedTo?: string;
}

/** Detecting renames reads every added and deleted file, which a partial clone must first fetch. */
export async function listRemovals(repo: Repository, ...commits: Range): Promise<Removal[]> {
  // git would otherwise read each file that was saved again, to see whether it changed.
  const settings = { "diff.autoRefreshIndex": "false" };
  const fields = await diff(repo, commits, ["--name-status", "--find-renames", "--diff-filter=DR"], settings);
  const removals: Removal[] = [];
  for (let index = 0; index < fields.length; ) {
    const renamed = fields[index++]!.startsWith("R");
    const path = fromTreePath(repo, fields[index++]!);
    removals.push(renamed ? { path, movedTo: fromTreePath(repo, fields[index++]!) } : { path });
  }
  return removals;
}

/** The path that a file or folder of the working tree had before, if git sees it as renamed. */
export function findOldPath(repo: Repository, removals: Removal[], path: string): string | null {
  return existsSync(resolve(repo.directory, path)) ? findRenamed(repo, removals, path) : null;
}

export function findRenamed(repo: Repository, removals: Removal[], path: string): string | null {
  const treePath = toTreePath(repo, path);
  if (treePath === null) return null;
  for (const removal of removals) {
    if (removal.movedTo === undefined) continue;
    const [from, to] = [toTreePath(repo, removal.path)!, toTreePath(repo, removal.movedTo)!];
    if (!`${to}/`.startsWith(`${treePath}/`)) continue;
    const within = to.slice(treePath.length);
    const before = from.slice(0, from.length - within.length);
    if (from.endsWith(within) && before !== treePath) return fromTreePath(repo, before);
  }
  return null;
}

/** The tracked files that differ between `commit` and the working tree. Those outside the directory start with `../`. */
export async function changedPaths(repo: Repository, ...commits: Range): Promise<string[]> {
  return (await diff(repo, commits, ["--name-only", "--no-renames"])).map((path) => fromTreePath(repo, path));
}

async function diff(repo: Repository, commits: Range, options: string[], settings = {}): Promise<string[]> {
  const command = ["diff", "-z", "--no-ext-diff", ...options, "--end-of-options", ...commits, "--"];
  return records(await git(repo, command, { extend: (environment) => withSettings(environment, settings) }));
}

/** These commands refuse, or have no use for, paths that are taken literally. */
const WITH_PATTERNS = { extend: (environment: NodeJS.ProcessEnv) => ({ ...environment, GIT_LITERAL_PATHSPECS: "0" }) };

/** Whether git ignores a file or folder, which need not exist. */
export async function isIgnored(repo: Repository, path: string): Promise<boolean> {
  const treePath = toTreePath(repo, path);
  return (
    treePath !== null &&
    (await tryGit(repo, ["check-ignore", "--", `./${treePath}`, `./${treePath}/`], WITH_PATTERNS)).ok
  );
}

/** The tracked YAML files that hold a word. Paths are from the directory. */
export async function findYamlWith(repo: Repository, word: string): Promise<string[]> {
  const { stdout } = await tryGit(repo, ["grep", "-lzF", "-e", word, "--", "*.yml", "*.yaml"], WITH_PATTERNS);
  return records(stdout).map((path) => fromTreePath(repo, path));
}
