// The columns of a table of single rows: which example it is, what was expected, and what came.
import { type ChangedRow, type Evaluation, quote, type WorstRow } from "@predgate/core";
import type { Cell, Format, TableColumn } from "../document.js";
import { applyMarks, cutAround, markDifference, type Stretch } from "../marks.js";
import { quoteName, quoteNames } from "../names.js";
import { findDirection, metricTitle } from "./gates.js";
import { type Direction, isNumber, measureDelta, transition, value } from "./numbers.js";
import { hasPlainTruth, hasSingleLabels, type View } from "./view.js";

const MOST_SHOWN_COLUMNS = 8;
const MOST_MEASURES = { terminal: 3, comment: 4, page: 12 };

/** Where text is cut in the comment and the terminal. The page has it whole. */
const LONGEST_TEXT = 100;

/** What stands for a text under `quote: false`. */
export const HIDDEN = "(hidden)";

export type Row = ChangedRow | WorstRow;
type Field = "truth" | "base" | "head";

function markedCell(stretches: Stretch[], format: Format): Cell {
  const shown = format === "page" ? stretches : cutAround(stretches, LONGEST_TEXT);
  const text = shown.map((each) => each.text).join("");
  const marked = shown.some((each) => each.mark && each.text !== "") && { stretches: shown };
  if (format === "page" && text !== "") return { text, verbatim: true, ...marked };
  return { text: quote(text, LONGEST_TEXT + 1), ...marked };
}

export function textCell(text: string | undefined, format: Format): Cell {
  return text === undefined ? { text: "" } : markedCell([{ text }], format);
}

/** A row's texts with the task's marks. Where it has none, what differs between the two outputs is marked. */
function markTexts(row: Row, evaluation: Evaluation): Record<Field, Stretch[]> {
  const { truth, base = "", head, marks } = row as ChangedRow;
  const comparesWords = "base" in row && !marks && !hasPlainTruth(evaluation) && ![base, head].includes(HIDDEN);
  const [before, after] = comparesWords
    ? markDifference(String(base), String(head))
    : [applyMarks(String(base), marks?.base), applyMarks(String(head), marks?.head)];
  return { truth: applyMarks(String(truth), marks?.truth), base: before, head: after };
}

const whole = (number: number) => String(number).replace("-", "−");

/** The truth and the outputs, under their titles. A number gets the digits that show the row's change. */
function outcomeColumns(rows: Row[], titles: Partial<Record<Field, string>>, view: View): TableColumn<Row>[] {
  const texts = rows.map((row) => markTexts(row, view.evaluation));
  return (Object.entries(titles) as [Field, string][]).map(([field, title]) => {
    const values = rows.map((row) => (row as ChangedRow)[field]);
    const allWhole = values.every(Number.isInteger);
    const isAbsent = values.every((each) => each === HIDDEN || (field === "truth" && (each ?? "") === ""));
    const cell = (row: Row, index: number): string | Cell => {
      const own = values[index] ?? null;
      if (isAbsent) return "";
      if (typeof own === "string") return markedCell(texts[index]![field], view.format);
      const step = measureDelta({ base: Number((row as ChangedRow).base), head: Number(row.head) });
      return { text: allWhole ? whole(own!) : value(own, step), order: own ?? undefined };
    };
    return { title, cell, ...(!values.every(isNumber) && { align: "left" }) };
  });
}

export function listKeys(records: (object | undefined)[], limit: number): string[] {
  return [...new Set(records.flatMap((record) => Object.keys(record ?? {})))].slice(0, limit);
}

export function readKey(record: Record<string, string> | undefined, key: string): string | undefined {
  return record && Object.hasOwn(record, key) ? String(record[key]) : undefined;
}

