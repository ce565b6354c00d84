import { resolve } from "node:path";
import { InputError, isInputError, quote, quoteList } from "@predgate/core";
import { openRepository, parseOverrides } from "@predgate/runner/internal";
import { findWebAddress } from "../git/address.js";
import { findStart, isDate, listCommits, type TaggedCommit } from "../git/commits.js";
import type { HistoryOptions } from "../options.js";
import type { History } from "../types.js";
import { traceSaved } from "./evaluation.js";
import { readResults, type SavedResult } from "./folder.js";

interface Known {
  repository: string | null;
  commits: TaggedCommit[];
}

/** Results need no repository. Where there is one, it gives the order of the commits, their tags and their links. */
async function askGit(directory: string): Promise<Known> {
  try {
    const repo = await openRepository(directory);
    return { repository: await findWebAddress(repo), commits: await listCommits(repo, ["HEAD"]) };
  } catch (error) {
    if (isInputError(error)) return { repository: null, commits: [] };
    throw error;
  }
}

/** From the version at `since`: the last result up to that commit or date, and all later ones. */
async function keepSince(results: SavedResult[], since: string, directory: string, positions: Map<string, number>) {
  const start = isDate(since) ? null : await findStart(await openRepository(directory), since);
  const limit = start?.date ?? `${since}T00:00:00Z`;
  const isEarlier = ({ commit: { id, date } }: SavedResult) =>
    start && positions.has(id) && positions.has(start.commit)
      ? positions.get(id)! <= positions.get(start.commit)!
      : Date.parse(date) <= Date.parse(limit);
  const first = results.findLast(isEarlier)?.commit.id;
  return results.filter((result) => result.commit.id === first || !isEarlier(result));
}

/** A history from the results that runs of `check` or the Action saved. */
export async function traceResults(folder: string, options: HistoryOptions): Promise<History> {
  const { directory = ".", name, since, row } = options;
  const { quote: mayQuote = true, ...settings } = await parseOverrides(options.overrides);
  const [unusable] = [...Object.keys(settings), ...(row === undefined ? [] : ["row"])];
  if (unusable) {
    throw new InputError(`${quote(unusable)} needs each version's rows, which saved results lack. Leave it out.`);
  }
  const { repository, commits } = await askGit(directory);
  const positions = new Map(commits.map(({ commit }, at) => [commit, at]));
  const tags = new Map(commits.map((each) => [each.commit, each.tags]));
  const { results: all, leftOut } = await readResults(resolve(directory, folder), folder, positions);
  const results = since === undefined ? all : await keepSince(all, since, directory, positions);

  const names = [...new Set(results.flatMap(({ evaluations }) => evaluations.map((each) => each.name)))];
  const evaluations = (name === undefined ? names : [name]).flatMap(
    (each) => traceSaved(each, results, tags, leftOut) ?? [],
  );
  if (evaluations.length === 0) {
    const which = name === undefined ? "anything" : `${quote(name)}. Their evaluations are ${quoteList(names)}`;
    throw new InputError(`No result in ${quote(folder)} measured ${which}.`);
  }
  const shown = evaluations.map((each) => (mayQuote ? each : { ...each, quoted: false, unstable: [] }));
  return { schemaVersion: 1, repository, evaluations: shown, leftOut };
}
