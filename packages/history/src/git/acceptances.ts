// The `accept` entries that each commit added, to its config or as files.
import { posix } from "node:path";
import { type AcceptEntry, isInputError } from "@predgate/core";
import { ACCEPT_FOLDER, git, isEntryFile, parseEntry } from "@predgate/runner/internal";
import type { Era } from "./configs.js";
import type { Timeline } from "./timeline.js";

export interface AddedEntry {
  /** The commit's position in the walk. */
  at: number;
  entry: AcceptEntry;
}

/** An entry stays the same when it is moved to a file, or its reason or evaluation is renamed. */
const identify = ({ digest, worst }: AcceptEntry): string => JSON.stringify([digest, Object.entries(worst).sort()]);

async function readEntries({ repo }: Timeline, blob: string | null, path: string): Promise<AcceptEntry[]> {
  if (blob === null || !isEntryFile(posix.basename(path))) return [];
  try {
    return [await parseEntry(await git(repo, ["cat-file", "blob", blob]), path)];
  } catch (error) {
    // A malformed entry accepted nothing.
    if (isInputError(error)) return [];
    throw error;
  }
}

/** Oldest first. `eras` are newest first. */
export async function listAddedEntries(timeline: Timeline, eras: Era[]): Promise<AddedEntry[]> {
  const changes = new Map<number, { before: AcceptEntry[]; after: AcceptEntry[] }>();
  const record = (at: number, before: AcceptEntry[], after: AcceptEntry[]): void => {
    const known = changes.get(at) ?? { before: [], after: [] };
    changes.set(at, { before: [...known.before, ...before], after: [...known.after, ...after] });
  };

  let listed: AcceptEntry[] = [];
  for (const { since, config, error } of eras.toReversed()) {
    if (error) continue;
    // What the walk's first commit holds may be older than the walk.
    if (since > 0 || timeline.fromRoot) record(since, listed, config?.accept ?? []);
    listed = config?.accept ?? [];
  }
  for (const folder of new Set(eras.map((era) => posix.join(era.folder, ACCEPT_FOLDER)))) {
    for (const { at, path, before, after } of await timeline.touches(folder)) {
      record(at, await readEntries(timeline, before, path), await readEntries(timeline, after, path));
    }
  }
  return [...changes]
    .sort(([a], [b]) => a - b)
    .flatMap(([at, { before, after }]) => {
      const known = new Set(before.map(identify));
      return after.filter((entry) => !known.has(identify(entry))).map((entry) => ({ at, entry }));
    });
}
