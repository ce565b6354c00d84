// Single rows: those that changed between the sides, and the worst of one file.
import { type ChangedRow, type Evaluation, formatCount, plural, type WorstRow } from "@predgate/core";
import {
  type Block,
  type Cell,
  type Explorer,
  note,
  type Split,
  type Table,
  type TableColumn,
  table,
} from "../document.js";
import { quoteName } from "../names.js";
import { metricNoun } from "./gates.js";
import { columnFormat, figure, isNumber } from "./numbers.js";
import { HIDDEN, listKeys, type Row, readKey, rowColumns, textCell } from "./row-columns.js";
import { foldIfShown, hasPlainTruth, hasSingleLabels, type View } from "./view.js";

const MOST_LISTED = { terminal: 10, comment: 10, page: 5000 };
const MOST_SLICE_COLUMNS = 8;

/** How many rows stand above the folds when a gate fails. */
const OPEN_ROWS = 3;

const BLANK = "(blank)";

const countRows = (count: number) => (count === 0 ? "No row" : plural(count, "row"));
const countOthers = (count: number) => (count === 0 ? "none" : formatCount(count));

function describeLabels({ broken, fixed }: NonNullable<Evaluation["flips"]>): string {
  if (broken === 0 && fixed === 0) return "No row broke or was fixed.";
  return `${countRows(broken)} broke and ${countOthers(fixed)} ${fixed > 1 ? "were" : "was"} fixed.`;
}

/** Results from before rows followed a metric have only `flips`. */
function describeChanges(evaluation: Evaluation): string {
  const { rowsFollow, flips } = evaluation;
  const { worse, better, mixed } = rowsFollow ?? { worse: flips!.broken, better: flips!.fixed, mixed: 0 };
  const metric = rowsFollow ? ` on ${metricNoun(evaluation, rowsFollow.metric)}` : "";
  const counts =
    worse === 0 && better === 0
      ? `No row got worse or better${metric}.`
      : `${countRows(worse)} got worse${metric} and ${countOthers(better)} got better.`;
  const earlier = rowsFollow?.reference === undefined ? "base" : "reference";
  return mixed > 0 ? `${counts} ${plural(mixed, "more row")} lost something that the ${earlier} had found.` : counts;
}

/** How many rows changed, and on which metric. */
export function describeFlips(evaluation: Evaluation): string[] {
  const { flips, rowsFollow, unchanged } = evaluation;
  if (rowsFollow?.reference !== undefined)
    return [`Since ${quoteName(rowsFollow.reference)}, ${describeChanges(evaluation).replace(/^No/, "no")}`];
  if (unchanged || (!flips && !rowsFollow)) return [];
  if (!flips || !hasSingleLabels(evaluation)) return [describeChanges(evaluation)];
  const followsLabels = !rowsFollow || (rowsFollow.worse === flips.broken && rowsFollow.better === flips.fixed);
  return [...(followsLabels ? [] : [describeChanges(evaluation)]), describeLabels(flips)];
}

const gotWorse = ({ change }: ChangedRow) => change === "broken" || change === "worse";
const gotBetter = ({ change }: ChangedRow) => change === "fixed" || change === "better";

/** Only a label is simply broken or fixed. */
function nameChange(row: ChangedRow, evaluation: Evaluation): string {
  if (hasSingleLabels(evaluation)) return row.change;
  return gotWorse(row) ? "worse" : gotBetter(row) ? "better" : row.change;
}

function changeColumn({ evaluation }: View): TableColumn<ChangedRow> {
  const cell = (row: ChangedRow): Cell => ({
    text: nameChange(row, evaluation),
    ...((gotWorse(row) || gotBetter(row)) && { trend: gotWorse(row) ? "worse" : "better" }),
  });
  return { title: "Change", align: "left", cell };
}

function countChangedRows({ changedRows, changedRowsOmitted, flips }: Evaluation): number {
  if (changedRowsOmitted !== undefined) return changedRows.length + changedRowsOmitted;
  return Math.max(changedRows.length, (flips?.broken ?? 0) + (flips?.fixed ?? 0));
}

function lossColumn(rows: ChangedRow[], { evaluation }: View): TableColumn<ChangedRow> {
  // The column would say nothing where every row moved alike, or where the row's own value stands beside it.
  const varies = new Set(rows.map(({ loss }) => Math.abs(loss ?? 0))).size > 1;
  const hasOwnValue = Object.hasOwn(rows[0]?.values ?? {}, evaluation.rowsFollow?.metric ?? "");
  const cell = ({ loss }: ChangedRow): string | Cell => {
    if (!varies || hasOwnValue || hasSingleLabels(evaluation) || !isNumber(loss)) return "";
    return { text: loss > 0 ? `+${figure(loss)}` : figure(loss), order: loss };
  };
  return { title: evaluation.task === "regression" ? "Error change" : "Loss change", cell };
}

function rowTable<T extends Row>(rows: T[], view: View, more: TableColumn<T>[] = [], total = rows.length): Table[] {
  const tables = table<T>(rows, rows.length, [...rowColumns(rows, view), ...more], total);
  return tables.map((each) => ({ ...each, narrow: "cards" }));
}

