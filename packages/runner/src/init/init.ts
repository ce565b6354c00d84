import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import {
  type Evaluation,
  evaluate,
  formatNumber,
  InputError,
  isInputError,
  plural,
  quote,
  quoteList,
} from "@predgate/core";
import { git, records } from "../git/command.js";
import { isTracked, openRepository, type Repository } from "../git/index.js";
import { askAboutReading } from "../readings/questions.js";
import type { RunOptions } from "../run-options.js";
import { setUp } from "../set-up.js";
import { parseOverrides, withOverrides } from "../settings/overrides.js";
import type { Settings } from "../settings/schema.js";
import type { AnySide } from "../sides.js";
import { loadAlone } from "../versions/load.js";
import { findChoices } from "./choices.js";
import { HARNESSES, scoresAlone } from "./harnesses.js";
import { type Draft, glanceAtFiles, recognise } from "./recognise.js";
import { configText, workflowText } from "./templates.js";

const LIKELY_FILE = /pred[^/]*\.(csv|tsv|jsonl?|parquet)(\.gz)?$/i;

export interface InitOptions extends Pick<RunOptions, "directory" | "overrides" | "name" | "onProgress"> {
  /** The ref of the Action that the workflow uses. Default `main`. */
  actionRef?: string;
}

/** A file that was read and measured, and the settings that did it. */
interface Trial {
  draft?: Draft;
  settings: Settings;
  side: AnySide;
  evaluation: Evaluation;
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

/** Tries each way to read the file, the likeliest first. If none works, the first one's error says most. */
async function tryFile(file: string, options: InitOptions): Promise<Trial> {
  const { workspace, options: run, toSource } = await setUp(options);
  const given = await parseOverrides(options.overrides);
  const glance = await glanceAtFiles(file, given, workspace);
  const { predictions, truth } = glance;
  const table = { ...predictions, readAll: predictions.readRows };
  const namesColumns = given["label-column"] ?? given["prediction-column"] ?? given["score-column"];
  const mayHoldScores = !namesColumns && !given.measures && (given.task ?? "measures") === "measures";
  let likeliest: Draft | undefined;
  for (const harness of mayHoldScores ? HARNESSES : []) likeliest ??= await harness(table);
  if (!given.measures) likeliest ??= await recognise(glance, workspace);
  if (likeliest?.refusal) throw new InputError(`${quote(file)} looks like ${likeliest.kind}. ${likeliest.refusal}`);
  const hasOutcome = truth ?? predictions.find([], "label") ?? predictions.find([], "prediction");
  const lastResort =
    mayHoldScores && !likeliest && (given.task || !hasOutcome) ? await scoresAlone(table, given) : undefined;
  const errors: InputError[] = [];
  for (const draft of new Set([likeliest, undefined, lastResort])) {
    const settings = withOverrides({ predictions: file, ...draft?.settings }, given);
    try {
      const reading = await loadAlone(toSource(file, settings), { ...run, workspace });
      return { draft, settings, side: reading.side, evaluation: await evaluate(reading.side, reading.rules.options) };
    } catch (error) {
      if (!isInputError(error)) throw error;
      errors.push(draft ? new InputError(`${quote(file)} looks like ${draft.kind}. ${error.message}`, error) : error);
    }
  }
  throw lastResort ? errors.at(-1) : errors[0];
}

function summarise({ draft, side, evaluation }: Trial, file: string): string[] {
  const { task, rows, assumed, classes, metrics } = evaluation;
  const columns = Object.entries(assumed.columns ?? {}).map(([role, column]) => `${role} ${quote(column)}`);
  const values = Object.values(metrics).flatMap(({ shown, title, head }) =>
    shown && head !== null ? `${title} ${formatNumber(head)}` : [],
  );
  const article = /^[aeiou]/.test(task ?? "") ? "an" : "a";
  const said = draft ? [`${quote(file)} looks like ${draft.kind}.`, ...(draft.notes ?? [])] : [];
  const holds = `${quote(file)} holds ${plural(rows, "row")} of ${article} ${task} task.`;
  said.push(columns.length > 0 ? `${holds} Columns: ${columns.join(", ")}.` : holds);
  if (values.length > 0) said.push(`It gives: ${values.join(", ")}.`);
  if (assumed.positive) said.push(`The positive class is ${quote(assumed.positive)}.`);
  else if (task === "binary") {
    const labels = quoteList(classes.map(({ label }) => label));
    said.push(`If one of ${labels} matters more, set \`positive\` to it in \`predgate.yml\`.`);
  }
  if (!side.predictions.ids && !side.predictions.guessedIds && assumed.columns?.label)
    said.push("With an `id` column, rows pair in any order and the report names those that broke.");
  return said;
}

/** Writes a file unless it exists, and says which. */
async function writeNew(path: string, content: string, directory: string): Promise<string> {
  const shown = quote(pathFrom(directory, path));
  if (existsSync(path)) return `Kept ${shown}, which already exists.`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { flag: "wx" });
  return `Wrote ${shown}.`;
}

export async function init(file: string | undefined, options: InitOptions = {}): Promise<string[]> {
  const { name = "default", actionRef = "main" } = options;
  const directory = resolve(options.directory ?? ".");
  const repo = await openRepository(directory).catch(() => null);
  const predictions = pathFrom(directory, file ?? (await findPredictions(repo)));
  const trial = await tryFile(predictions, options);
  const questions = await askAboutReading(trial.side, trial.settings);
  const choices = [
    ...questions,
    ...(await findChoices(trial.side, trial.evaluation, trial.settings, trial.draft?.choices)),
  ];

  const configName = existsSync(join(directory, "predgate.yaml")) ? "predgate.yaml" : "predgate.yml";
  const workflowPath = join(repo?.root ?? directory, ".github/workflows/predgate.yml");
  const tracked = repo && (await isTracked(repo, predictions));
  const toCommit = tracked ? "these" : `these and ${quote(predictions)}`;
  return [
    ...summarise(trial, predictions),
    ...questions.map(({ why }) => why),
    await writeNew(join(directory, configName), await configText(name, trial.settings, choices), directory),
    await writeNew(workflowPath, workflowText(repo?.prefix ?? "", actionRef), directory),
    `Commit ${toCommit}. Then \`predgate check\` shows what a pull request would get.`,
  ];
}
