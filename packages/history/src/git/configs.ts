// Each commit's config. It is only ever read as data: the plugins that it names are not loaded.
import { posix } from "node:path";
import { type InputError, isInputError } from "@predgate/core";
import { type Config, exportEntry, readConfig } from "@predgate/runner/internal";
import { findOrFollow } from "./moves.js";
import type { Found, Timeline } from "./timeline.js";

/** The commits from `since` up to the next era, which share one config. */
export interface Era {
  since: number;
  /** `null` where there is none, or it cannot be read. */
  config: Config | null;
  error?: InputError;
  /** Where the working directory then was, from where it is now. */
  folder: string;
}

/** Newest first. `names` are those that today's config may have. */
export async function listEras(timeline: Timeline, names: string[], scratch: string): Promise<Era[]> {
  const eras: Era[] = [];
  let later: Found | undefined;
  let folder = ".";
  for (let at = timeline.commits.length - 1; at >= 0; at = later.since - 1) {
    const paths = [later?.path ?? [], names.map((name) => posix.join(folder, name))].flat();
    const found = await findOrFollow(timeline, paths, at, later);
    const { path, entry, since, error } = found;
    const name = names.find((each) => `/${path}`.endsWith(`/${each}`));
    if (name !== undefined) folder = path.slice(0, -name.length) || ".";
    const era: Era = { since, config: null, error, folder };
    try {
      const shown = `${timeline.commits[since]!.commit.slice(0, 7)}:${path}`;
      if (entry) era.config = await readConfig(await exportEntry(entry, path, scratch), shown);
    } catch (problem) {
      if (!isInputError(problem)) throw problem;
      era.error = problem;
    }
    eras.push(era);
    later = found;
  }
  return eras;
}

export function eraAt(eras: Era[], at: number): Era {
  return eras.find(({ since }) => since <= at)!;
}
