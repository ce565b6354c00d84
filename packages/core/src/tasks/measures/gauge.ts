// The setting `measures`: a column of numbers becomes a metric, alone or beside those of any task.

import { InputError } from "../../error.js";
import type { MeasureRule } from "../../gates/rules.js";
import { fromTotals } from "../../measure/from-totals.js";
import type { Gauge } from "../../measure/gauge.js";
import { SUM, slotFor } from "../../measure/slots.js";
import { stableSum } from "../../measure/sum.js";
import type { Ledger } from "../../measure/totals.js";
import { type Column, numbersIn } from "../../rows/column.js";
import { namesCost } from "../../rows/column-names.js";
import { cellComparer } from "../../rows/compare-cells.js";
import { scoredCount } from "../../rows/rows.js";
import { quote } from "../../wording.js";
import { fromPercentile, UNSCORED } from "./percentile.js";

/** A row's value: the mean of its repeats. NaN if it was skipped. */
export function measureAt(column: Column, row: number): number {
  const values = numbersIn(column);
  if (column.type !== "lists") return values[row]!;
  const repeats = values.subarray(column.offsets[row], column.offsets[row + 1]);
  // Measured from the least, so that equal repeats give exactly their own value however many there are.
  const least = repeats.reduce((lowest, value) => (Number.isNaN(value) ? lowest : Math.min(lowest, value)), Infinity);
  return least + stableSum(repeats.map((value) => value - least || 0)) / scoredCount(column, row);
}

/** A row's loss is its value, with the sign changed where higher is better. */
export function measureLoss(id: string, better: MeasureRule["better"]): NonNullable<Gauge["rowLoss"]> {
  const sign = better === "lower" ? 1 : -1;
  return (rows) => (position) => sign * measureAt(rows.measures[id]!, rows.picked[position]!);
}

function meanLedger(id: string): Ledger {
  return {
    sums: ["sum", "scored"],
    classes: 0,
    visit({ measures, picked }, position, add) {
      const value = measureAt(measures[id]!, picked[position]!);
      if (Number.isNaN(value)) return;
      add(slotFor(SUM, 0), value);
      add(slotFor(SUM, 1), 1);
    },
    differs(base, head) {
      const same = cellComparer(base.measures[id]!, head.measures[id]!);
      return (position) => !same(base.picked[position]!, head.picked[position]!);
    },
  };
}

function percentileShare(id: string, aggregate: string): number {
  const percent = { min: "0", max: "100" }[aggregate] ?? /^p(\d+(?:\.\d+)?)$/.exec(aggregate)?.[1];
  if (Number(percent) <= 100) return Number(percent) / 100;
  const choices = "Use `mean`, `min`, `max`, or a percentile such as `p95`.";
  throw new InputError(`The measure ${quote(id)} has the aggregate ${quote(aggregate)}. ${choices}`);
}

/** A measure is better when higher by default, but a cost must say so: by default it would be gated upwards. */
export function refuseUndirectedCost(measures: Record<string, MeasureRule> = {}): void {
  for (const [id, { better, column = id }] of Object.entries(measures)) {
    if (better !== undefined || !(namesCost(id) || namesCost(column))) continue;
    throw new InputError(
      `The measure ${quote(id)} has the name of a cost, and no direction. Give it \`better: lower\`, \`higher\` or ` +
        `\`same\`, or on the command line ${quote(`--measure ${column}:lower`)}.`,
    );
  }
}

/** `columns` holds the measure's column of each side. */
export function measureGauge(
  id: string,
  { aggregate = "mean", better = "higher" }: MeasureRule,
  columns: Column[],
): Gauge {
  const about = {
    id,
    title: id,
    better: better === "lower" ? better : ("higher" as const),
    eitherWay: better === "same",
    gated: true,
    shown: true,
    applies: () => true,
    rowLoss: measureLoss(id, better),
  };
  if (aggregate !== "mean") return { ...about, ...fromPercentile(id, percentileShare(id, aggregate)) };
  const mean = fromTotals({
    ledger: meanLedger(id),
    evaluate: ({ sums }) => (sums.scored! > 0 ? sums.sum! / sums.scored! : UNSCORED),
  });
  const isYesOrNo = columns.every((column) =>
    numbersIn(column).every((value) => !(value !== 0 && Math.abs(value - 1) > 0)),
  );
  return { ...about, ...mean, ...(isYesOrNo && { largestEffect: undefined }) };
}
