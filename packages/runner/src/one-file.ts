// One file may hold both sides, as a warehouse gives them: counts by true label, base prediction and PR prediction.

import { type ClassPredictions, InputError, quote } from "@predgate/core";
import { COUNT_NAME } from "./readings/count-columns.js";
import type { ReadSide } from "./readings/side.js";
import type { Source } from "./sides.js";

/** The same file, read through the base's columns. */
export function throughBaseColumns(base: Source, head: Source): Source {
  const { settings } = head;
  if (base.predictions.path !== head.predictions.path) {
    throw new InputError(
      "`base-prediction-column` and `base-score-column` are for one file that holds both sides. Name only that file.",
    );
  }
  if (Object.keys(settings.measures ?? {}).length > 0)
    throw new InputError("`measures` has one column for both sides, so it could never fail here. Save two files.");
  const columns = {
    "prediction-column": settings["base-prediction-column"],
    "score-column": settings["base-score-column"],
  };
  return { ...base, settings: { ...base.settings, ...columns }, sharesFile: true };
}

function hasRepeatedOutcome(base: ClassPredictions, head: ClassPredictions): boolean {
  const seen = new Set<string>();
  return head.truth.some((label, row) => {
    const outcome = `${label} ${base.predicted?.[row]} ${head.predicted?.[row]}`;
    return seen.size === seen.add(outcome).size;
  });
}

/** Counts that are read as single rows would give every combination the same weight, and wrong numbers. */
async function refuseUnreadCounts(base: ReadSide, head: ReadSide, { settings }: Source): Promise<void> {
  const { predictions, more } = head;
  const hasIds = (predictions.ids ?? predictions.guessedIds) !== undefined;
  if (settings["count-column"] !== undefined || hasIds || predictions.weights || !more) return;
  const isGrouped =
    predictions.kind === "classes" && !hasRepeatedOutcome(base.predictions as ClassPredictions, predictions);
  const ofBase = Object.values(base.predictions.columns ?? {});
  const suspects = more.unread.filter((name) => !ofBase.includes(name) && (isGrouped || COUNT_NAME.test(name)));
  const [name] =
    Object.entries(await more.read(suspects)).find(
      ([, column]) => column.type === "numbers" && column.values.every((count) => Number.isInteger(count) && count > 0),
    ) ?? [];
  if (name === undefined) return;
  const file = predictions.source;
  throw new InputError(
    `${quote(file)}: column ${quote(name)} looks like counts of rows. Set \`count-column\` to it, or to \`false\`.`,
    { file },
  );
}

/** The base's side with nothing in it that is the PR's output, since that could never differ. */
export async function separateBase(base: ReadSide, head: ReadSide, source: Source): Promise<ReadSide> {
  const { score, ...columns } = base.predictions.columns ?? {};
  const ofHead = head.predictions.columns ?? {};
  const sharesScore = score !== undefined && score === ofHead.score;
  const sharesPrediction = columns.prediction !== undefined && columns.prediction === ofHead.prediction;
  if (sharesPrediction || (sharesScore && (!columns.prediction || source.settings["base-score-column"]))) {
    const [role, column] = sharesPrediction ? ["prediction", columns.prediction!] : ["score", score!];
    throw new InputError(
      `Both sides would read the column ${quote(column)}, so nothing could fail. ` +
        `Name the base's with \`base-${role}-column\`, and the PR's with \`${role}-column\`.`,
    );
  }
  await refuseUnreadCounts(base, head, source);
  if (!sharesScore || base.predictions.kind !== "classes") return base;
  return { ...base, predictions: { ...base.predictions, scores: undefined, columns } };
}
