import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Blob, writeBlobs } from "./blobs.js";
import { placeFor } from "./lfs.js";
import type { Repository } from "./repository.js";
import { type Entry, findEntry, listEntries } from "./tree.js";

/** By the repository or submodule that holds them. */
type Blobs = Map<Repository, Blob[]>;

/**
 * Writes an entry, with its Git LFS content, into a new folder under `into`, with the last name of `path`. It throws an
 * `InputError` when the content cannot be fetched.
 */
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
