import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { InputError, isInputError, quote, quoteList } from "@predgate/core";
import { git, records } from "../git/command.js";
import { isTracked, openRepository, type Repository } from "../git/index.js";
import { askAboutReading } from "../readings/questions.js";
import type { RunOptions } from "../run-options.js";
import { parseConfig } from "../settings/config.js";
import { parseOverrides } from "../settings/overrides.js";
import { findChoices } from "./choices.js";
import { type ConfigFile, chooseName, openConfig, withEvaluation } from "./config-file.js";
import { summarise } from "./summary.js";
import { entryLines, workflowText } from "./templates.js";
import { tryFile } from "./trial.js";

const LIKELY_FILE = /pred[^/]*\.(csv|tsv|jsonl?|parquet)(\.gz)?$/i;

export interface InitOptions extends Pick<RunOptions, "directory" | "overrides" | "name" | "onProgress"> {
  /** The ref of the Action that the workflow uses. Default `main`. */
  actionRef?: string;
}

const pathFrom = (directory: string, path: string): string =>
  relative(directory, resolve(directory, path)).replaceAll(sep, "/");

async function findPredictions(repo: Repository | null): Promise<string> {
  if (!repo) throw new InputError("Name the predictions file: `predgate init FILE`.");
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = records(await git({ ...repo, root: repo.directory }, listing));
  const likely = files.filter((path) => LIKELY_FILE.test(path));
  if (likely.length === 1) return likely[0]!;
  const found =
    likely.length > 0
      ? `${quoteList(likely)} all look like predictions`
      : "No file here has a name like `predictions.csv`";
  throw new InputError(`${found}. Name the file: \`predgate init FILE\`.`);
}

/** Whether a workflow's text may run the Action in `folder`, which is empty for the top of the repository. */
function runsIn(workflow: string, folder: string): boolean {
  if (folder === "") return !workflow.includes("working-directory");
  const values = workflow.split(/: |- |["'\r\n,[\]{}]| #/);
  return values.some((value) => posix.join(value.trim(), "/") === folder);
}

/** Writes the workflow unless it exists, and says which. A workflow gates one folder's config, so another folder gets its own. */
async function writeWorkflow(
  repo: Repository | null,
  directory: string,
  isNewConfig: boolean,
  actionRef = "main",
): Promise<string> {
  const folder = repo?.prefix ?? "";
  const pathOf = (name: string): string => join(repo?.root ?? directory, `.github/workflows/${name}.yml`);
  const first = await readFile(pathOf("predgate"), "utf8").catch(() => null);
  const isTaken = first !== null && isNewConfig && !runsIn(first, folder);
  const name = isTaken ? `predgate-${folder.match(/\w+/g)?.join("-") ?? "top"}` : "predgate";
  const path = pathOf(name);
  const shown = quote(pathFrom(directory, path));
  if (existsSync(path)) return `Kept ${shown}, which already exists.`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, workflowText(name, folder, actionRef), { flag: "wx" });
  return `Wrote ${shown}.`;
}

/** A file may be unreadable only because of a setting that was meant for the other evaluations. */
function blameShared({ name, shared }: ConfigFile): (error: unknown) => never {
  return (error) => {
    const keys = Object.keys(shared);
    if (!isInputError(error) || keys.length === 0) throw error;
    const advice = `${quote(name)} gives every evaluation ${quoteList(keys)}. Move what does not suit this file into the others.`;
    throw new InputError(`${error.message} ${advice}`, error);
  };
}

export async function init(file: string | undefined, options: InitOptions = {}): Promise<string[]> {
  const directory = resolve(options.directory ?? ".");
  const repo = await openRepository(directory).catch(() => null);
  const predictions = pathFrom(directory, file ?? (await findPredictions(repo)));
  const config = await openConfig(directory);
  const [holder] =
    [...config.evaluations].find(
      ([name, own]) => pathFrom(directory, own.predictions ?? "") === predictions && name === (options.name ?? name),
    ) ?? [];
  if (holder !== undefined) {
    const kept = `Kept ${quote(config.name)}: its evaluation ${quote(holder)} already gates ${quote(predictions)}.`;
    return [
      `${kept} Edit that to change a setting. To gate the file in a second way, give a new \`--name\`.`,
      await writeWorkflow(repo, directory, false, options.actionRef),
    ];
  }

  const name = chooseName(config, predictions, options.name);
  const given = await parseOverrides(options.overrides);
  const trial = await tryFile(predictions, given, config.shared, options).catch(blameShared(config));
  const settings = { ...config.shared, ...trial.settings };
  const questions = await askAboutReading(trial.side, settings);
  const choices = [...questions, ...(await findChoices(trial.side, trial.evaluation, settings, trial.draft?.choices))];
  const text = await withEvaluation(config, await entryLines(name, trial.settings, choices));
  await parseConfig(text, config.name);
  await writeFile(join(directory, config.name), text);
  const toCommit = repo && (await isTracked(repo, predictions)) ? "these" : `these and ${quote(predictions)}`;
  return [
    config.text === undefined
      ? `Wrote ${quote(config.name)}.`
      : `Added the evaluation ${quote(name)} to ${quote(config.name)}.`,
    await writeWorkflow(repo, directory, config.text === undefined, options.actionRef),
    `Commit ${toCommit}. Then \`predgate check\` shows what a pull request would get.`,
    "",
    ...questions.map(({ why }) => why),
    ...(await summarise(trial, predictions)),
  ];
}
