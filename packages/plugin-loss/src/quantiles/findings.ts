import { type Finding, formatCount, type Picked, plural, quote } from "@predgate/core";
import { type Forecast, readForecast } from "./forecast.js";
import type { Compared } from "./metrics.js";

/** A level is named once its share of the truth has moved so many points further from it. */
const LEAST_POINTS = 2;

function listCrossing({ rows, picked }: Picked): number[] {
  const columns = [...readForecast(rows).quantiles.values()];
  const crosses = (row: number): boolean =>
    columns.some((values, at) => at > 0 && values[row]! < columns[at - 1]![row]!);
  return [...picked.keys()].filter((position) => crosses(picked[position]!));
}

export function noteCrossing(base: Picked | null, head: Picked): Finding[] {
  const crossing = listCrossing(head);
  if (crossing.length === 0) return [];
  const ofBase = base ? ` (${formatCount(listCrossing(base).length)} on the base)` : "";
  return [
    {
      code: "quantiles-cross",
      severity: "notice",
      title: "Quantiles cross",
      message: `A lower quantile is above a higher one in ${plural(crossing.length, "row")}${ofBase}, such as ${quote(head.name(crossing[0]!))}. They are measured as written.`,
      remedies: ["Sort each row's quantiles before saving them"],
      data: { rows: crossing.length },
    },
  ];
}

export function noteAdded(head: Forecast, { levels, point }: Compared): Finding[] {
  const addedLevels = [...head.quantiles.keys()].filter((level) => !levels.includes(level));
  const added = [
    ...addedLevels.map((level) => `the ${level}% quantile`),
    ...(head.point && point !== "own" ? ["a point forecast"] : []),
  ];
  if (added.length === 0) return [];
  const message = `The PR adds ${added.join(", ")}. The base has nothing to compare that with, so it counts from the next PR.`;
  return [
    { code: "levels-added", severity: "info", title: "Not compared yet", message, data: { levels: addedLevels } },
  ];
}

/** The percentage of rows whose truth is at or under the quantile, and by how many points that misses its level. */
function measureLevel({ rows, picked, weights }: Picked, level: number): { share: number; miss: number } {
  const { truth, quantiles } = readForecast(rows);
  const values = quantiles.get(level)!;
  const sums = { all: 0, atOrUnder: 0, under: 0 };
  for (let position = 0; position < picked.length; position++) {
    const row = picked[position]!;
    const weight = weights?.[position] ?? 1;
    sums.all += weight;
    if (truth[row]! <= values[row]!) sums.atOrUnder += weight;
    if (truth[row]! < values[row]!) sums.under += weight;
  }
  const share = (100 * sums.atOrUnder) / sums.all;
  const under = (100 * sums.under) / sums.all;
  // A tie may count either way: where most days sell nothing, 0 is the right 10% quantile.
  return { share, miss: Math.max(0, level - share, under - level) };
}

/** Says which quantile has moved furthest from its level, and in which direction. */
export function explainLevels(base: Picked, head: Picked, { levels }: Compared): Finding[] {
  const kept = readForecast(head.rows).quantiles;
  const moves = levels
    .filter((level) => kept.has(level))
    .map((level) => {
      const [was, is] = [measureLevel(base, level), measureLevel(head, level)];
      return { level, before: was.share, after: is.share, strayed: is.miss - was.miss };
    });
  const [worst] = moves.toSorted((a, b) => b.strayed - a.strayed);
  if (!worst || worst.strayed < LEAST_POINTS) return [];
  const shares = moves.map(({ strayed: _, ...share }) => share);
  const percent = (share: number): string => `${share.toFixed(1)}%`;
  const found = `the truth is at or under it in ${percent(worst.after)} of the rows, against ${percent(worst.before)} on the base`;
  return [
    {
      code: "quantile-levels",
      severity: "notice",
      title: "Rows under each quantile",
      message: `The ${worst.level}% quantile is too ${worst.after > worst.level ? "high" : "low"}: ${found}.`,
      remedies: [
        "If every level moved the same way, look for a bias. If the outer ones moved apart, recalibrate the spread",
      ],
      data: { levels: shares },
      table: {
        columns: ["Should be", "Base", "PR"],
        rows: shares.map(({ level, before, after }) => [`${level}%`, percent(before), percent(after)]),
      },
    },
  ];
}
