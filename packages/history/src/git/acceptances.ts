// The `accept` entries that each commit added, to its config or as files.
import type { AcceptEntry } from "@predgate/core";
import type { Era } from "./configs.js";
import type { Timeline } from "./timeline.js";

export interface AddedEntry {
  /** The commit's position in the walk. */
  at: number;
  entry: AcceptEntry;
}

/** An entry stays the same when it is moved to a file, or its reason or evaluation is renamed. */
const identify = ({ digest, worst }: AcceptEntry): string => JSON.stringify([digest, Object.entries(worst).sort()]);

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
  return [...changes]
    .sort(([a], [b]) => a - b)
    .flatMap(([at, { before, after }]) => {
      const known = new Set(before.map(identify));
      return after.filter((entry) => !known.has(identify(entry))).map((entry) => ({ at, entry }));
    });
}
