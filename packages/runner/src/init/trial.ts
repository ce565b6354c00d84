// Finds the settings under which a file can be read and measured.

import {
  type Evaluation,
  evaluate,
  type Glance,
  InputError,
  isInputError,
  quote,
  type Recognition,
} from "@predgate/core";
import { directionOf, recogniseScores, scoresBeside } from "@predgate/plugin-harnesses";
import { type Draft, glanceAtFiles, recognise } from "../plugins/recognise.js";
import type { ReadSide } from "../readings/side.js";
import type { RunOptions } from "../run-options.js";
import { setUp } from "../set-up.js";
import { withOverrides } from "../settings/overrides.js";
import type { Settings } from "../settings/schema.js";
import { loadAlone } from "../versions/load.js";

/** A file that was read and measured. */
export interface Trial {
  draft?: Draft;
  /** The evaluation's own settings. */
  settings: Settings;
  side: ReadSide;
  evaluation: Evaluation;
}

/** A file with no truth and no prediction may still hold a score for each row. */
async function findScoresAlone(glance: Glance, known: Settings): Promise<Recognition | undefined> {
  const { predictions, truth } = glance;
  const named = known.measures ?? known["label-column"] ?? known["prediction-column"] ?? known["score-column"];
  const hasOutcome = truth ?? predictions.find([], "label") ?? predictions.find([], "prediction");
  const mayHoldScores = known.task === undefined ? !hasOutcome : known.task === "measures";
  return mayHoldScores && !named ? recogniseScores(glance) : undefined;
}

function withDirections(settings: Settings): Settings {
  if (!settings.measures) return settings;
  const measures = Object.entries(settings.measures).map(([id, own]) => [id, { better: directionOf(id), ...own }]);
  return { ...settings, measures: Object.fromEntries(measures) };
}

/** `shared` holds the settings that the config gives every evaluation. */
export async function tryFile(file: string, given: Settings, shared: Settings, options: RunOptions): Promise<Trial> {
  const { workspace, options: run, toSource } = await setUp(options);
  const known = { ...shared, ...given };
  const glance = await glanceAtFiles(file, known, workspace);

  async function attempt(draft?: Draft): Promise<Trial> {
    const settings = withDirections(withOverrides({ predictions: file, ...draft?.settings }, given));
    const { side, rules } = await loadAlone(toSource(file, { ...shared, ...settings }), { ...run, workspace });
    return { draft, settings, side, evaluation: await evaluate(side, rules.options) };
  }

  /** Beside one label a row, a column such as `duration` is more likely a feature than a measure. */
  async function addScores(trial: Trial): Promise<Trial> {
    const {
      side,
      settings,
      draft = { kind: `the output of the task ${quote(`${settings.task}`)}`, settings: {} },
    } = trial;
    if (side.predictions.kind !== "task" || settings.measures || known.measures) return trial;
    const scores = await scoresBeside(glance, side.more?.unread ?? [], Object.keys(trial.evaluation.metrics));
    if (!scores) return trial;
    const notes = [...(draft.notes ?? []), ...(scores.notes ?? [])];
    return attempt({ ...draft, settings: { ...draft.settings, ...scores.settings }, notes });
  }

  const recognised = await recognise(glance, workspace);
  if (recognised?.refusal) throw new InputError(`${quote(file)} looks like ${recognised.kind}. ${recognised.refusal}`);
  const scoresAlone = recognised ? undefined : await findScoresAlone(glance, known);
  // A recogniser may be wrong, so the file is also tried as one label or number a row.
  let failure: InputError | undefined;
  for (const draft of new Set([recognised, undefined, scoresAlone])) {
    try {
      return await addScores(await attempt(draft));
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (draft) failure = new InputError(`${quote(file)} looks like ${draft.kind}. ${error.message}`, error);
      failure ??= error;
    }
  }
  throw failure;
}
