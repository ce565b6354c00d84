import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Blob, writeBlobs } from "./blobs.js";
import { placeFor } from "./lfs.js";
import { type Repository, toTreePath } from "./repository.js";
import { type Entry, findEntry, listEntries } from "./tree.js";

/** By the repository or submodule that holds them. */
type Blobs = Map<Repository, Blob[]>;

function findPath(repo: Repository, commit: string, path: string): Promise<Entry | null> | null {
  const treePath = toTreePath(repo, path);
  return treePath === null ? null : findEntry({ repo, commit }, treePath);
}

/** Whether a commit has a file or folder at `path`. */
export async function hasPath(repo: Repository, commit: string, path: string): Promise<boolean> {
  return (await findPath(repo, commit, path)) !== null;
}

/**
 * Writes a commit's file or folder under `into`, with its Git LFS content, and gives the copy's path and git's id of
 * the original. It gives `null` when the commit has nothing there, or only a symlink that leads nowhere in the
 * repository. It throws an `InputError` when the content cannot be fetched.
 */
export async function exportPath(
  repo: Repository,
  commit: string,
  path: string,
  into: string,
): Promise<{ path: string; id: string } | null> {
  const entry = await findPath(repo, commit, path);
  return entry && { path: await exportEntry(entry, resolve(repo.directory, path), into), id: entry.id };
}

/** Writes an entry into a new folder under `into`, with the last name of `path`. */
export async function exportEntry(entry: Entry, path: string, into: string): Promise<string> {
  const target = await placeFor(path, into);
  const blobs: Blobs = new Map();
  await gather(entry, target, blobs, []);
  for (const [holder, held] of blobs) await writeBlobs(holder, held, `${target}.batch`);
  return target;
}

/** Makes the folders of an entry, and lists its files. `above` holds the folders that symlinks have led through. */
async function gather(entry: Entry, target: string, blobs: Blobs, above: string[]): Promise<void> {
  const { repo, id, path } = entry;
  if (entry.type === "blob") {
    if (!blobs.has(repo)) blobs.set(repo, []);
    blobs.get(repo)!.push({ id, path, target });
    return;
  }
  // A symlink back to a folder that is being written would never end.
  if (above.includes(id)) return;
  await mkdir(target, { recursive: true });
  const folder = path === "" ? "" : `${path}/`;
  for (const child of await listEntries(entry, ["-r", "-t", id], folder)) {
    const steps = child.path.slice(folder.length).split(/[\\/]/);
    // git never makes such a name, but a tree written by other means can hold one.
    if (steps.includes("..")) continue;
    const place = join(target, child.path.slice(folder.length));
    if (child.type === "tree") {
      await mkdir(place, { recursive: true });
      continue;
    }
    const found = child.type === "blob" ? child : await findEntry(entry, child.path);
    if (found) await gather(found, place, blobs, [...above, id]);
  }
}