/** The columns that say which example a row is: its id, its text, and those that `show` names. */
function exampleColumns(rows: Row[], format: Format): TableColumn<Row>[] {
  const ids = rows.map(({ id }) => String(id));
  const idCells = format === "page" ? ids.map((id) => textCell(id, format)) : quoteNames(ids);
  const shownKeys = listKeys(
    rows.map(({ shown }) => shown),
    MOST_SHOWN_COLUMNS,
  );
  return [
    { title: "Row", align: "left", cell: (_, index) => idCells[index]! },
    {
      title: "Text",
      align: "left",
      cell: ({ text, marks }) => (text ? markedCell(applyMarks(String(text), marks?.text), format) : ""),
    },
    ...shownKeys.map(
      (key): TableColumn<Row> => ({
        title: quoteName(key),
        align: "left",
        cell: ({ shown }) => textCell(readKey(shown, key) || undefined, format),
      }),
    ),
  ];
}

type Pair = (number | null | undefined)[];

/** A number on both sides, as "0.900 → 0.400". It sorts by the change, or on one side by the value. */
function pairColumn(title: string, pairs: Pair[], better: Direction = "neither"): TableColumn<Row> {
  const allWhole = pairs.flat().every((each) => !isNumber(each) || Number.isInteger(each));
  const cell = (_: Row, index: number): string | Cell => {
    const [base = null, head = null] = pairs[index]!;
    if (base === null && head === null) return "";
    const delta = measureDelta({ base, head });
    const { text, trend } = transition({ base, head, delta, interval: null }, better);
    const short = allWhole ? text.replace(/\.0+\b/g, "") : text;
    return { text: short, order: delta ?? head ?? undefined, trend };
  };
  return { title, cell };
}

/** Each row's own value of the measures. The one that the rows follow comes first, and then those that moved. */
function valueColumns(rows: Row[], { evaluation, format }: View): TableColumn<Row>[] {
  const pairsOf = (id: string): Pair[] => rows.map(({ values = {} }) => (Object.hasOwn(values, id) ? values[id]! : []));
  const rank = (id: string): number =>
    id === evaluation.rowsFollow?.metric ? 0 : pairsOf(id).some(([base, head]) => base !== head) ? 1 : 2;
  const ids = listKeys(
    rows.map(({ values }) => values),
    Infinity,
  );
  return ids
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_MEASURES[format])
    .map((id) => pairColumn(metricTitle(evaluation, id), pairsOf(id), findDirection(evaluation, id)));
}

/** For regression: how far each side's prediction is from the truth. It sorts by the PR's error. */
function errorColumns(rows: Row[], earlier: string): TableColumn<Row>[] {
  const error = (row: Row, side: "base" | "head") => Math.abs(Number((row as ChangedRow)[side]) - Number(row.truth));
  const column = (title: string, side: "base" | "head"): TableColumn<Row> => ({
    title,
    cell: (row) => (isNumber(error(row, side)) ? { text: value(error(row, side)), order: error(row, side) } : ""),
  });
  return rows.some((row) => "base" in row) ? [column(`${earlier} error`, "base"), column("PR error", "head")] : [];
}

const nameEarlier = ({ rowsFollow }: Evaluation): string =>
  rowsFollow?.reference === undefined ? "Base" : "Reference";

function titleOutcomes(rows: Row[], evaluation: Evaluation): Partial<Record<Field, string>> {
  // A measure's value stands under its own name.
  if (evaluation.task === "measures" && rows.every(({ values }) => values)) return {};
  const isPlain = hasPlainTruth(evaluation);
  if (!rows.some((row) => "base" in row))
    return isPlain ? { truth: "Truth", head: "Predicted" } : { truth: "Expected", head: "Output" };
  return isPlain
    ? { truth: "Truth", base: nameEarlier(evaluation), head: "PR" }
    : { truth: "Expected", base: "Before", head: "After" };
}

/** The columns for these very rows, in this order. */
export function rowColumns(rows: Row[], view: View): TableColumn<Row>[] {
  const { evaluation, format } = view;
  const scores = rows.map(({ baseScore, score }) => [baseScore, score]);
  const scored = typeof evaluation.assumed.positive === "string" ? "Score" : "Score of the truth";
  return [
    ...exampleColumns(rows, format),
    ...outcomeColumns(rows, titleOutcomes(rows, evaluation), view),
    ...(hasSingleLabels(evaluation) ? [pairColumn(scored, scores)] : []),
    ...(evaluation.task === "regression" ? errorColumns(rows, nameEarlier(evaluation)) : []),
    ...valueColumns(rows, view),
  ];
}
