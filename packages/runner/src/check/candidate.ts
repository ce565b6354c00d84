import { InputError, quote } from "@predgate/core";
import { readTable } from "@predgate/readers";
import { isTracked } from "../git/index.js";
import { withOverrides } from "../settings/overrides.js";
import type { Source } from "../sides.js";
import { baseFile, type Context, headFile } from "../versions/locate.js";
import type { Run } from "../versions/rules.js";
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
  };
  const run: Run = {
    workspace: context,
    name: match.name,
    // `explore` quotes values, which readers of the report can already see only if git tracks them.
    explore: (await isTracked(repo, predictions)) && (truth === undefined || (await isTracked(repo, truth))),
    readTable: async (path, side) => {
      if (side === "head") return readTable(await headFile(context, path));
      return baseFile(context, path)
        .then((copy) => copy && readTable(copy))
        .catch(() => null);
    },
  };
  return { context, configs, match, source, run };
}
