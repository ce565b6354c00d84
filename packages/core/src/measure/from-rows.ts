import type { Measured } from "../plugin.js";
import type { Column } from "../rows/column.js";
import { rowComparer } from "../rows/compare-cells.js";
import { once, remember } from "../rows/memo.js";
import type { Categories } from "../rows/predictions.js";
import { type Rows, takeRows } from "../rows/rows.js";
import type { WeightedMetric } from "../task.js";
import {
  combineSides,
  type Draw,
  type Gauge,
  largestWeighted,
  NO_ROWS,
  numberOf,
  type Pair,
  signedSides,
  totalWeight,
} from "./gauge.js";

/** A metric that needs the rows themselves, such as a percentile or ROC AUC. */
export interface RowsFormula {
  prepare(rows: Rows): WeightedMetric;
  /** The columns of the file that it reads. */
  reads(rows: Rows): Column[];
  strata?(rows: Rows): Categories;
}

type Measuring = Required<Pick<Gauge, "value" | "effects" | "largestEffect" | "influences" | "reweigh" | "holders">>;

const difference = (before: Measured, after: Measured): number =>
  (numberOf(after) ?? Number.NaN) - (numberOf(before) ?? Number.NaN);

export function fromRows(formula: RowsFormula): Measuring {
  const ready = (rows: Rows) =>
    remember(rows.memo, formula, () => ({ metric: formula.prepare(rows), values: new Map() }));
  const value = (rows: Rows, label?: number): Measured =>
    remember(ready(rows).values, label ?? "overall", () =>
      totalWeight(rows) > 0 ? ready(rows).metric.value(rows.weights, label) : NO_ROWS,
    );
  const holders = (rows: Rows, label?: number): Int32Array | null => ready(rows).metric.holders?.(label) ?? null;

  function influences(draw: Draw, label?: number): ReturnType<Measuring["influences"]> {
    const sides = signedSides(draw);
    if (!sides.every(([rows]) => ready(rows).metric.influence)) return null;
    const values = combineSides(
      sides.map(([rows, slope]) => ({ values: ready(rows).metric.influence!(rows.weights, label), centre: 0, slope })),
    );
    return { positions: null, values, strata: formula.strata?.(sides[0]![0]) };
  }

  /** The change with one row left out. */
  function changeWithout({ base, head }: Pair, position: number, label?: number): number {
    const weights = base.weights?.slice() ?? new Float64Array(base.length).fill(1);
    weights[position] = 0;
    return difference(ready(base).metric.value(weights, label), ready(head).metric.value(weights, label));
  }

  return {
    value,
    influences,
    holders,
    reweigh: (rows, label) => (weights) => ready(rows).metric.value(weights, label),

    effects(pair, label) {
      const { base, head } = pair;
      const same = rowComparer(formula.reads(base), formula.reads(head));
      const found = once(() => influences(pair, label));
      const change = once(() => difference(value(base, label), value(head, label)));
      // A class's value rests on the rows that hold that class, so they count as changed whichever row caused it.
      const positions = holders(base, label);
      // Influences sum to zero, so the mean change is added to each for the effects to sum to the whole change.
      const average = once(() => change() / totalWeight(positions ? takeRows(base, positions) : base));
      // Where the metric gives no influence, a row's is what the change loses when that row is left out.
      const leaveOut = (position: number): number =>
        positions?.length === 1
          ? 0
          : (change() - changeWithout(pair, position, label)) / (base.weights?.[position] ?? 1);
      return {
        positions,
        isSlow: !ready(base).metric.influence,
        changed: (position) => (positions ? change() !== 0 : !same(base.picked[position]!, head.picked[position]!)),
        effect: (position) => (found()?.values[position] ?? leaveOut(position)) + average(),
      };
    },

    largestEffect({ base }) {
      const size = Math.abs(numberOf(value(base))!);
      const influence = ready(base).metric.influence?.(base.weights);
      const share = size / totalWeight(base);
      return influence ? largestWeighted(base, (position) => Math.abs(influence[position]!) + share) : size;
    },
  };
}
