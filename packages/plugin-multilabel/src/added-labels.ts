// Where truth and predictions have a column for each label, a PR may add a label. The sides are compared on the others.
import { type Column, type Finding, formatNumber, plural, quote, quoteList, type TaskRows } from "@predgate/core";
import { packSets, unpackSets } from "./sets.js";

/** How far a new label's F1 must be under the others' to be clearly worse: an amount, and standard errors. */
const CLEAR_GAP = { amount: 0.05, errors: 3 };

const listColumns = ({ columns: { labelColumns } }: TaskRows): string[] | null =>
  labelColumns?.type === "categories" ? labelColumns.values : null;

/** The labels that `rows` have a column for, and `others` do not. */
export function columnsOnlyIn(rows: TaskRows, others: TaskRows): string[] {
  const known = listColumns(others);
  return (known && listColumns(rows)?.filter((label) => !known.includes(label))) ?? [];
}

function keepLabels(column: Column, keeps: (label: string) => boolean): Column {
  const sets = unpackSets(column);
  const isKept = sets.names.map(keeps);
  return packSets(sets, (at) => isKept[sets.codes[at]!]!);
}

/** Moves the labels that only the PR has into the roles `addedLabel` and `addedPrediction`. */
export function setAddedLabelsAside(sides: TaskRows[]): Record<string, Column>[] {
  const added = sides.length > 1 ? columnsOnlyIn(sides[1]!, sides[0]!) : [];
  const [isNew, isOld] = [(label: string) => added.includes(label), (label: string) => !added.includes(label)];
  return sides.map(({ columns }, side) => {
    if (added.length === 0) return columns;
    // The base holds a new label only where it is scored against the PR's truth.
    const own: Record<string, Column> = { ...columns, label: keepLabels(columns.label!, isOld) };
    if (side === 0) return own;
    const { label, prediction, ignored, scores } = columns;
    own.prediction = keepLabels(prediction!, isOld);
    own.addedLabel = keepLabels(label!, isNew);
    own.addedPrediction = keepLabels(prediction!, isNew);
    if (ignored) own.ignored = keepLabels(ignored, isOld);
    if (scores?.type === "records") {
      own.scores = {
        ...scores,
        fields: Object.fromEntries(Object.entries(scores.fields).filter(([name]) => isOld(name))),
      };
    }
    return own;
  });
}

function microF1(
  rows: TaskRows,
  picked: Int32Array,
  truthRole: string,
  predictionRole: string,
): { f1: number; support: number } {
  let [hits, support, predicted] = [0, 0, 0];
  for (const row of picked) {
    const [truth, own] = [rows.cell(truthRole, row), rows.cell(predictionRole, row)] as [string[], string[]];
    hits += own.filter((label) => truth.includes(label)).length;
    support += truth.length;
    predicted += own.length;
  }
  return { f1: (2 * hits) / (support + predicted), support };
}

/** Finding `labels-added`, which withholds the tick when the PR is clearly worse on those labels than on the others. */
export function describeAddedLabels(base: TaskRows, head: TaskRows, picked: Int32Array): Finding[] {
  const added = columnsOnlyIn(head, base);
  if (added.length === 0) return [];
  const own = microF1(head, picked, "addedLabel", "addedPrediction");
  const others = microF1(head, picked, "label", "prediction").f1;
  const isWorse = others - own.f1 >= Math.max(CLEAR_GAP.amount, (CLEAR_GAP.errors * 0.5) / Math.sqrt(own.support));
  const figure =
    own.support > 0 ? ` The PR has F1 ${formatNumber(own.f1)} there, and ${formatNumber(others)} on the others.` : "";
  return [
    {
      code: "labels-added",
      severity: isWorse ? "warning" : "notice",
      title: `The PR adds ${plural(added.length, "label")}`,
      message: `The base has no column for ${quoteList(added)}, so the table and the gates leave that out until the merge.${figure}`,
      ...(isWorse && {
        doubt: `F1 is ${formatNumber(own.f1)} on the new ${added.length > 1 ? "labels" : `label ${quote(added[0]!)}`}`,
        remedies: ["Check that the new column is the right one, and that the model was trained on it"],
      }),
      data: { added, f1: own.support > 0 ? own.f1 : null },
    },
  ];
}
