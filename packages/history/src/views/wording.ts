// What all three formats say alike. Backticks mark code, as in a report's blocks.
import { type Change, plural } from "@predgate/core";
import { type Cell, difference, isNumber, quoteName, value } from "@predgate/report/internal";
import type { Commit, EvaluationHistory, History, Step } from "../types.js";

/** A model that moved by less than this share of its value is called level. */
const LEVEL = 5e-4;

export type Trend = "better" | "worse" | "level" | "noise" | "unknown";

export const day = ({ date }: Commit): string => date.slice(0, 10);

export const shortName = ({ commit, pr }: Commit): string => (pr === null ? commit.slice(0, 7) : `#${pr}`);

/** The subject without the number that its link shows. */
export const title = ({ subject }: Commit): string => subject.replace(/\s*\(#\d+\)\s*$/, "");

/** Only GitHub is known to keep pull requests under `/pull`. Any forge's page of a commit leads on to its own. */
export function linkTo({ repository }: History, { commit, pr }: Commit): string | undefined {
  if (repository === null || !/^https?:\/\//.test(repository)) return undefined;
  const isOtherForge = /gitlab|bitbucket|codeberg|gitea/.test(repository.split("/")[2]!);
  return pr === null || isOtherForge ? `${repository}/commit/${commit}` : `${repository}/pull/${pr}`;
}

export const readSteps = ({ steps }: EvaluationHistory): Step[] => steps.filter(({ error }) => error === null);

export function latestValue(evaluation: EvaluationHistory, id = evaluation.metric): number | null {
  return readSteps(evaluation).at(-1)?.values[id] ?? null;
}

/** A sum of changes, in the form that the report's number formats take. */
export function asChange(delta: number | null | undefined, end: number | null): Change | undefined {
  if (!isNumber(delta)) return undefined;
  return { base: (end ?? 0) - delta, head: end ?? 0, delta, interval: null };
}

export function chainedCell(evaluation: EvaluationHistory, id = evaluation.metric): Cell {
  const change = asChange(evaluation.chained[id], latestValue(evaluation, id));
  const { better, neutral } = evaluation.metrics[id]!;
  const cell = change ? difference(change, better) : { text: "n/a" };
  return neutral ? { text: cell.text } : cell;
}

/** The chained change as a share of the value, positive where the model got better. */
function gain(evaluation: EvaluationHistory): number | null {
  const { metric, metrics, chained } = evaluation;
  const delta = chained[metric];
  if (!isNumber(delta)) return null;
  const size = Math.abs(latestValue(evaluation) ?? 0) || 1;
  return ((metrics[metric]!.better === "higher" ? 1 : -1) * delta) / size;
}

/** A sum of changes has no interval of its own, but one that is under every single step's margin of error says little. */
function isWithinNoise({ steps, metric, chained }: EvaluationHistory): boolean {
  const moves = steps.flatMap(({ metrics }) => (metrics[metric]?.delta ? metrics[metric] : []));
  const size = Math.abs(chained[metric]!);
  return moves.every(({ delta, interval }) => interval && size < Math.min(delta! - interval[0], interval[1] - delta!));
}

export function trendOf(evaluation: EvaluationHistory): Trend {
  const share = gain(evaluation);
  if (share === null) return "unknown";
  if (Math.abs(share) < LEVEL) return "level";
  if (isWithinNoise(evaluation)) return "noise";
  return share > 0 ? "better" : "worse";
}

export const TREND_WORDS: Record<Trend, string> = {
  better: "improved",
  worse: "got worse",
  level: "held level",
  noise: "stayed within noise",
  unknown: "could not be paired",
};

/** Those that fell most come first. */
export function worstFirst({ evaluations }: History): EvaluationHistory[] {
  return evaluations.toSorted((a, b) => (gain(a) ?? 0) - (gain(b) ?? 0));
}

/**
 * For each step, the first value plus the paired changes so far: what the model would score had its test set stayed.
 * It starts again from the plain value after a step that has no change.
 */
export function chainedLevels(values: (number | null)[], deltas: (number | null)[]): (number | null)[] {
  let level: number | null = null;
  return values.map((plain, at) => {
    const delta = deltas[at] ?? null;
    if (plain === null && delta === null) return null;
    level = level !== null && delta !== null ? level + delta : plain;
    return level;
  });
}

export function seriesOf({ steps, metric }: EvaluationHistory): Record<"values" | "levels", (number | null)[]> {
  const values = steps.map((step) => step.values[metric] ?? null);
  const deltas = steps.map((step) => step.metrics[metric]?.delta ?? null);
  return { values, levels: chainedLevels(values, deltas) };
}

/** Whether a changed test set has moved the plain values off the chained ones. */
export function diverges({ values, levels }: ReturnType<typeof seriesOf>): boolean {
  return values.some((plain, at) => plain !== null && Math.abs(plain - levels[at]!) > 1e-9 * Math.abs(plain));
}

/** "F1 got worse by 0.031 over 12 changes". */
export function describeMove(evaluation: EvaluationHistory): string {
  const { title: metric } = evaluation.metrics[evaluation.metric]!;
  const changes = readSteps(evaluation).length - 1;
  if (changes === 0) return `${metric} is ${value(latestValue(evaluation))}, and has not changed`;
  const trend = trendOf(evaluation);
  const size = trend === "better" || trend === "worse" ? ` by ${chainedCell(evaluation).text.slice(1)}` : "";
  return `${metric} ${TREND_WORDS[trend]}${size} over ${plural(changes, "change")}`;
}

export function headline({ evaluations }: History): string {
  const [first, second] = evaluations;
  if (!second) return (first!.name === "default" ? "" : `${quoteName(first!.name)}: `) + describeMove(first!);
  const counts = Object.entries(TREND_WORDS).flatMap(([trend, words]) => {
    const { length } = evaluations.filter((evaluation) => trendOf(evaluation) === trend);
    return length > 0 ? `${length} ${words}` : [];
  });
  const last = counts.pop();
  return `Of ${evaluations.length} models, ${counts.length > 0 ? `${counts.join(", ")} and ` : ""}${last}`;
}

export function describePeriod({ evaluations }: History): string {
  const days = evaluations.flatMap(({ steps }) => steps.map(day)).sort();
  return days[0] === days.at(-1) ? `On ${days[0]}.` : `From ${days[0]} to ${days.at(-1)}.`;
}
