import { type Confusion, type ConfusionCell, type Evaluation, formatCount } from "@predgate/core";
import { type Block, type Cell, note, type Table, type TableColumn, table } from "../document.js";
import { quoteName, quoteNames } from "../names.js";
import { figure, measureDelta } from "./numbers.js";
import { foldIfShown, isBrief, type View } from "./view.js";

/** The widest matrices that can still be read. */
const MOST_LABELS = { terminal: 12, comment: 12, page: 20 };
const MOST_NAMED = 3;
const MOST_LISTED = 10;

/** Rows are fractional where runs were averaged. */
function count(rows: number): string {
  return Number.isInteger(rows) ? formatCount(rows) : figure(rows);
}

function growth(cell: ConfusionCell): number {
  return measureDelta(cell) ?? 0;
}

function grownMistakes({ confusion, unchanged }: Evaluation): ConfusionCell[] {
  return unchanged ? [] : (confusion?.grown ?? []).filter((cell) => growth(cell) > 0);
}

function listExamples(cell: ConfusionCell): string {
  const shown = quoteNames(cell.examples.slice(0, MOST_NAMED), 40);
  const isCut = shown.length > 0 && Math.max(growth(cell), cell.examples.length) > shown.length;
  return (isCut ? [...shown, "…"] : shown).join(", ");
}

const nameMistake = ({ truth, predicted }: ConfusionCell) => `${quoteName(truth)} predicted as ${quoteName(predicted)}`;
const countMistake = ({ base, head }: ConfusionCell) => `${count(base ?? 0)} → ${count(head)}`;

/** The mistakes that grew most, in a sentence. */
export function describeMistakes(evaluation: Evaluation): string[] {
  const grown = grownMistakes(evaluation);
  const [first] = grown;
  if (!first) return [];
  if (grown.length > 1) {
    const named = grown.slice(0, MOST_NAMED).map((cell) => `${nameMistake(cell)} (${countMistake(cell)})`);
    return [`The mistakes that grew most: ${named.join(", ")}.`];
  }
  const text = `Cases of ${nameMistake(first)} went from ${count(first.base ?? 0)} to ${count(first.head)}`;
  const examples = listExamples(first);
  return [examples ? `${text}: ${examples}` : `${text}.`];
}

function mistakeTable(evaluation: Evaluation): Table[] {
  const grown = grownMistakes(evaluation).slice(0, MOST_LISTED);
  return table(grown.length > 1 ? grown : [], MOST_LISTED, [
    { title: "Truth", align: "left", cell: ({ truth }) => quoteName(truth) },
    { title: "Mistaken more often for", align: "left", cell: ({ predicted }) => quoteName(predicted) },
    { title: "Rows", cell: countMistake },
    { title: "For example", align: "left", cell: listExamples },
  ]);
}

function matrixCell(cell: ConfusionCell | undefined, rowTotal: number): Cell {
  if (!cell) return { text: "·" };
  const heat = rowTotal > 0 ? cell.head / rowTotal : 0;
  const grew = growth(cell);
  if (!grew) return { text: count(cell.head), heat };
  const sign = grew > 0 ? "+" : "−";
  const better = grew > 0 === (cell.truth === cell.predicted);
  const text = `${count(cell.head)} (${sign}${count(Math.abs(grew))})`;
  return { text, heat, trend: better ? "better" : "worse", strong: !better };
}

/** The labels that changed or erred most, in their own order. */
function chooseLabels({ labels, cells }: Confusion, limit: number): string[] {
  const errors = new Map<string, number>();
  for (const cell of cells) {
    if (cell.truth === cell.predicted) continue;
    // A change outweighs any number of standing errors.
    const weight = Math.abs(growth(cell)) * 1e9 + cell.head;
    for (const label of [cell.truth, cell.predicted]) errors.set(label, (errors.get(label) ?? 0) + weight);
  }
  const kept = new Set(labels.toSorted((a, b) => (errors.get(b) ?? 0) - (errors.get(a) ?? 0)).slice(0, limit));
  return [...new Set(labels)].filter((label) => kept.has(label));
}

function matrixTable({ cells }: Confusion, labels: string[]): Table[] {
  const rows = new Map(labels.map((truth) => [truth, { total: 0, cells: new Map<string, ConfusionCell>() }]));
  for (const cell of cells) {
    const row = rows.get(cell.truth);
    if (!row) continue;
    row.total += cell.head;
    row.cells.set(cell.predicted, cell);
  }
  // Long names above the columns would leave room for only a few of them.
  const numbered = labels.length > 3 && labels.join("").length > 60;
  const names = quoteNames(labels, 40);
  const columns = labels.map(
    (predicted, index): TableColumn<string> => ({
      title: numbered ? `(${index + 1})` : names[index]!,
      cell: (truth) => matrixCell(rows.get(truth)!.cells.get(predicted), rows.get(truth)!.total),
    }),
  );
  const nameRow = (_: string, index: number) => (numbered ? `(${index + 1}) ${names[index]}` : names[index]!);
  return table(labels, labels.length, [{ title: "Truth ↓ Predicted →", align: "left", cell: nameRow }, ...columns]);
}

export function confusionMatrix(view: View): Block[] {
  const { confusion, mode, unchanged } = view.evaluation;
  if (!confusion || confusion.labels.length === 0) return [];
  return foldIfShown(view, "Confusion matrix", "reference", () => {
    const labels = chooseLabels(confusion, MOST_LABELS[view.format]);
    const omitted = confusion.omitted + confusion.labels.length - labels.length;
    const legend = [
      mode === "compared" && !unchanged && "The PR's rows, with the change from the base in brackets. Bold is worse.",
      omitted > 0 && `These ${labels.length} labels changed or erred most; ${formatCount(omitted)} more are left out.`,
    ].filter(Boolean);
    const notes = legend.length > 0 ? [note(legend.join(" "))] : [];
    return [...matrixTable(confusion, labels), ...notes, ...(isBrief(view) ? [] : mistakeTable(view.evaluation))];
  });
}
