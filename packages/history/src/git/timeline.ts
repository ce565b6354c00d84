// What each path held at each commit. git is asked once for a set of paths, so a commit that touches none costs nothing.
import { type InputError, isInputError } from "@predgate/core";
import type { Repository } from "@predgate/runner";
import { type Entry, findEntry, git, prefetch, records, toTreePath } from "@predgate/runner/internal";
import type { TaggedCommit } from "./commits.js";

/** A change to one file. Ids are of blobs, and `null` where there is no plain file. */
interface Touch {
  /** The commit's position in the walk. */
  at: number;
  /** From the top of the repository. */
  path: string;
  before: string | null;
  after: string | null;
}

/** What a path holds at some commit. */
export interface Found {
  /** From the working directory. */
  path: string;
  entry: Entry | null;
  /** Why the entry is out of reach, such as a submodule that is not checked out. */
  error?: InputError;
  /** The position of the commit since which that is so. */
  since: number;
}

export interface Timeline {
  repo: Repository;
  /** Oldest first. */
  commits: TaggedCommit[];
  /** Whether the first of them has no parent. */
  fromRoot: boolean;
  /** Asks git about these files or folders at once. Paths are from the working directory. */
  watch(paths: string[]): Promise<void>;
  /** The changes to a file, or within a folder, oldest first. The walk's first commit has none, unless it is the root. */
  touches(path: string): Promise<Touch[]>;
  find(path: string, at: number): Promise<Found>;
}

const blobOf = (mode: string, id: string): string | null => (mode.startsWith("100") ? id : null);

async function listTouches(repo: Repository, commits: TaggedCommit[], paths: string[], fromRoot: boolean) {
  // Naming each commit's parent makes a merge show what it brought to the branch.
  const pairs = commits.slice(1).map(({ commit }, at) => `${commit} ${commits[at]!.commit}\n`);
  const input = [fromRoot ? `${commits[0]!.commit}\n` : "", ...pairs].join("");
  const options = ["--stdin", "--root", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const fields = records(await git(repo, ["diff-tree", ...options, "--", ...paths], { input }));
  const touches: Touch[] = [];
  for (let index = 0, at = 0; index < fields.length; index++) {
    const field = fields[index]!;
    if (field.startsWith(":")) {
      const [oldMode, mode, oldId, id] = field.slice(1).split(" ") as [string, string, string, string];
      touches.push({ at, path: fields[++index]!, before: blobOf(oldMode, oldId), after: blobOf(mode, id) });
    } else {
      while (commits[at]!.commit !== field) at++;
    }
  }
  return touches;
}

export function openTimeline(repo: Repository, commits: TaggedCommit[], fromRoot: boolean): Timeline {
  const watched = new Map<string, Touch[]>();
  const lastFound = new Map<string, Found & { until: number }>();

  async function watchInTree(treePaths: string[]): Promise<void> {
    const fresh = [...new Set(treePaths)].filter((path) => !watched.has(path));
    if (fresh.length === 0) return;
    const touches = await listTouches(repo, commits, fresh, fromRoot);
    for (const place of fresh) {
      const within = touches.filter(({ path }) => place === "." || `${path}/`.startsWith(`${place}/`));
      watched.set(place, within);
    }
    const blobs = new Set(touches.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
    if (blobs.size > 0) await prefetch(repo, [...blobs]);
  }

  const lastTouch = (treePath: string, at: number) => watched.get(treePath)!.findLast((touch) => touch.at <= at);

  async function lookUp(path: string, at: number): Promise<Found> {
    const treePath = toTreePath(repo, path);
    if (treePath === null) return { path, entry: null, since: 0 };
    await watchInTree([treePath]);
    const tree = { repo, commit: commits[at]!.commit };
    const touch = lastTouch(treePath, at);
    if (touch?.path === treePath && touch.after) {
      return { path, entry: { ...tree, type: "blob", id: touch.after, path: treePath }, since: touch.at };
    }
    // Behind a symlink or in a submodule, a file also changes when they do.
    const passed = [treePath];
    const outcome = await findEntry(tree, treePath, passed).then(
      (entry) => ({ entry }),
      (error) => (isInputError(error) ? { entry: null, error } : Promise.reject(error)),
    );
    await watchInTree(passed);
    return { path, ...outcome, since: Math.max(...passed.map((place) => lastTouch(place, at)?.at ?? 0)) };
  }

  const watch = (paths: string[]) => watchInTree(paths.flatMap((path) => toTreePath(repo, path) ?? []));
  return {
    repo,
    commits,
    fromRoot,
    watch,
    async touches(path) {
      await watch([path]);
      return watched.get(toTreePath(repo, path) ?? "") ?? [];
    },
    async find(path, at) {
      const known = lastFound.get(path);
      if (known && known.since <= at && at <= known.until) return known;
      const found = await lookUp(path, at);
      lastFound.set(path, { ...found, until: at });
      return found;
    },
  };
}

/** The first of these paths that a commit has. `since` covers those that were passed over. */
export async function findFirst(timeline: Timeline, paths: string[], at: number): Promise<Found> {
  let since = 0;
  let first: Found | undefined;
  for (const path of new Set(paths)) {
    const found = await timeline.find(path, at);
    since = Math.max(since, found.since);
    if (found.entry || found.error) return { ...found, since };
    first ??= found;
  }
  return { ...first!, since };
}
