// Warnings that the labels may have been misread, which would leave the gates watching the wrong thing.
import { type Finding, quote, quoteList, type TaskRows, type TaskSettings } from "@predgate/core";
import { columnsOnlyIn } from "./added-labels.js";
import { type LabelSets, listLabels, unpackSets } from "./sets.js";

function listUnmeasured({ columns: { unmeasured } }: TaskRows): string[] {
  return unmeasured?.type === "records" ? Object.keys(unmeasured.fields) : [];
}

/** The predicted columns say which of the truth's are labels, so losing one changes the test set. */
export function checkColumns(base: TaskRows, head: TaskRows): Finding[] {
  const lost = columnsOnlyIn(base, head);
  if (lost.length === 0) return [];
  return [
    {
      code: "label-columns-differ",
      severity: "warning",
      title: "The PR loses a label",
      message: `It has no column for ${quoteList(lost)}. A label is measured only where it is predicted, so its true rows count as changed.`,
      remedies: ["If this is intended, accept it. Once it is merged, both sides have the same labels"],
      data: { lost },
    },
  ];
}

function warnOfUnmeasured(rows: TaskRows): Finding[] {
  const columns = listUnmeasured(rows);
  if (columns.length === 0) return [];
  return [
    {
      code: "unmeasured-labels",
      severity: "warning",
      title: "Columns of the truth are not measured",
      message: `The truth has 0 or 1 under ${quoteList(columns)}, but the predictions have no such column.`,
      remedies: ["If that is a label, add its column to the predictions", "If not, remove it from the truth"],
      data: { columns },
    },
  ];
}

function warnOfSpaces(truth: LabelSets, { options }: TaskSettings): Finding[] {
  const { offsets } = truth;
  const hasSeveral = offsets.some((end, row) => row > 0 && end - offsets[row - 1]! > 1);
  if (options.separator !== undefined || hasSeveral) return [];
  const known = new Set(listLabels([truth]));
  const joined = [...known].filter((label) => label.includes(" ") && label.split(" ").some((word) => known.has(word)));
  if (joined.length === 0) return [];
  return [
    {
      code: "joined-labels",
      severity: "warning",
      title: "Labels may be joined by spaces",
      message: `${quote(joined[0]!)} was read as one label, and no row of the truth has two.`,
      remedies: ['Set `task-options: { separator: " " }`', "If it is one label, set `separator` to any other sign"],
      doubt: "the labels may be joined by spaces",
      data: { labels: joined.slice(0, 10) },
    },
  ];
}

function warnOfOtherNames(truth: string[], predicted: string[]): Finding[] {
  const known = new Set(truth);
  if (truth.length === 0 || predicted.length === 0 || predicted.some((label) => known.has(label))) return [];
  return [
    {
      code: "no-shared-labels",
      severity: "warning",
      title: "No predicted label is in the truth",
      message: `The truth has ${quoteList(truth, 5)}, and the predictions have ${quoteList(predicted, 5)}.`,
      remedies: ["Use the same names in both", "Name numbered labels with `labels` under `task-options`"],
      doubt: "no predicted label is in the truth",
    },
  ];
}

const simplify = (label: string): string => label.normalize("NFKC").toLowerCase().replace(/\.$/, "");

function warnOfSimilar(labels: string[]): Finding[] {
  const spellings = new Map(labels.map((label) => [simplify(label), label]));
  const label = labels.find((each) => spellings.get(simplify(each)) !== each);
  if (label === undefined) return [];
  return [
    {
      code: "similar-labels",
      severity: "warning",
      title: "Labels are spelt almost alike",
      message: `${quote(label)} and ${quote(spellings.get(simplify(label))!)} count as two labels.`,
      remedies: ["If they are one label, spell it in one way"],
    },
  ];
}

export function checkLabels(rows: TaskRows, settings: TaskSettings): Finding[] {
  const truth = unpackSets(rows.columns.label);
  const predicted = unpackSets(rows.columns.prediction);
  return [
    ...warnOfUnmeasured(rows),
    ...warnOfSpaces(truth, settings),
    ...warnOfSimilar(listLabels([truth, predicted])),
    ...warnOfOtherNames(listLabels([truth]), listLabels([predicted])),
  ];
}
