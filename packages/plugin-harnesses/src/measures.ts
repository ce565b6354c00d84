// From the scores that a file holds to the settings that gate them.
import { quoteList, type Recognition } from "@predgate/core";
import { asText, type Row } from "./cells.js";
import { type Better, directionOf, isCost } from "./direction.js";

export interface Measure {
  id: string;
  column: string;
  better: Better;
  missing?: number | "skip";
}

/** A name in lower case, with `_` between its words. */
export function idOf(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2").toLowerCase();
  return words.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").replace(/^_|_$/g, "") || "score";
}

export function measureOf(name: string, more: Partial<Measure> = {}): Measure {
  const id = idOf(name);
  return { id, column: name, ...more, better: more.better ?? directionOf(id) };
}

/** The measures by id. Two columns whose names give one id both stay. */
function byId(measures: Measure[]): Map<string, Omit<Measure, "id">> {
  const named = new Map<string, Omit<Measure, "id">>();
  for (const { id, ...measure } of measures) named.set(named.has(id) ? `${id}_${named.size + 1}` : id, measure);
  return named;
}

interface Gating {
  /** A column whose every value is gated by itself. */
  each?: string;
  /** Whether a task's own metrics are gated beside these. */
  hasTask?: boolean;
}

/** Scores are gated. Time and cost vary from run to run, so they are only shown until the user gives a tolerance. */
export function gateMeasures(
  measures: Measure[],
  { each, hasTask }: Gating = {},
): Pick<Recognition, "settings" | "notes"> {
  const named = byId([...measures.filter(({ id }) => !isCost(id)), ...measures.filter(({ id }) => isCost(id))]);
  const scores = [...named.keys()].filter((id) => !isCost(id));
  const ungated = scores.length > 0 || hasTask ? [...named.keys()].filter(isCost) : [];
  const gates = [
    ...(each ? scores.map((metric) => ({ metric, slice: each, "min-rows": 1 })) : []),
    ...ungated.map((metric) => ({ metric, level: "off" })),
  ];
  const unsure = scores.filter((id) => named.get(id)!.better === "same");
  const question =
    `Nothing says which way is better for ${quoteList(unsure, 20)}, so any change fails. ` +
    "In `predgate.yml`, change `better: same` to `higher` or `lower`.";
  return {
    settings: { measures: Object.fromEntries(named), ...(gates.length > 0 && { gates }) },
    notes: unsure.length > 0 ? [question] : [],
  };
}

interface Scored extends Pick<Gating, "each">, Partial<Recognition> {
  kind: string;
  rows: Row[];
  id: string[];
  measures: Measure[];
  /** Those of these that no row has are left out. */
  inputs?: string[];
  ignored?: string[];
}

/** The recognition of a file that holds measures and nothing else to gate. */
export function recogniseMeasures(scored: Scored): Recognition {
  const { kind, rows, id, measures, each, inputs = [], ignored = [], choices, notes = [] } = scored;
  const gated = gateMeasures(measures, { each });
  const repeats = new Set(rows.map((row) => asText(id.map((name) => String(row[name]))))).size < rows.length;
  const present = inputs.filter((name) => rows.some((row) => row[name] !== undefined && row[name] !== null));
  const unmeasured = ignored.filter((name) => !measures.some(({ column }) => column === name));
  const settings = {
    task: "measures",
    ...scored.settings,
    "id-column": id.length === 1 ? id[0] : id,
    ...(repeats && { repeats }),
    ...(present.length > 0 && { "input-column": present }),
    ...(unmeasured.length > 0 && { "ignore-column": unmeasured }),
    ...gated.settings,
  };
  return { kind, settings, choices, notes: [...notes, ...gated.notes!] };
}

/** A judge may fail on a few rows of any run. In a small test set, one is already more than 5%. */
export const allowBlanks = (rows: Row[]) => ({ "max-dropped": rows.length < 20 ? "10%" : "5%" });

export const refuse = (kind: string, refusal: string): Recognition => ({
  kind,
  settings: { task: "measures" },
  refusal,
});
