import { posix } from "node:path";
import { findRenamed, listRemovals, type Removal } from "@predgate/runner/internal";
import { type Found, findFirst, type Timeline } from "./timeline.js";

const stem = (path: string): string => posix.basename(path).split(".")[0]!;

/** A file that was retrained as it moved is too unlike its old self for git. Only its name or place can tell. */
function guessOldPath(removals: Removal[], path: string): string | undefined {
  const removed = removals.filter(({ movedTo }) => movedTo === undefined).map((removal) => removal.path);
  const namesakes = removed.filter((other) => stem(other) === stem(path));
  const neighbours = removed.filter(
    (other) => posix.dirname(other) === posix.dirname(path) && posix.extname(other) === posix.extname(path),
  );
  return [namesakes, neighbours].find(({ length }) => length === 1)?.[0];
}

/** Finds a file at one of `paths`, or else where the next commit moved it from. `later` is the file in that commit. */
export async function findOrFollow(
  timeline: Timeline,
  paths: string[],
  at: number,
  later: Found | undefined,
  mayGuess = false,
): Promise<Found> {
  const { repo, commits } = timeline;
  const found = await findFirst(timeline, paths, at);
  if (found.entry || found.error || !later?.entry || at + 1 === commits.length) return found;
  const removals = await listRemovals(repo, commits[at]!.commit, commits[at + 1]!.commit);
  const old = findRenamed(repo, removals, later.path) ?? (mayGuess ? guessOldPath(removals, later.path) : undefined);
  return old === undefined ? found : timeline.find(old, at);
}
