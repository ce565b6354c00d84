import { combineSides, type Gauge, largestWeighted, NO_ROWS, signedSides, totalWeight } from "../../measure/gauge.js";
import { weightedMean } from "../../measure/sum.js";
import type { Measured } from "../../plugin.js";
import { remember } from "../../rows/memo.js";
import type { Rows } from "../../rows/rows.js";

type PerRow = (rows: Rows) => ArrayLike<number> | { undefined: string };

/** A smooth function of the weighted mean of one number for each row. */
export function fromMean(
  perRow: PerRow,
  finish?: (mean: number) => number,
): Pick<Gauge, "addsUp" | "value" | "effects" | "largestEffect" | "influences"> {
  // To save memory, only the last metric's values are kept. Its interval is asked for straight after its value.
  const valuesIn = (rows: Rows): ReturnType<PerRow> => {
    const latest = remember(rows.memo, "latest values", (): { perRow?: PerRow; values?: ReturnType<PerRow> } => ({}));
    if (latest.perRow !== perRow) Object.assign(latest, { values: undefined }, { perRow, values: perRow(rows) });
    return latest.values!;
  };
  const numbersIn = (rows: Rows): ArrayLike<number> => valuesIn(rows) as ArrayLike<number>;
  const meanIn = (rows: Rows): Measured =>
    remember(rows.memo, perRow, () => {
      if (totalWeight(rows) === 0) return NO_ROWS;
      const values = valuesIn(rows);
      return "undefined" in values ? values : weightedMean(values, rows.weights);
    });

  /** How far one unit of a row's value moves the metric, on the way from one side's mean to the other's. */
  function slopeBetween(from: Rows, to: Rows): number {
    const [start, end] = [meanIn(from), meanIn(to)] as [number, number];
    const least = 1e-7 * Math.abs(start) || 1e-12;
    const step = Math.abs(end - start) > least ? end - start : least;
    return (finish ? (finish(start + step) - finish(start)) / step : 1) / totalWeight(from);
  }

  return {
    addsUp: true,
    value(rows) {
      const mean = meanIn(rows);
      return finish && typeof mean === "number" ? finish(mean) : mean;
    },
    effects({ base, head }) {
      const [before, after, slope] = [numbersIn(base), numbersIn(head), slopeBetween(base, head)];
      return {
        positions: null,
        changed: (row) => before[row] !== after[row],
        effect: (row) => slope * (after[row]! - before[row]!),
      };
    },
    largestEffect({ base, head }) {
      const values = numbersIn(base);
      return Math.abs(slopeBetween(base, head ?? base)) * largestWeighted(base, (row) => Math.abs(values[row]!));
    },
    influences(draw) {
      const sides = signedSides(draw).map(([rows, sign]) => ({
        values: numbersIn(rows),
        centre: meanIn(rows) as number,
        slope: sign * slopeBetween(rows, rows),
      }));
      return { positions: null, values: combineSides(sides) };
    },
  };
}
