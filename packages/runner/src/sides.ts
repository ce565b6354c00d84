import { InputError, quote, type TaskDefinition } from "@predgate/core";
import { withholdError } from "@predgate/core/internal";
import type { FileRef } from "@predgate/readers";
import {
  type OpenedPredictions,
  openPredictions,
  openTaskPredictions,
  type RowOptions,
} from "@predgate/readers/internal";
import { readOptions, taskSettings } from "./options.js";
import { listVocabulary } from "./quoting.js";
import { optionsFromBase } from "./readings/one-reading.js";
import type { ReadSide } from "./readings/side.js";
import type { Settings } from "./settings/schema.js";
import type { NamedFile, Workspace } from "./workspace.js";

/** One side's files, and the settings that they are read with. */
export interface Source extends Pick<RowOptions, "otherNames" | "otherSide" | "onGap" | "metadata" | "optionFiles"> {
  predictions: NamedFile;
  truth?: NamedFile;
  settings: Settings;
  /** Finds this version's copy of a further file that the settings name. By default it is the workspace's. */
  findFile?(name: string): Promise<NamedFile>;
  /** Whether the truth may have gained or lost rows since these predictions were made. */
  sharedRowsOnly?: boolean;
  /** Whether a column that only one rule needs may be missing or unreadable. */
  mayLack?: boolean;
  /** Whether these are a PR's files, whose settings must not choose what the rules measure. */
  isProposed?: boolean;
  /** For a commit that had no config, so that `settings` are a guess: the layout to try if they do not fit. */
  otherLayout?: Settings;
  /** Whether this is the base's side of a file that holds both. */
  sharesFile?: boolean;
}

/** How the readers are to read a source. */
export function optionsFor(source: Source, base?: ReadSide): RowOptions {
  const { truth, metadata, optionFiles, settings, sharedRowsOnly, otherNames, otherSide, onGap } = source;
  const options = readOptions(settings);
  const laterColumns = [...options.laterColumns!, ...(otherNames?.values() ?? [])];
  return {
    ...options,
    laterColumns,
    truth,
    metadata,
    optionFiles,
    sharedRowsOnly,
    otherNames,
    otherSide,
    onGap,
    ...(base && optionsFromBase(base)),
  };
}

export function toSide({ settings }: Source, opened: OpenedPredictions): ReadSide {
  const threshold = settings.threshold as number | undefined;
  return { predictions: opened.predictions, threshold, more: opened.more, opened };
}

async function openSide(
  source: Source,
  { onProgress }: Workspace,
  task: TaskDefinition | null,
  base?: ReadSide,
): Promise<ReadSide> {
  const { predictions: file, settings } = source;
  const options = { ...optionsFor(source, base), onProgress };
  const open = async (rows: FileRef): Promise<ReadSide> =>
    task
      ? openTaskPredictions(rows, task, taskSettings(settings), options)
      : toSide(source, await openPredictions(rows, options));
  const side = settings.harness
    ? await (await import("./plugins/harness.js")).readHarness(settings, file, base?.variants, open)
    : await open(file);
  if (!source.metadata || "held" in side.more!) return side;
  throw new InputError(
    `\`metadata\` is for files that have no columns. ${quote(file.name)} is a table, so put them there or in \`truth\`.`,
  );
}

/** Reads one side, in the way of `base` if that has been read. With no `task`, a row holds one label or one number. */
export async function readSide(
  source: Source,
  workspace: Workspace,
  task: TaskDefinition | null,
  base?: ReadSide,
): Promise<ReadSide> {
  const { predictions, truth, settings, onGap } = source;
  if (settings.quote !== false) return openSide(source, workspace, task, base);
  const known = [...listVocabulary(settings, task), predictions.name, truth?.name ?? ""];
  const quietly: Source["onGap"] = onGap && ((gap) => onGap({ ...gap, error: withholdError(gap.error, known) }));
  const side = await openSide({ ...source, onGap: quietly }, workspace, task, base).catch((error) => {
    throw withholdError(error, known);
  });
  withholdError(side.opened?.scoreGap, known);
  return side;
}