function filters(rows: ChangedRow[], sliceKeys: string[], evaluation: Evaluation): Explorer["filters"] {
  const { changedRowTotals: totals } = evaluation;
  const listClasses = ({ classes, truth }: ChangedRow) =>
    classes ?? (hasSingleLabels(evaluation) ? [String(truth)] : []);
  const changes = totals?.changes.map(([change, count]): [string, number] => [
    nameChange({ change } as ChangedRow, evaluation),
    count,
  ]);
  const ofSlice = (key: string) =>
    totals?.slices.flatMap(([name, count]): [string, number][] =>
      name.startsWith(`${key}=`) ? [[name.slice(key.length + 1) || BLANK, count]] : [],
    );
  return [
    { title: "Change", choices: rows.map((row) => [nameChange(row, evaluation)]), totals: new Map(changes) },
    { title: "Class", choices: rows.map(listClasses), totals: new Map(totals?.classes) },
    ...sliceKeys.map((key) => ({
      title: quoteName(key),
      choices: rows.map(({ slices }) => [readKey(slices, key) || BLANK]),
      totals: new Map(ofSlice(key)),
    })),
  ];
}

function explorer(view: View): Explorer[] {
  const { evaluation } = view;
  const rows = evaluation.changedRows.slice(0, MOST_LISTED.page);
  const sliceKeys = listKeys(
    rows.map(({ slices }) => slices),
    MOST_SLICE_COLUMNS,
  );
  const sliceColumns = sliceKeys
    .filter((key) => readKey(rows[0]!.shown, key) === undefined)
    .map(
      (key): TableColumn<ChangedRow> => ({
        title: quoteName(key),
        align: "left",
        cell: ({ slices }) => textCell(readKey(slices, key) || BLANK, "page"),
      }),
    );
  const more = [changeColumn(view), lossColumn(rows, view), ...sliceColumns];
  const tables = rowTable(rows, view, more, countChangedRows(evaluation));
  return tables.map((each) => ({ type: "explorer", table: each, filters: filters(rows, sliceKeys, evaluation) }));
}

/** Why text is missing, or what the page's highlights mean. */
function explainText(rows: Row[], { evaluation, format }: View): Block[] {
  if (evaluation.assumed.quote === false && rows.some(({ truth, head }) => truth === HIDDEN || head === HIDDEN))
    return [
      note("The text of rows is hidden, as it is for files that git does not track. To show it, set `quote: true`."),
    ];
  if (evaluation.assumed.quote === false && evaluation.assumed.pairing === "id" && /^row \d+$/.test(rows[0]?.id ?? ""))
    return [note("Ids are hidden, as they are for files that git does not track. To show them, set `id-column`.")];
  const hasTones = format === "page" && rows.some(({ marks }) => marks);
  return hasTones
    ? [note("Red marks what is wrong or lost, green what only that side has right, and dots any other difference.")]
    : [];
}

/** Such as ", by recall, with class `spam` first". */
function describeOrder(evaluation: Evaluation): string {
  if (!evaluation.rowsFollow) return "";
  const { metric, class: label, slice, reference } = evaluation.rowsFollow;
  const since = reference === undefined ? "" : ` since ${quoteName(reference)}`;
  const parts = [label !== undefined && `class ${quoteName(label)}`, slice !== undefined && quoteName(slice)];
  const first = parts.filter(Boolean).join(" on ");
  return `${since}, by ${metricNoun(evaluation, metric)}${first && `, with ${first} first`}`;
}

/** The rows that changed. With `leadWithExamples`, the first few that got worse stand above the folds. */
export function changedRows(view: View, leadWithExamples: boolean): Split {
  const { evaluation, format } = view;
  const listed = evaluation.changedRows.slice(0, MOST_LISTED[format]);
  const order = describeOrder(evaluation);
  if (format === "page") {
    const make = () => [...explorer(view), ...explainText(listed, view)];
    return { open: [], folded: foldIfShown(view, `Changed rows${order}`, "reference", make) };
  }
  // A bare label or number says no more than the sentences on mistakes and errors do.
  const tellsMore = listed.some(({ shown, values }) => shown || values);
  const leads = leadWithExamples && (tellsMore || !hasPlainTruth(evaluation));
  const examples = leads ? listed.slice(0, OPEN_ROWS).filter(gotWorse) : [];
  const rest = listed.filter((row) => !examples.includes(row));
  const title = `${examples.length > 0 ? "More changed rows" : "Changed rows"}${order}`;
  const remark = explainText(listed, view);
  const folded = foldIfShown(view, title, listed.some(({ shown }) => shown) ? "note" : "reference", () => [
    ...rowTable(rest, view, [changeColumn(view)], countChangedRows(evaluation) - examples.length),
    ...(examples.length > 0 ? [] : remark),
  ]);
  return { open: examples.length > 0 ? [...rowTable(examples, view), ...remark] : [], folded };
}

export function worstRows(view: View): Block[] {
  const { evaluation, format } = view;
  const rows = (evaluation.worstRows ?? []).slice(0, MOST_LISTED[format]);
  const formatLoss = columnFormat(rows.map(({ loss }) => loss));
  const loss: TableColumn<WorstRow> = {
    title: hasPlainTruth(evaluation) ? "Error" : "Loss",
    cell: ({ loss, values }) => (values ? "" : formatLoss(loss)),
  };
  return foldIfShown(view, "Worst rows", "note", () => [...rowTable(rows, view, [loss]), ...explainText(rows, view)]);
}
