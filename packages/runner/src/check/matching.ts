import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError, quote } from "@predgate/core";
import type { Config } from "../settings/config.js";
import type { Settings } from "../settings/schema.js";
import { checkOverridesFit, declaredEvaluations, unknownName } from "../settings/select.js";
import { basePath, type Context, samePath } from "../versions/locate.js";
import { fromFolder } from "../versions/tree.js";
import { isNewEntry } from "./accept.js";
import type { Configs } from "./configs.js";

/** One evaluation's settings in each commit's config, before flags and inputs. `null` where that has none. */
export interface Match {
  name: string;
  head: Settings | null;
  base: Settings | null;
}

type Evaluations = Map<string, Settings>;

const isEmpty = (settings: Settings): boolean => Object.keys(settings).length === 0;

/** The top level of a config is an evaluation only if something names its file. */
function listDeclared(config: Config, { overrides }: Context, name?: string): Evaluations {
  const named = config.evaluations.size > 0 || (overrides.predictions ?? config.shared.predictions) !== undefined;
  return new Map(named ? declaredEvaluations(config, name) : []);
}

function listBaseEvaluations(context: Context, { base, head }: Configs): Evaluations {
  if (base.evaluations.size === 0 && isEmpty(base.shared)) return new Map();
  // `name` cannot say which of the PR's evaluations the base's top level became.
  return listDeclared(base, context, head.evaluations.size > 0 ? undefined : context.name);
}

async function findByPath(context: Context, head: Settings, unmatched: Evaluations): Promise<string | undefined> {
  const { overrides, base } = context;
  const path = overrides.predictions ?? head.predictions;
  if (path === undefined || !base || unmatched.size === 0) return undefined;
  const before = (await basePath(context, path)) ?? fromFolder(base.oldFolder, path);
  for (const [name, { predictions }] of unmatched) {
    if (predictions !== undefined && samePath(context, fromFolder(base.oldFolder, predictions), before)) return name;
  }
  // An input that names the file does so for both sides.
  return overrides.predictions !== undefined && unmatched.size === 1 ? [...unmatched.keys()][0] : undefined;
}

/** The one evaluation that the PR removes together with its file, unless the PR accepts that removal as such. */
function findReplaced(context: Context, configs: Configs, unmatched: Evaluations): string | undefined {
  const [only, ...others] = unmatched;
  if (!only || others.length > 0) return undefined;
  const [name, { predictions }] = only;
  if (predictions === undefined) return undefined;
  const fileStays = existsSync(resolve(context.directory, fromFolder(context.base?.oldFolder, predictions)));
  const accepted = configs.head.accept.some((entry) => entry.evaluation === name && isNewEntry(entry, configs));
  return fileStays || accepted ? undefined : name;
}

/** Matches the PR's evaluations with the base's: by name, by path, and then one that is added with one that is removed. */
async function matchAll(context: Context, configs: Configs, heads: Evaluations): Promise<Match[]> {
  const unmatched = listBaseEvaluations(context, configs);
  // Rules that name no file held for whichever file a flag or input named.
  const rulesForAny = unmatched.size === 0 && !isEmpty(configs.base.shared) ? configs.base.shared : null;
  const matches: Match[] = [...heads].map(([name, head]) => ({ name, head, base: rulesForAny }));
  const pair = (match: Match, name: string | undefined): void => {
    if (name === undefined || !unmatched.has(name)) return;
    match.base = unmatched.get(name)!;
    unmatched.delete(name);
  };
  const added = (): Match[] => matches.filter(({ base }) => base === null);

  for (const match of matches) pair(match, match.name);
  for (const match of added()) pair(match, await findByPath(context, match.head!, unmatched));
  if (added().length === 1) pair(added()[0]!, findReplaced(context, configs, unmatched));
  if (configs.baseStays) return matches;
  return [...matches, ...[...unmatched].map(([name, base]) => ({ name, head: null, base }))];
}

/** The evaluations to check. Those that the PR removes come last. */
export async function matchEvaluations(context: Context, configs: Configs): Promise<Match[]> {
  const wanted = context.name;
  const heads = listDeclared(configs.head, context, wanted);
  if (wanted === undefined) checkOverridesFit([...heads.keys()], context.overrides);
  const matches = await matchAll(context, configs, heads);
  if (matches.length === 0) {
    throw new InputError(
      `No predictions are named. Set \`predictions\` as a flag or input, or in ${quote(configs.path)}. ` +
        "`predgate init FILE` writes that file.",
    );
  }
  if (wanted === undefined) return matches;
  const picked = matches.find(({ name }) => name === wanted);
  if (!picked) throw unknownName(wanted, [...heads.keys()]);
  // An evaluation that seems new may be a removed one under another name, so `name` must not hide those.
  return picked.base ? [picked] : [picked, ...matches.filter(({ head }) => head === null)];
}
