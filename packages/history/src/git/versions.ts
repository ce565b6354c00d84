// Where each commit keeps an evaluation's files, and how they are laid out. It is found from today backwards.
import { isAbsolute, posix } from "node:path";
import type { InputError } from "@predgate/core";
import { type Config, declaredEvaluations, type Settings, withOverrides } from "@predgate/runner/internal";
import { type Era, eraAt } from "./configs.js";
import { findOrFollow } from "./moves.js";
import type { Found, Timeline } from "./timeline.js";

/** An evaluation as some config declares it. */
export interface Declared {
  name: string;
  /** With the flags applied. */
  settings: Settings;
}

/** An evaluation from the commit at `since` up to the next version. */
export interface StoredVersion extends Declared {
  since: number;
  predictions: Found;
  truth: Found | undefined;
  /** Whether its commit has no config, so that `settings` are a later one's. */
  isBeforeConfig: boolean;
  /** Why its commit's config cannot be read. */
  configError: InputError | undefined;
}

export interface Walk {
  timeline: Timeline;
  eras: Era[];
  overrides: Settings;
  /** The working tree's config. */
  config: Config;
}

const listNames = (config: Config): string[] => [...declaredEvaluations(config).keys()];

/** The evaluation of an older config that became `later`: by name, by its file, or as the one that was replaced. */
function findDeclared(
  config: Config,
  laterConfig: Config,
  later: Declared,
  path: string,
): [string, Settings] | undefined {
  const all = [...declaredEvaluations(config)];
  const [names, laterNames] = [listNames(config), listNames(laterConfig)];
  const removed = all.filter(([name]) => !laterNames.includes(name));
  const added = laterNames.filter((name) => !names.includes(name));
  const isReplacement = removed.length === 1 && added.length === 1 && added[0] === later.name;
  const sameFile = ([, { predictions }]: [string, Settings]) =>
    predictions !== undefined && posix.normalize(predictions) === posix.normalize(path);
  return (
    all.find(([name]) => name === later.name) ?? removed.find(sameFile) ?? (isReplacement ? removed[0] : undefined)
  );
}

/** The paths that a setting may mean, the likeliest first. A name that has not changed keeps any move found so far. */
function listPaths({ folder }: Era, name: string, laterName: string | undefined, later: Found | undefined): string[] {
  const followed = later && name === laterName ? [later.path] : [];
  return [...followed, isAbsolute(name) ? name : posix.join(folder, name), name];
}

async function findVersion(walk: Walk, at: number, later: Declared & Partial<StoredVersion>, laterConfig: Config) {
  const { timeline, eras, overrides } = walk;
  const era = eraAt(eras, at);
  const laterPath = later.settings.predictions!;
  const own = era.config && findDeclared(era.config, laterConfig, later, later.predictions?.path ?? laterPath);
  const name = own?.[0] ?? later.name;
  const settings = own ? { predictions: laterPath, ...withOverrides(own[1], overrides) } : later.settings;

  // A flag gives only today's name.
  const findFile = (key: "predictions" | "truth"): Promise<Found> => {
    const paths = [...listPaths(era, settings[key]!, later.settings[key], later[key]), own?.[1][key] ?? []].flat();
    return findOrFollow(timeline, paths, at, later[key], key === "predictions");
  };
  const predictions = await findFile("predictions");
  const truth = settings.truth === undefined ? undefined : await findFile("truth");
  const since = Math.max(era.since, predictions.since, truth?.since ?? 0);
  return { name, settings, since, predictions, truth, isBeforeConfig: !era.config, configError: era.error };
}

/** Oldest first, from the first commit that has the predictions. A version starts wherever its config or a file changed. */
export async function listVersions(walk: Walk, today: Declared): Promise<StoredVersion[]> {
  const versions: StoredVersion[] = [];
  let laterConfig = walk.config;
  for (let at = walk.timeline.commits.length - 1; at >= 0; at = versions.at(-1)!.since - 1) {
    versions.push(await findVersion(walk, at, versions.at(-1) ?? today, laterConfig));
    laterConfig = eraAt(walk.eras, at).config ?? laterConfig;
  }
  const oldest = versions.findLastIndex(({ predictions }) => predictions.entry || predictions.error);
  return versions.slice(0, oldest + 1).reverse();
}
