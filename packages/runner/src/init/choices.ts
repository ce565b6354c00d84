// The settings that a file invites, from the columns that nothing reads yet.

import { type Column, type Evaluation, quote, quoteList } from "@predgate/core";
import { cellAt } from "@predgate/core/internal";
import { looksLikeId } from "@predgate/readers/internal";
import type { ReadSide } from "../readings/side.js";
import type { Slice } from "../settings/forms.js";
import type { Settings } from "../settings/schema.js";
import type { Choice } from "../settings/write.js";

const MOST_COLUMNS = 60;
const MOST_ROWS = 100_000;
const MOST_SLICE_VALUES = 30;
const MOST_SLICES = 4;
const GROUP_NAME = /^(patient|subject|user|customer|store|speaker|document|session|author)$/i;

type Kind = "id" | "group" | "run" | "categories" | "numbers" | "dates" | "text" | "other";

function classify(name: string, column: Column, length: number): Kind {
  const rows = Math.min(length, MOST_ROWS);
  const cells = [...new Set(Array.from({ length: rows }, (_, row) => cellAt(column, row)))];
  const texts = cells.filter((cell) => typeof cell === "string" && cell !== "") as string[];
  if (cells.length < 2 || texts.some((text) => /^[[{]/.test(text))) return "other";
  if (/^(seed|run|random_?seed)$/i.test(name)) return "run";
  if (looksLikeId(name) || GROUP_NAME.test(name)) return cells.length === rows ? "id" : "group";
  if (texts.length > 0 && texts.every((text) => /^\d{4}-\d\d-\d\d/.test(text))) return "dates";
  if (cells.length <= Math.min(MOST_SLICE_VALUES, rows / 2) && texts.every((text) => text.length <= 40))
    return "categories";
  if (column.type === "numbers") return "numbers";
  if (texts.some((text) => text.includes(" "))) return "text";
  return cells.length === rows ? "id" : "other";
}

async function classifyColumns({ predictions, more }: ReadSide): Promise<(kind: Kind) => string[]> {
  const names = (more?.unread ?? []).filter((name) => !/^(|Unnamed: \d+)$/.test(name)).slice(0, MOST_COLUMNS);
  const columns = Object.entries(names.length > 0 ? await more!.read(names) : {});
  const kinds = columns.map(([name, column]) => ({ name, kind: classify(name, column, predictions.length) }));
  return (wanted) => kinds.flatMap(({ name, kind }) => (kind === wanted ? name : []));
}

function columnChoices(side: ReadSide, named: (kind: Kind) => string[]): Choice[] {
  const [[group], [run], [text]] = [named("group"), named("run"), named("text")];
  const id = side.predictions.guessedIds ? side.predictions.columns?.id : named("id")[0];
  const slices: Slice[] = [
    ...named("categories").slice(0, MOST_SLICES),
    ...named("dates")
      .slice(0, 1)
      .map((column) => ({ column, by: "month" as const })),
    ...named("numbers")
      .slice(0, 1)
      .map((column) => ({ column, bins: 4 })),
  ];
  const choices: Choice[] = [];
  if (id && !side.predictions.ids)
    choices.push({
      why: `${quote(id)} is unique. Name it as the id, so that rows always pair by it.`,
      settings: { "id-column": id },
    });
  if (slices.length > 0)
    choices.push({ why: "Break the metrics down, to see where a drop is.", settings: { slice: slices } });
  if (group) {
    const why = `${quote(group)} repeats. If its rows rise and fall together, the intervals must know.`;
    choices.push({ why, settings: { "group-column": group } });
  }
  if (run) choices.push({ why: "If these are training runs, gate their mean.", settings: { "run-column": run } });
  if (text) choices.push({ why: "Quote this beside each row that changed.", settings: { show: [text] } });
  return choices;
}

const ALWAYS: Choice[] = [
  {
    why: "Allow for noise if the model samples, as an LLM does. If each PR retrains it, use `predgate tolerance` instead.",
    settings: { noise: "rows" },
  },
  { why: "Warn when the model's code changes and the predictions do not.", settings: { sources: ["src/**"] } },
];

/** The choices whose settings are not yet made. */
export async function findChoices(
  side: ReadSide,
  { task, assumed, classes }: Evaluation,
  settings: Settings,
  known?: Choice[],
): Promise<Choice[]> {
  const labels = classes.map(({ label }) => label);
  const rarest = [...classes].sort((a, b) => a.support - b.support)[0]?.label;
  const positive = {
    why: `${quoteList(labels)} count alike. Name the one that matters more.`,
    settings: { positive: rarest },
  };
  const choices = [
    ...(task === "binary" && !assumed.positive && rarest ? [positive] : []),
    ...(known ?? columnChoices(side, await classifyColumns(side))),
    ...ALWAYS,
  ];
  return choices.filter((choice) =>
    Object.keys(choice.settings).every((key) => settings[key as keyof Settings] === undefined),
  );
}
