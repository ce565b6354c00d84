// The loop: read each version once, pair it with the last good one, and keep only its numbers.
import { isInputError } from "@predgate/core";
import {
  DESCRIBING,
  load,
  type NamedFile,
  only,
  type ReadyRules,
  type Settings,
  type Version,
  without,
} from "@predgate/runner/internal";
import type { Link } from "../chain.js";
import type { Timeline } from "../git/timeline.js";
import type { StoredVersion } from "../git/versions.js";
import type { HistoryOptions } from "../options.js";
import type { EvaluationHistory, RowStep } from "../types.js";
import { type Copies, openCopies } from "./copies.js";
import { type Ledger, listRows, recordVersion } from "./ledger.js";
import { traceRow } from "./one-row.js";
import { pairVersions, prepareAlone } from "./pair.js";

export interface Following extends Pick<HistoryOptions, "row" | "onVersion"> {
  name: string;
  timeline: Timeline;
  scratch: string;
  rules: ReadyRules;
  overrides: Settings;
  quoted: boolean;
  /** By name, the working tree's files that serve a commit that lacks its own. */
  standIns: Map<string, NamedFile>;
}

export interface Followed extends Pick<EvaluationHistory, "alwaysWrong" | "unstable"> {
  /** Each with its commit's position in the walk. */
  links: (Link & { at: number })[];
  row: RowStep[];
}

interface State extends Pick<Followed, "links" | "row"> {
  /** The last good version. With the one that is being read, these are all the rows that are held. */
  last: Version | null;
  /** Whether `last` was read as another kind of task than the version before it, and so may be a slip. */
  isOdd: boolean;
  ledger: Ledger | null;
}

/** Changes when a commit changes the predictions, the truth or the threshold. */
const modelKey = ({ predictions, truth, settings }: StoredVersion): string =>
  JSON.stringify([predictions.entry?.id, truth?.entry?.id, settings.threshold]);

/** Changes when a commit may read the same files in another way. */
const layoutKey = ({ settings, configError }: StoredVersion): string =>
  JSON.stringify([
    without(only(settings, [...DESCRIBING, "task-options"]), ["predictions", "truth", "show"]),
    !configError,
  ]);

async function read(stored: StoredVersion, following: Following, copies: Copies, like?: Version): Promise<Version> {
  const { rules, overrides, standIns, timeline } = following;
  const { since, truth, configError } = stored;
  if (configError) throw configError;
  const settings = without(stored.settings, ["show"]);
  const hasTruth = truth?.entry || truth?.error;
  const source = {
    predictions: await copies.open(stored.predictions, since),
    truth: hasTruth ? await copies.open(truth, since) : standIns.get(settings.truth ?? ""),
    async findFile(name: string) {
      const found = await timeline.find(name, since);
      return (found.entry ? undefined : standIns.get(name)) ?? copies.open(found, since);
    },
    settings,
    sharedRowsOnly: truth && !hasTruth,
    mayLack: true,
    otherLayout: stored.isBeforeConfig ? overrides : undefined,
  };
  return load(source, rules, like);
}

/** A function of its own, so that the older version's rows are let go when it returns. */
async function addVersion(
  state: State,
  version: Version,
  link: Omit<Followed["links"][number], "measured">,
  mustShow: boolean,
  { row, quoted }: Following,
) {
  const { prepared, measured, isSame } = await pairVersions(state.last, version);
  state.isOdd = state.last !== null && state.last.side.predictions.kind !== version.side.predictions.kind;
  state.last = version;
  if (isSame && !mustShow) return;
  state.ledger = recordVersion(state.ledger, prepared);
  const told = row === undefined ? null : traceRow(prepared, row, quoted);
  if (told) state.row.push({ commit: link.commit.commit, step: state.links.length, ...told });
  state.links.push({ ...link, measured });
}

export async function followVersions(versions: StoredVersion[], following: Following): Promise<Followed> {
  const { name, timeline, scratch, quoted, onVersion } = following;
  const copies = openCopies(timeline, scratch);
  const state: State = { links: [], row: [], last: null, isOdd: false, ledger: null };
  for (const [done, stored] of versions.entries()) {
    const earlier = versions[done - 1];
    const isNewModel = !earlier || modelKey(stored) !== modelKey(earlier);
    if (!isNewModel && (stored.configError || layoutKey(stored) === layoutKey(earlier))) continue;
    onVersion?.({ name, done, total: versions.length });

    const { tags, ...commit } = timeline.commits[stored.since]!;
    const link = { at: stored.since, commit, tags };
    const followsError = "error" in (state.links.at(-1) ?? {});
    try {
      const version = await read(stored, following, copies, state.isOdd ? undefined : (state.last ?? undefined));
      await addVersion(state, version, link, isNewModel || followsError, following);
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (isNewModel || !followsError) state.links.push({ ...link, error: error.message });
    }
    const { predictions, truth, metadata, optionFiles = {} } = state.last?.source ?? {};
    await copies.keepOnly([predictions, truth, metadata, ...Object.values(optionFiles)]);
  }

  const { links, last, ledger } = state;
  const count = links.filter((link) => "measured" in link).length;
  const rows = last && ledger ? listRows(ledger, (await prepareAlone(last)).prepared.whole, count, quoted) : null;
  await copies.keepOnly([]);
  return { links, row: state.row, alwaysWrong: rows?.alwaysWrong ?? [], unstable: rows?.unstable ?? [] };
}
