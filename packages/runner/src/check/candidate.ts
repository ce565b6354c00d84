import { InputError, quote } from "@predgate/core";
import { readTable } from "@predgate/readers";
import { areTracked } from "../git/index.js";
import { withOverrides } from "../settings/overrides.js";
import { furtherPaths } from "../settings/roles.js";
import type { Source } from "../sides.js";
import { baseFile, type Context, headFile } from "../versions/locate.js";
import { type Run, taskOfOptions } from "../versions/rules.js";
import type { Configs } from "./configs.js";
import type { Match } from "./matching.js";

/** The PR's side of one evaluation, with all that the steps of its check need. */
export interface Candidate {
  context: Context;
  configs: Configs;
  match: Match;
  /** The PR's files, with its own settings. */
  source: Source;
  run: Run;
}

/** Every file of rows that either commit's settings name. */
async function listFiles({ base, head }: Match, context: Context): Promise<string[]> {
  const names: (string | undefined)[] = [];
  for (const settings of [base, head].map((own) => withOverrides(own ?? {}, context.overrides))) {
    const further = furtherPaths(settings, await taskOfOptions(settings, context)).map(([, path]) => path);
    names.push(settings.predictions, settings.truth, settings.baseline, settings.reference, ...further);
  }
  return [...new Set(names)].filter((name) => name !== undefined);
}

export async function openCandidate(context: Context, configs: Configs, match: Match): Promise<Candidate> {
  const { overrides, repo } = context;
  const settings = withOverrides(match.head ?? {}, overrides);
  const { predictions, truth } = settings;
  if (predictions === undefined) {
    throw new InputError(`The evaluation ${quote(match.name)} names no file. Set its \`predictions\`.`);
  }
  const source: Source = {
    predictions: await headFile(context, predictions, overrides.predictions !== undefined),
    truth: truth === undefined ? undefined : await headFile(context, truth, overrides.truth !== undefined),
    settings,
    findFile: (name) => headFile(context, name, name === overrides.metadata),
  };
  const isPublic = !context.artifact && (await areTracked(repo, await listFiles(match, context)));
  const asked = match.head?.quote === false ? false : (overrides.quote ?? (match.base ?? match.head)?.quote);
  const run: Run = {
    workspace: context,
    name: match.name,
    quote: asked ?? isPublic,
    // The search is of little use where it may not quote the values that it finds.
    explore: asked || isPublic || (await areTracked(repo, [predictions, truth ?? []].flat())),
    readTable: async (path, side) => {
      if (side === "head") return readTable(await headFile(context, path));
      return baseFile(context, path)
        .then((copy) => copy && readTable(copy))
        .catch(() => null);
    },
  };
  return { context, configs, match, source, run };
}
