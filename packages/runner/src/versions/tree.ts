import { isAbsolute, posix, resolve } from "node:path";
import { remember } from "@predgate/core/internal";
import {
  changedPaths,
  exportEntry,
  findEntry,
  findOldPath,
  listRemovals,
  type Removal,
  type Repository,
  toTreePath,
} from "../git/index.js";
import type { NamedFile } from "../workspace.js";

export interface CommittedFile extends NamedFile {
  /** Changes whenever the content does. */
  id: string;
}

/** An earlier commit, seen from the working tree. Paths are from the working directory. Nothing is asked of git twice. */
export interface Snapshot {
  commit: string;
  /** Whether the commit has exactly this path. */
  has(path: string): Promise<boolean>;
  /** A copy of what the commit has at exactly this path. A symlink that leads out of the repository has none. */
  copy(path: string): Promise<CommittedFile | null>;
  removals(): Promise<Removal[]>;
  changes(): Promise<string[]>;
  /** Where the working directory was, if the PR moved it. */
  oldFolder?: string;
}

function askOnce<T>(work: (key: string) => Promise<T>): (key?: string) => Promise<T> {
  const known = new Map();
  return (key = "") => remember(known, key, () => work(key));
}

export function openSnapshot(repo: Repository, commit: string, scratch: string): Snapshot {
  const find = askOnce(async (path) => {
    const treePath = toTreePath(repo, path);
    return treePath === null ? null : findEntry({ repo, commit }, treePath);
  });
  return {
    commit,
    has: async (path) => (await find(path)) !== null,
    copy: askOnce(async (path) => {
      const entry = await find(path);
      if (!entry) return null;
      const copy = await exportEntry(entry, resolve(repo.directory, path), scratch);
      return { path: copy, id: entry.id, name: `${commit.slice(0, 7)}:${path}` };
    }),
    removals: askOnce(() => listRemovals(repo, commit)),
    changes: askOnce(() => changedPaths(repo, commit)),
  };
}

/** What a path of the settings meant while the working directory was `folder`. */
export function fromFolder(folder: string | undefined, path: string): string {
  return folder === undefined || isAbsolute(path) ? path : posix.join(folder, path);
}

/** Where the commit has a file: under the old working directory, at the same path, or under its old name. */
export async function findInSnapshot(repo: Repository, snapshot: Snapshot, name: string): Promise<string | null> {
  for (const path of new Set([fromFolder(snapshot.oldFolder, name), name])) {
    if (await snapshot.has(path)) return path;
  }
  return findOldPath(repo, await snapshot.removals(), name);
}
