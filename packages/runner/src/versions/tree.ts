import { isAbsolute, posix } from "node:path";
import { remember } from "@predgate/core/internal";
import {
  changedPaths,
  exportPath,
  findOldPath,
  hasPath,
  listRemovals,
  type Removal,
  type Repository,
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
  /** A copy of what the commit has at exactly this path. */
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
  return {
    commit,
    has: askOnce((path) => hasPath(repo, commit, path)),
    copy: askOnce(async (path) => {
      const copy = await exportPath(repo, commit, path, scratch);
      return copy && { ...copy, name: `${commit.slice(0, 7)}:${path}` };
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
