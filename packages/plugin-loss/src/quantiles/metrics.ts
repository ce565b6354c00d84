import type { Measured, Tally, TaskMetric, Totals } from "@predgate/core";
import { NO_TRUE_AMOUNT } from "../regression-errors.js";
import type { Forecast } from "./forecast.js";

/** What is compared, which the base settles: a level or a point forecast that only the PR has is left out. */
export interface Compared {
  /** As percentages, the lowest first. */
  levels: number[];
  point: "own" | "median" | "none";
}

export function findCompared({ quantiles, point }: Forecast): Compared {
  return { levels: [...quantiles.keys()], point: point ? "own" : quantiles.has(50) ? "median" : "none" };
}

const pointOf = (forecast: Forecast, { point }: Compared): Float64Array | undefined =>
  point === "own" ? forecast.point : forecast.quantiles.get(50);

/** `error` is the truth minus the forecast, and `level` lies between 0 and 1. */
const pinballLoss = (error: number, level: number): number => (error >= 0 ? level * error : (level - 1) * error);

const pinballId = (level: number): string => `pinball_${String(level).replace(/\D+/g, "_")}`;
/** The sum that counts the rows of a side that lacks a level, or the point forecast. */
const lacks = (what: number | "point"): string => `lacks ${what}`;

export const listSums = ({ levels }: Compared): string[] => [
  ...levels.flatMap((level) => [pinballId(level), lacks(level)]),
  ...["covered", "width", "absolute", "squared", "size", lacks("point")],
];

/** Gives the function that tallies a row, and returns its mean pinball loss. */
export function rowTallier(forecast: Forecast, compared: Compared): (row: number, tally: Tally) => number {
  const levels = compared.levels.map((level) => ({
    level,
    id: pinballId(level),
    values: forecast.quantiles.get(level),
  }));
  const [low, high] = [levels[0]!.values, levels.at(-1)!.values];
  const point = pointOf(forecast, compared);
  return (row, tally) => {
    const truth = forecast.truth[row]!;
    let sum = 0;
    for (const { level, id, values } of levels) {
      const loss = values ? pinballLoss(truth - values[row]!, level / 100) : 0;
      tally.add(values ? id : lacks(level), values ? loss : 1);
      sum += loss;
    }
    if (low && high) {
      tally.add("covered", Number(low[row]! <= truth && truth <= high[row]!));
      tally.add("width", Math.max(0, high[row]! - low[row]!));
    }
    if (point) {
      tally.add("absolute", Math.abs(truth - point[row]!));
      tally.add("squared", (truth - point[row]!) ** 2);
      tally.add("size", Math.abs(truth));
    } else tally.add(lacks("point"), 1);
    return sum / levels.length;
  };
}

/** A formula that is undefined on a side that lacks anything that it needs. */
function needing(needs: (number | "point")[], formula: (totals: Totals) => Measured): (totals: Totals) => Measured {
  return (totals) => {
    const lacking = needs.find((what) => totals.sums[lacks(what)]! > totals.rows / 2);
    if (lacking === undefined) return formula(totals);
    return {
      undefined: `the file lacks the base's ${lacking === "point" ? "point forecast" : `${lacking}% quantile`}`,
    };
  };
}

const meanOf =
  (sum: string) =>
  ({ sums, rows }: Totals): number =>
    sums[sum]! / rows;

function intervalMetrics(levels: number[]): TaskMetric[] {
  const ends = [levels[0]!, levels.at(-1)!];
  const hasInterval = levels.length > 1;
  const formula = (sum: string) =>
    hasInterval ? needing(ends, meanOf(sum)) : () => ({ undefined: "one level makes no interval" });
  const aim = hasInterval ? ` (should be ${Number((ends[1]! - ends[0]!).toPrecision(12))}%)` : "";
  const common = { neutral: true, shown: hasInterval };
  return [
    { ...common, id: "coverage", title: `Coverage${aim}`, better: "higher", fromTotals: formula("covered") },
    { ...common, id: "width", title: "Interval width", better: "lower", fromTotals: formula("width") },
  ];
}

/** On skewed data a truer median has a larger squared error, so the median's RMSE neither gates nor warns. */
function pointMetrics(isOwn: boolean): TaskMetric[] {
  const needs = [isOwn ? ("point" as const) : 50];
  const rmse = (totals: Totals): number => Math.sqrt(Math.max(0, meanOf("squared")(totals)));
  const wape = ({ sums }: Totals): Measured => (sums.size! > 0 ? sums.absolute! / sums.size! : NO_TRUE_AMOUNT);
  return [
    { id: "rmse", title: "RMSE", better: "lower", gated: isOwn, shown: isOwn, fromTotals: needing(needs, rmse) },
    { id: "mae", title: "MAE", better: "lower", shown: true, fromTotals: needing(needs, meanOf("absolute")) },
    { id: "wape", title: "WAPE", better: "lower", fromTotals: needing(needs, wape) },
  ];
}

export function listMetrics({ levels, point }: Compared): TaskMetric[] {
  const ids = levels.map(pinballId);
  const overLevels = ({ sums, rows }: Totals): number =>
    ids.reduce((sum, id) => sum + sums[id]!, 0) / ids.length / rows;
  const ofLevels = levels.map(
    (level, at): TaskMetric => ({
      id: ids[at]!,
      title: `Pinball loss at ${level}%`,
      better: "lower",
      fromTotals: needing([level], meanOf(ids[at]!)),
    }),
  );
  return [
    {
      id: "pinball",
      title: "Pinball loss",
      better: "lower",
      gated: true,
      shown: true,
      fromTotals: needing(levels, overLevels),
    },
    ...intervalMetrics(levels),
    ...(point === "none" ? [] : pointMetrics(point === "own")),
    ...ofLevels,
  ];
}
