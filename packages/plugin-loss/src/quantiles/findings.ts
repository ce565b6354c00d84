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

/** The percentage of rows whose truth is at or under the quantile. */
function percentUnder({ rows, picked }: Picked, level: number): number {
  const { truth, quantiles } = readForecast(rows);
  const values = quantiles.get(level)!;
  return (100 * picked.reduce((sum, row) => sum + Number(truth[row]! <= values[row]!), 0)) / picked.length;
}

/** Says which quantile has moved furthest from its level, and in which direction. */
export function explainLevels(base: Picked, head: Picked, { levels }: Compared): Finding[] {
  const kept = readForecast(head.rows).quantiles;
  const shares = levels
    .filter((level) => kept.has(level))
    .map((level) => ({ level, before: percentUnder(base, level), after: percentUnder(head, level) }));
  const strayed = ({ level, before, after }: (typeof shares)[number]): number =>
    Math.abs(after - level) - Math.abs(before - level);
  const [worst] = shares.toSorted((a, b) => strayed(b) - strayed(a));
  if (!worst || strayed(worst) < LEAST_POINTS) return [];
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
