// Scores in a table that no known harness wrote. Only a column whose name says so is taken for one.
import type { Glance, Recognition } from "@predgate/core";
import { allPresent, isBlank, isScore, type Row } from "./cells.js";
import { namesAMeasure } from "./direction.js";
import { gateMeasures, idOf, type Measure, measureOf, recogniseMeasures } from "./measures.js";

function findMeasures(rows: Row[], columns: string[]): Measure[] {
  return columns.flatMap((name) => {
    if (!namesAMeasure(idOf(name))) return [];
    const values = rows.map((row) => row[name]);
    return allPresent(values, isScore) ? measureOf(name, values.some(isBlank) ? { missing: "skip" } : {}) : [];
  });
}

/** For a file with no truth and no prediction. */
export async function recogniseScores({ predictions, settings }: Glance): Promise<Recognition | undefined> {
  const detected =
    predictions.find([], "id") ??
    predictions.columns.find((name) => /[_ ]id$/i.test(name)) ??
    predictions.find(["question", "query", "input", "test_case", "case", "name"]);
  const id = [(settings["id-column"] as string | string[] | false | undefined) || detected || []].flat();
  if (id.length === 0) return undefined;
  const rows = await predictions.readRows();
  const others = predictions.columns.filter((name) => !id.includes(name));
  const measures = findMeasures(rows, others);
  if (measures.length === 0) return undefined;
  const notes = ["If these are a model's predictions, run `init` afresh with `--truth`."];
  return recogniseMeasures({ kind: "scores with no truth and no prediction", rows, id, measures, notes });
}

/** The settings that gate the scores among the columns which a task leaves unread. `metrics` are the task's own ids. */
export async function scoresBeside(
  { predictions }: Glance,
  unread: string[],
  metrics: string[] = [],
): Promise<Pick<Recognition, "settings" | "notes"> | undefined> {
  const named = unread.filter((name) => namesAMeasure(idOf(name)));
  const found = named.length > 0 ? findMeasures(await predictions.readRows(), named) : [];
  if (found.length === 0) return undefined;
  // NeMo saves each row's `wer`. The task measures that itself, and the mean of the rows' is not the field's figure.
  const copies = found.filter(({ id }) => metrics.includes(id));
  const measures = found.filter((measure) => !copies.includes(measure));
  const { settings, notes } =
    measures.length > 0 ? gateMeasures(measures, { hasTask: true }) : { settings: {}, notes: [] };
  const ignored = copies.length > 0 && { "ignore-column": copies.map(({ column }) => column) };
  return { settings: { ...settings, ...ignored }, notes };
}
